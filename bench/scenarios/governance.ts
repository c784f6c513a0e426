// What governance costs, on the same messages.
import { numberFrom } from '../harness/cluster.js'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { fail, figure, printTable, type Target, target } from '../harness/report.js'
import { interleave, pairedRatio } from '../harness/statistics.js'
import { Subject } from '../harness/subject.js'
import { CONNECTIONS, DIALOG_COUNT, type Options, scaled } from './scenario.js'

const GOVERNED_PERCENT = `select 100 * avg((strpos(record, '"governance":{') > 0)::int)::float8 from planner.elo_t_events`

export async function governance(options: Options): Promise<Target[]> {
  const { seconds = 3, rounds = 7, warmup = 2 * seconds } = options
  const cases: { subject: Subject; dialogs: Dialogs; enabled: boolean }[] = []
  for (const enabled of [false, true]) {
    const subject = await Subject.start(SERVICE, options, enabled ? 'governance on' : 'governance off')
    const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
    await subject.putSettings({ governance: { enabled } })
    await subject.send({ dialogs, connections: CONNECTIONS, seconds: warmup })
    cases.push({ subject, dialogs, enabled })
  }
  const measured = await interleave(cases, rounds, ({ subject, dialogs }) =>
    subject.measure({ dialogs, connections: CONNECTIONS, seconds }),
  )
  const rows: (string | number)[][] = []
  for (const [{ subject, enabled }, { all, median }] of measured) {
    const governed = await numberFrom(subject.database.query, GOVERNED_PERCENT)
    if (enabled !== governed > 0) fail(`${subject.name}: ${figure(governed)}% of the messages were governed`)
    const { audit } = await subject.finish()
    const eachRound = all.map(({ perSecond }) => figure(perSecond)).join(' / ')
    rows.push([
      subject.name,
      median.perSecond,
      median.p99Ms,
      median.serverCpuUs,
      median.postgresCpuUs,
      governed,
      audit,
      eachRound,
    ])
  }
  const head = ['Case', 'requests/s', 'p99 ms', 'server µs', 'PostgreSQL µs', '% governed', 'stored', 'each round']
  printTable('Governance, medians of the rounds', head, rows)
  const [off, on] = [...measured.values()].map(({ all }) => all.map(({ perSecond }) => perSecond)) as [
    number[],
    number[],
  ]
  return [
    target(
      'Governance on: at least 85% of the throughput with it off',
      100 * pairedRatio(on, off),
      '%',
      (share) => share >= 85,
    ),
  ]
}
