// How fast one dialog's plans reach an executor that answers at once. They go one at a time, so this is the service's own time.
import { SERVICE_WITH_EXECUTOR } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { printTable, type Target } from '../harness/report.js'
import { interleave } from '../harness/statistics.js'
import { Subject } from '../harness/subject.js'
import { CONNECTIONS, type Options, scaled } from './scenario.js'

const PLAN_COUNT = 1000

export async function backlog(options: Options): Promise<Target[]> {
  const { rounds = 3, against: root } = options
  const subjects = [await Subject.start(SERVICE_WITH_EXECUTOR, options)]
  if (root) subjects.push(await Subject.start({ ...SERVICE_WITH_EXECUTOR, name: 'baseline', root }, options))
  const measured = await interleave(subjects, rounds, async (subject) => {
    await subject.send({ dialogs: new Dialogs(1), connections: CONNECTIONS, messages: scaled(PLAN_COUNT, options) })
    const [waiting, startMs] = [subject.outboxDepth, performance.now()]
    await subject.drain()
    return { waiting, msEach: (performance.now() - startMs) / waiting }
  })
  const rows: (string | number)[][] = []
  for (const [subject, { median }] of measured)
    rows.push([subject.name, median.waiting, median.msEach, (await subject.finish()).audit])
  printTable("One dialog's backlog, medians of the rounds", ['Build', 'plans waiting', 'ms for each', 'stored'], rows)
  return []
}
