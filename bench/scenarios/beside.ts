// Live traffic beside some background work.
import type { Dialogs } from '../harness/messages.js'
import { printTable } from '../harness/report.js'
import type { Measured, Subject } from '../harness/subject.js'
import { LIVE_CONNECTIONS } from './scenario.js'

export async function beside<Result>(
  subject: Subject,
  dialogs: Dialogs,
  work: () => Promise<Result>,
): Promise<[live: Measured, result: Result]> {
  const done = new AbortController()
  const live = subject.measure({ dialogs, connections: LIVE_CONNECTIONS, until: done.signal })
  return Promise.all([live, work().finally(() => done.abort())])
}

export function printLive(title: string, before: Measured, meanwhile: Measured): void {
  printTable(
    title,
    [`Live requests, ${LIVE_CONNECTIONS} connections`, 'requests/s', 'p50 ms', 'p99 ms', 'slowest ms', '% stolen'],
    Object.entries({ before, meanwhile }).map(([when, load]) => [
      when,
      load.perSecond,
      load.p50Ms,
      load.p99Ms,
      load.maxMs,
      load.stolenPercent,
    ]),
  )
}
