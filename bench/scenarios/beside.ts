// Live traffic beside some background work.
import type { LoadResult } from '../harness/load.js'
import type { Dialogs } from '../harness/messages.js'
import { printTable } from '../harness/report.js'
import type { Subject } from '../harness/subject.js'
import { LIVE_CONNECTIONS } from './scenario.js'

export async function beside<Result>(
  subject: Subject,
  dialogs: Dialogs,
  work: () => Promise<Result>,
): Promise<[live: LoadResult, result: Result]> {
  const done = new AbortController()
  const live = subject.measure({ dialogs, connections: LIVE_CONNECTIONS, until: done.signal })
  return Promise.all([live, work().finally(() => done.abort())])
}

export function printLive(title: string, before: LoadResult, meanwhile: LoadResult): void {
  printTable(
    title,
    [`Live requests, ${LIVE_CONNECTIONS} connections`, 'requests/s', 'p50 ms', 'p99 ms', 'slowest ms'],
    Object.entries({ before, meanwhile }).map(([when, load]) => [
      when,
      load.perSecond,
      load.p50Ms,
      load.p99Ms,
      load.maxMs,
    ]),
  )
}
