// What a message costs beside another build of the service, such as the last release.
import { existsSync } from 'node:fs'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { figure, printTable, type Target, target } from '../harness/report.js'
import { interleave, pairedRatio } from '../harness/statistics.js'
import { mainOf, Subject } from '../harness/subject.js'
import { CONNECTIONS, DIALOG_COUNT, type Options, scaled } from './scenario.js'

export async function baseline(options: Options): Promise<Target[]> {
  const { seconds = 1, rounds = 41, warmup = 15, against: root } = options
  const goal = 'A message costs at most 10% more than in the baseline'
  if (root === undefined) return [target(goal, Number.NaN, '%', () => false)]
  if (!existsSync(mainOf(root))) throw new Error(`${root} has no build: run npm run build there`)
  const cases: { subject: Subject; dialogs: Dialogs }[] = []
  for (const contender of [{ ...SERVICE, name: 'baseline', root }, SERVICE]) {
    const subject = await Subject.start(contender, options)
    const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
    await subject.send({ dialogs, connections: CONNECTIONS, seconds: warmup })
    cases.push({ subject, dialogs })
  }
  const measured = await interleave(cases, rounds, ({ subject, dialogs }) =>
    subject.measure({ dialogs, connections: CONNECTIONS, seconds }),
  )
  const rows: (string | number)[][] = []
  for (const [{ subject }, { median }] of measured) {
    const { bytesPerMessage, audit } = await subject.finish()
    rows.push([subject.name, median.perSecond, median.serverCpuUs, median.postgresCpuUs, bytesPerMessage, audit])
  }
  printTable(
    'Beside the baseline, medians of the rounds',
    ['Build', 'requests/s', 'server µs', 'PostgreSQL µs', 'bytes/message', 'stored'],
    rows,
  )
  const [before = [], now = []] = [...measured.values()].map(({ all }) => all)
  const share = (of: (round: (typeof now)[number]) => number): number => 100 * pairedRatio(now.map(of), before.map(of))
  console.log(`\nThroughput is ${figure(share(({ perSecond }) => perSecond))}% of the baseline's.`)
  return [
    target(
      goal,
      share(({ serverCpuUs, postgresCpuUs }) => serverCpuUs + postgresCpuUs),
      '%',
      (cost) => cost <= 110,
    ),
  ]
}
