// Three kinds of large data, each against the small case.
import { setTimeout as sleep } from 'node:timers/promises'
import { explain } from '../harness/explain.js'
import { readLatencyMs } from '../harness/load.js'
import { figure, printTable, type Target, target } from '../harness/report.js'
import { type Figures, interleave, median } from '../harness/statistics.js'
import { TENANT_ID } from '../harness/tenant.js'
import { type GrowthCase, LARGE_CASES, SIZE_NAMES, seedCase } from './growth-cases.js'
import { CONNECTIONS, type Options } from './scenario.js'

const RESUME_MS = 300
const READS = 100
const ONE_DIALOG_MESSAGES = 100

/** A rate may fall by 20%, and a time may rise by as much. */
const MEASURES = {
  'requests/s': 'rate',
  'deliveries/s': 'rate',
  'delivery delay ms': 'time',
  'one dialog p50 ms': 'time',
  'waiting_for=any ms': 'time',
  'wait_for_event=operator_approval ms': 'time',
  '/inbox ms': 'time',
  'p99 ms': 'context',
  'server µs': 'context',
  'PostgreSQL µs': 'context',
} as const
type Measure = keyof typeof MEASURES

async function measureRound(
  { subject, sink, dialogs, oneDialog }: GrowthCase,
  seconds: number,
): Promise<Figures<Measure>> {
  const busy = await subject.measure({ dialogs, connections: CONNECTIONS, seconds })
  await subject.drain()
  // Under light load: at full load the delay would only be the length of the queue.
  sink.delaysMs = []
  await subject.send({ dialogs, connections: 1, seconds: seconds / 4 })
  await subject.drain()
  const delayMs = median(sink.delaysMs)
  const one = await subject.send({ dialogs: oneDialog(), connections: 1, messages: ONE_DIALOG_MESSAGES })
  await subject.drain()
  const read = (path: string): Promise<number> =>
    readLatencyMs(subject.server.port, `/v1/tenants/${TENANT_ID}${path}`, READS)
  return {
    'requests/s': busy.perSecond,
    'deliveries/s': busy.deliveriesPerSecond,
    'delivery delay ms': delayMs,
    'one dialog p50 ms': one.p50Ms,
    'waiting_for=any ms': await read('/dialogs?waiting_for=any'),
    'wait_for_event=operator_approval ms': await read('/dialogs?wait_for_event=operator_approval'),
    '/inbox ms': await read('/inbox'),
    'p99 ms': busy.p99Ms,
    'server µs': busy.serverCpuUs,
    'PostgreSQL µs': busy.postgresCpuUs,
  }
}

/** A service runs only in its own turn, or one case's retries would slow the case that it is compared with. */
async function inTurn<Result>({ subject }: GrowthCase, work: () => Promise<Result>): Promise<Result> {
  subject.server.signal('SIGCONT')
  await sleep(RESUME_MS)
  const result = await work()
  subject.server.signal('SIGSTOP')
  return result
}

function targetsOf(name: string, large: Figures<Measure>, small: Figures<Measure>): Target[] {
  return (Object.keys(MEASURES) as Measure[])
    .filter((measure) => MEASURES[measure] !== 'context')
    .map((measure) =>
      target(
        `Growth, ${name}: ${measure} within 20% of the small case`,
        (100 * large[measure]) / small[measure],
        '%',
        (share) => (MEASURES[measure] === 'rate' ? share >= 80 : share <= 120),
      ),
    )
}

export async function growth(options: Options): Promise<Target[]> {
  const { seconds = 2, rounds = 11, warmup = 2 * seconds } = options
  const names = ['small', ...(options.cases ?? LARGE_CASES)]
  const cases: GrowthCase[] = []
  for (const name of names) {
    const startMs = performance.now()
    cases.push(await seedCase(name, options))
    console.error(`  seeded in ${figure((performance.now() - startMs) / 1000)} s`)
  }
  for (const each of cases) await inTurn(each, () => measureRound(each, warmup))
  const measured = await interleave(cases, rounds, (each) => inTurn(each, () => measureRound(each, seconds)))

  const audits: string[] = []
  for (const each of cases) {
    if (options.explain && each !== cases[0]) await explain(each.subject, options.cluster, () => measureRound(each, 1))
    audits.push((await each.subject.finish()).audit)
  }
  const medians = [...measured.values()].map((result) => result.median)
  printTable(
    'Growth: the data at the start',
    ['Case', ...SIZE_NAMES, 'stored'],
    cases.map(({ subject, sizes }, at) => [subject.name, ...sizes, audits[at] as string]),
  )
  printTable(
    'Growth: medians of the rounds, with an executor attached',
    ['Measure', ...names],
    (Object.keys(MEASURES) as Measure[]).map((measure) => [measure, ...medians.map((figures) => figures[measure])]),
  )
  const [small, ...large] = medians as [Figures<Measure>, ...Figures<Measure>[]]
  return large.flatMap((figures, at) => targetsOf(names[at + 1] as string, figures, small))
}
