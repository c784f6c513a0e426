// Memory and CPU time of other processes, from /proc. Where there is none, each figure is NaN.
import { existsSync, readdirSync, readFileSync } from 'node:fs'

const MS_PER_TICK = 10

function read(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1')
  } catch {
    return ''
  }
}

function stat(pid: number | string): { parent: number; ownMs: number; endedChildrenMs: number } {
  const text = read(pid, 'stat')
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ')
  const pairMs = (at: number): number => (Number(fields[at]) + Number(fields[at + 1])) * MS_PER_TICK
  return { parent: Number(fields[1]), ownMs: pairMs(11), endedChildrenMs: pairMs(13) }
}

export function cpuMs(pid: number): number {
  return stat(pid).ownMs
}

/** With its children, living and ended. */
export function familyCpuMs(pid: number): number {
  const all = existsSync('/proc') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : []
  const children = all.map(stat).filter(({ parent }) => parent === pid)
  const { ownMs, endedChildrenMs } = stat(pid)
  return children.reduce((sum, child) => sum + child.ownMs, ownMs + endedChildrenMs)
}

export function memoryMb(pid: number): { now: number; peak: number } {
  const status = read(pid, 'status')
  const field = (name: string): number => (Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6
  return { now: field('VmRSS'), peak: field('VmHWM') }
}

/** Over all cores: the time that has passed, and the part in which a virtual machine's host ran something else. */
export function machineTicks(): { all: number; stolen: number } {
  const ticks = (read('.', 'stat').split('\n')[0] as string).split(/ +/).slice(1, 9).map(Number)
  return { all: ticks.reduce((sum, part) => sum + part, 0), stolen: ticks[7] ?? Number.NaN }
}
