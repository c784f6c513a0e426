import { once } from 'node:events'
import { createRequire } from 'node:module'
import { Worker } from 'node:worker_threads'
import type { ElkNode } from 'elkjs/lib/elk-api.js'

// Inline, so that it starts alike from the TypeScript source and from the build.
const THREAD = `
  const { parentPort, workerData: enginePath } = require('node:worker_threads')
  const elk = new (require(enginePath))()
  parentPort.on('message', async (graph) => parentPort.postMessage(await elk.layout(graph)))
`

/** Takes one graph at a time. */
export type LayoutEngine = (graph: ElkNode) => Promise<ElkNode>

/** Runs elkjs on a thread of its own: a layout would hold up live messages for a second, and keep its memory. */
export async function withLayoutEngine<Result>(work: (engine: LayoutEngine) => Promise<Result>): Promise<Result> {
  const workerData = createRequire(import.meta.url).resolve('elkjs/lib/elk.bundled.js')
  const thread = new Worker(THREAD, { eval: true, workerData, execArgv: [] })
  try {
    return await work(async (graph) => {
      thread.postMessage(graph)
      return (await once(thread, 'message'))[0]
    })
  } finally {
    await thread.terminate()
  }
}
