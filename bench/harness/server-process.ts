import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { atExit } from './cleanup.js'

const START_LIMIT_MS = 90_000
const STOP_LIMIT_MS = 30_000

export interface ServerProcess {
  pid: number
  port: number
  signal(name: NodeJS.Signals): void
  stop(signal: 'SIGTERM' | 'SIGKILL'): Promise<void>
}

/** Runs Node with `args`, its output going to files in `folder`, until it names its address on standard error. */
export async function startServer(args: string[], folder: string): Promise<ServerProcess> {
  const errorFile = join(folder, 'stderr')
  const files = [openSync(join(folder, 'stdout'), 'w'), openSync(errorFile, 'w')]
  // No other variable is passed on: one could point a server at a real database, or turn on hosted tracing.
  const env = { PATH: process.env.PATH, NODE_OPTIONS: process.env.NODE_OPTIONS, NODE_ENV: 'production' }
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', ...files] })
  for (const file of files) closeSync(file)
  const kill = atExit(() => child.kill('SIGKILL'))
  const exited = once(child, 'exit')
  const stop = async (signal: NodeJS.Signals): Promise<void> => {
    child.kill(signal)
    child.kill('SIGCONT')
    const cutOff = setTimeout(kill, STOP_LIMIT_MS)
    await exited
    clearTimeout(cutOff)
    kill()
  }
  for (const endMs = performance.now() + START_LIMIT_MS; performance.now() < endMs; await sleep(25)) {
    const port = /http:\/\/127\.0\.0\.1:(\d+)\s/.exec(readFileSync(errorFile, 'utf8'))?.[1]
    if (port) return { pid: child.pid as number, port: Number(port), signal: (name) => child.kill(name), stop }
    if (child.exitCode !== null || child.signalCode !== null) break
  }
  kill()
  throw new Error(`node ${args.join(' ')} did not start:\n${readFileSync(errorFile, 'utf8')}`)
}
