import { readFileSync } from 'node:fs'
import type { Profiler } from 'node:inspector'
import { printTable } from './report.js'

const TOP_FUNCTIONS = 30
const TOP_SOURCES = 15

/** On the system's monotonic clock, which V8 stamps its samples with. */
export type Span = [startUs: number, endUs: number]

export function monotonicUs(): number {
  return Number(process.hrtime.bigint() / 1000n)
}

/** Prints self time within `spans`, which leaves out the start, the warm-up and other contenders' turns. */
export function printProfile(name: string, file: string, spans: Span[], requests: number): void {
  const { nodes, samples = [], timeDeltas = [], startTime }: Profiler.Profile = JSON.parse(readFileSync(file, 'utf8'))
  const selfUs = new Map<number, number>()
  let atUs = startTime
  for (const [index, id] of samples.entries()) {
    const deltaUs = timeDeltas[index] ?? 0
    atUs += deltaUs
    if (spans.some(([start, end]) => atUs >= start && atUs <= end)) selfUs.set(id, (selfUs.get(id) ?? 0) + deltaUs)
  }
  const totalUs = [...selfUs.values()].reduce((sum, us) => sum + us, 0)
  const print = (
    what: string,
    top: number,
    label: (path: string, functionName: string, line: number) => string,
  ): void => {
    const sums = new Map<string, number>()
    for (const { id, callFrame } of nodes) {
      const path = callFrame.url.replace(/^.*\/(?=node_modules\/)|^.*?\/dist\/(?=src|machines)/, '')
      const key = label(path, callFrame.functionName || '(anonymous)', callFrame.lineNumber + 1)
      sums.set(key, (sums.get(key) ?? 0) + (selfUs.get(id) ?? 0))
    }
    const rows = [...sums].sort((a, b) => b[1] - a[1]).slice(0, top)
    const cells = rows.map(([key, us]) => [key, (100 * us) / totalUs, us / requests])
    printTable(`Self time of ${name}, by ${what}`, [what, '%', 'µs/request'], cells)
  }
  print('function', TOP_FUNCTIONS, (path, functionName, line) =>
    path ? `${functionName} ${path}:${line}` : functionName,
  )
  print('source', TOP_SOURCES, (path, functionName) => {
    if (path === '') return functionName.startsWith('(') ? functionName : '(native)'
    return /^(node:|wasm:|node_modules\/(@[^/]+\/)?[^/]+|src\/[^/]+|machines)/.exec(path)?.[0] ?? path
  })
}
