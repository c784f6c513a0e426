// The service, its peers and the floors, side by side.
import { CONTENDERS, type Contender, SERVICE, SERVICE_WITH_EXECUTOR, SQL_FLOOR } from '../harness/contenders.js'
import { Dialogs } from '../harness/messages.js'
import { figure, printTable, type Target, target } from '../harness/report.js'
import { interleave, pairedRatio } from '../harness/statistics.js'
import { type Measured, Subject, type Totals } from '../harness/subject.js'
import { CONNECTIONS, DIALOG_COUNT, type Options, scaled } from './scenario.js'

type Round = Measured & { aloneP50Ms: number }
type Figures = Round & Omit<Totals, 'audit'>
type Result = Figures & { contender: Contender; audit: string; rounds: Round[] }

async function measureTogether(contenders: Contender[], options: Options): Promise<Result[]> {
  if (contenders.length === 0) return []
  const { seconds = 3, rounds = 15, warmup = seconds } = options
  const cases: { subject: Subject; dialogs: Dialogs }[] = []
  for (const contender of contenders) {
    const subject = await Subject.start(contender, options)
    const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
    // However slow a contender is, it is then measured on dialogs that have a state to load.
    await subject.send({ dialogs, connections: CONNECTIONS, messages: dialogs.count })
    await subject.send({ dialogs, connections: CONNECTIONS, seconds: warmup })
    await subject.drain()
    cases.push({ subject, dialogs })
  }
  const measured = await interleave(cases, rounds, async ({ subject, dialogs }) => {
    const busy = await subject.measure({ dialogs, connections: CONNECTIONS, seconds })
    await subject.drain()
    const alone = await subject.send({ dialogs, connections: 1, seconds: seconds / 4 })
    await subject.drain()
    return { ...busy, aloneP50Ms: alone.p50Ms }
  })
  const results: Result[] = []
  for (const [{ subject }, { all, median }] of measured) {
    results.push({ ...median, ...(await subject.finish()), contender: subject.contender, rounds: all })
  }
  return results
}

function print(results: Result[]): void {
  printTable(
    `At ${CONNECTIONS} connections, medians of the rounds`,
    ['Contender', 'requests/s', 'p50 ms', 'p99 ms', 'p50 ms, 1 connection', 'peak MB', 'bytes/message', 'stored'],
    results.map((r) => [
      r.contender.name,
      r.perSecond,
      r.p50Ms,
      r.p99Ms,
      r.aloneP50Ms,
      r.peakMb,
      r.bytesPerMessage,
      r.audit,
    ]),
  )
  printTable(
    'CPU time for one request, and the spread',
    ['Contender', 'server µs', 'PostgreSQL µs', 'driver µs', '% stolen', 'requests/s in each round'],
    results.map((r) => [
      r.contender.name,
      r.serverCpuUs,
      r.postgresCpuUs,
      r.driverCpuUs,
      r.stolenPercent,
      r.rounds.map(({ perSecond }) => figure(perSecond)).join(' / '),
    ]),
  )
  const delivering = results.filter(({ contender }) => contender.hasExecutor)
  if (delivering.length === 0) return
  printTable(
    'Delivery',
    ['Contender', 'deliveries/s', 'outbox depth at the end of a round'],
    delivering.map((r) => [r.contender.name, r.deliveriesPerSecond, r.outboxDepth]),
  )
}

function targetsOf(results: Result[]): Target[] {
  const of = (contender: Contender, name: keyof Figures): number =>
    results.find((result) => result.contender === contender)?.[name] ?? Number.NaN
  const each = (contender: Contender, name: keyof Round): number[] =>
    results.find((result) => result.contender === contender)?.rounds.map((round) => round[name]) ?? []
  const against = (other: Contender, name: keyof Round): number => pairedRatio(each(SERVICE, name), each(other, name))
  const peers = CONTENDERS.filter(({ kind }) => kind === 'peer')
  // NaN unless both peers ran.
  const timesPeer = Math.min(...peers.map((peer) => against(peer, 'perSecond')))
  const alonePercent = 100 * Math.max(...peers.map((peer) => against(peer, 'aloneP50Ms')))
  const executorPercent = 100 / against(SERVICE_WITH_EXECUTOR, 'perSecond')
  const deliveredPercent =
    100 * pairedRatio(each(SERVICE_WITH_EXECUTOR, 'deliveriesPerSecond'), each(SERVICE_WITH_EXECUTOR, 'perSecond'))
  return [
    target('Throughput: at least 10 times the faster peer', timesPeer, ' times', (times) => times >= 10),
    target('Throughput: toward 25 times the faster peer', timesPeer, ' times', (times) => times >= 25),
    target('Throughput: at least the SQL floor', against(SQL_FLOOR, 'perSecond'), ' times', (times) => times >= 1),
    target('With an executor: at least half the throughput', executorPercent, '%', (share) => share >= 50),
    target('The outbox keeps up: 95% delivered within the round', deliveredPercent, '%', (share) => share >= 95),
    target("One connection: p50 at most a third of the faster peer's", alonePercent, '%', (share) => share <= 100 / 3),
    ...[SERVICE, SERVICE_WITH_EXECUTOR].flatMap((service) => [
      target(`p99 under 50 ms (${service.name})`, of(service, 'p99Ms'), ' ms', (ms) => ms < 50),
      target(
        `Under 3 KB a message (${service.name})`,
        of(service, 'bytesPerMessage'),
        ' bytes',
        (bytes) => bytes < 3000,
      ),
      target(`Memory under 200 MB (${service.name})`, of(service, 'peakMb'), ' MB', (mb) => mb < 200),
    ]),
    ...CONTENDERS.filter(({ storage }) => storage === 'embedded').map((service) =>
      target(`Memory under 400 MB (${service.name})`, of(service, 'peakMb'), ' MB', (mb) => mb < 400),
    ),
  ]
}

export async function compare(options: Options): Promise<Target[]> {
  const contenders = options.only ?? CONTENDERS
  const isEmbedded = ({ storage }: Contender): boolean => storage === 'embedded'
  const results = await measureTogether(
    contenders.filter((contender) => !isEmbedded(contender)),
    options,
  )
  // Each by itself, since an embedded store's upkeep takes CPU even while it has no load.
  for (const contender of contenders.filter(isEmbedded)) results.push(...(await measureTogether([contender], options)))
  print(results)
  return targetsOf(results)
}
