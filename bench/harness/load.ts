import { openConnection } from './http.js'
import { type Dialogs, requestFor } from './messages.js'
import { median, percentile } from './statistics.js'

/** Every message sent to one server, by number. */
export class Ledger {
  readonly sentAtMs: number[] = []
  /** Those answered 200. */
  readonly answered: number[] = []
  refused = 0
  firstRefusal = ''
}

export interface Load {
  dialogs: Dialogs
  connections: number
  /** It ends with the first of these. */
  seconds?: number
  messages?: number
  until?: AbortSignal
}

export type LoadResult = Record<'answered' | 'seconds' | 'perSecond' | 'p50Ms' | 'p99Ms' | 'maxMs', number>

const LONGEST_LOAD_SECONDS = 600

/** A closed loop: each connection sends its next message when the last is answered. */
export async function drive(port: number, ledger: Ledger, load: Load): Promise<LoadResult> {
  const { dialogs, seconds = LONGEST_LOAD_SECONDS, messages = Infinity, until } = load
  const connections = await Promise.all(Array.from({ length: load.connections }, () => openConnection(port)))
  const latenciesMs: number[] = []
  const endNumber = ledger.sentAtMs.length + messages
  const startMs = performance.now()
  const endMs = startMs + seconds * 1000
  await Promise.all(
    connections.map(async ({ send, close }) => {
      while (performance.now() < endMs && ledger.sentAtMs.length < endNumber && !until?.aborted) {
        const number = ledger.sentAtMs.length
        const request = requestFor(number, dialogs)
        const sentAtMs = performance.now()
        ledger.sentAtMs.push(sentAtMs)
        const { status, body } = await send(request)
        if (status === 200) {
          latenciesMs.push(performance.now() - sentAtMs)
          ledger.answered.push(number)
        } else if (ledger.refused++ === 0) ledger.firstRefusal = `${status} ${body.toString('utf8', 0, 300)}`
      }
      close()
    }),
  )
  const elapsedSeconds = (performance.now() - startMs) / 1000
  return {
    answered: latenciesMs.length,
    seconds: elapsedSeconds,
    perSecond: latenciesMs.length / elapsedSeconds,
    p50Ms: percentile(latenciesMs, 0.5),
    p99Ms: percentile(latenciesMs, 0.99),
    maxMs: percentile(latenciesMs, 1),
  }
}

/** The median time of `count` reads, one after another. */
export async function readLatencyMs(port: number, path: string, count: number): Promise<number> {
  const { send, close } = await openConnection(port)
  const latenciesMs: number[] = []
  while (latenciesMs.length < count) {
    const startMs = performance.now()
    const { status, body } = await send(`GET ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\n\r\n`)
    if (status !== 200) throw new Error(`GET ${path} was answered ${status} ${body}`)
    latenciesMs.push(performance.now() - startMs)
  }
  close()
  return median(latenciesMs)
}
