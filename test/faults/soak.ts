// The long form of the fault tests: `npm run soak -- --help`. The seed fixes the faults and their places in the load.
import { setTimeout as sleep } from 'node:timers/promises'
import { Command, InvalidArgumentError } from 'commander'
import { startCluster } from '../support/postgres.js'
import { until } from '../support/process.js'
import { audit } from './audit.js'
import { stopUnderLoad } from './database.js'
import { openFleet } from './fleet.js'
import { seeded } from './random.js'

const INSTANCES = 3
const SENDERS = 32
const KILLS_PER_DATABASE_RESTART = 5
const EXECUTOR_FAULTS = ['hang', 'reset', 'throttle', 'fail', 'down']
const SHOWN_FAULTS = 20

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.')
  return Number(text)
}

const { seed, messages, kills, minutes } = new Command('npm run soak --')
  .description(
    `Sends messages through ${INSTANCES} instances and a PostgreSQL of its own while they fail, then audits.`,
  )
  .option('--seed <number>', 'chooses the faults and where they fall', count, 1)
  .option('--messages <number>', 'messages to be answered', count, 100_000)
  .option('--kills <number>', 'instances to be killed with SIGKILL', count, 20)
  .option('--minutes <number>', 'fail if it takes longer', count, 30)
  .parse()
  .opts()

function planFaults(random) {
  const restarts = Math.max(2, Math.ceil(kills / KILLS_PER_DATABASE_RESTART))
  const faults = [
    ...Array.from({ length: kills }, () => ({ target: 'instance', how: 'SIGKILL' })),
    ...Array.from({ length: restarts }, (_, n) => ({ target: 'database', how: n % 2 ? 'fast' : 'immediate' })),
    ...EXECUTOR_FAULTS.map((how) => ({ target: 'executor', how })),
  ]
  // Each has a stretch of the load to itself, and falls in the first half of it.
  const stretch = messages / faults.length
  return random.shuffle(faults).map((fault, n) => ({
    ...fault,
    atMessage: Math.floor(stretch * (n + 0.1 + 0.4 * random.next())),
    untilMessage: Math.round(stretch * (n + 1)),
    lastsMs: 1000 + random.below(2000),
    victim: random.below(INSTANCES),
  }))
}

async function inject({ target, how, lastsMs, victim }, fleet, cluster) {
  const { executor } = fleet
  if (target === 'instance') {
    await fleet.remove(fleet.instances[victim], how)
    await fleet.add()
  } else if (target === 'database') {
    await stopUnderLoad(cluster, how)
    await sleep(lastsMs)
    cluster.start()
  } else if (how === 'down') {
    executor.goDown()
    await sleep(lastsMs)
    await executor.comeBack()
  } else {
    executor.behave = () => how
    await sleep(lastsMs)
    executor.behave = () => 'accept'
  }
}

function tally(values) {
  const counts = new Map()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].map(([value, times]) => `${times} × ${value}`).join(', ') || 'none'
}

async function soak(fleet, cluster) {
  await fleet.add(INSTANCES)
  const startMs = performance.now()
  const seconds = () => Math.round((performance.now() - startMs) / 1000)
  const load = fleet.startLoad({ senders: SENDERS, pauseMs: 0, limit: 0 })
  const planned = planFaults(seeded(seed, 'faults'))
  const reach = async (wanted) => {
    await until(`message ${wanted}`, () => load.answered.length >= wanted, minutes * 60_000, 2)
    const dead = fleet.instances.find(({ hasEnded }) => hasEnded)
    if (dead) throw new Error(`${dead.name} ended by itself: ${dead.stderr}`)
  }
  let underLoad = 0
  for (const fault of planned) {
    load.limit = fault.untilMessage
    await reach(fault.atMessage)
    if (load.inFlight > 0) underLoad++
    console.log(
      `${seconds()} s, ${load.answered.length} answered, ${load.inFlight} in flight: ${fault.target} ${fault.how}`,
    )
    await inject(fault, fleet, cluster)
  }
  await reach(messages)
  const loadSeconds = seconds()
  const result = audit(await fleet.records(minutes * 60_000))
  const wrongAnswers = load.failures.filter(({ status }) => typeof status === 'number' && status !== 503)
  const found = (...kinds) => result.faults.filter(({ kind }) => kinds.includes(kind)).length
  const figures = {
    Seed: seed,
    'Messages answered 200': `${result.messages} in ${result.dialogs} dialogs, from ${SENDERS} senders`,
    Seconds: `${loadSeconds} of load, ${seconds()} in all`,
    Faults: tally(planned.map(({ target, how }) => `${target} ${how}`)),
    'Faults with requests in flight': `${underLoad} of ${planned.length}`,
    'Requests sent again': tally(load.failures.map(({ status }) => status)),
    'Of those, already stored': load.duplicates,
    'Delivery attempts': tally(fleet.executor.attempts.map(({ behaviour }) => behaviour)),
    'Plans in flight delivered again': result.repeats,
    Lost: found('lost', 'undelivered', 'gap'),
    Doubled: found('doubled'),
    Reordered: found('reordered', 'misdelivered'),
    'Plans unlike the stored ones': found('changed', 'unknown'),
    'Answers other than 200 and 503': wrongAnswers.length,
  }
  console.log()
  for (const [name, value] of Object.entries(figures)) console.log(`${name.padEnd(33)}${value}`)
  for (const { kind, dialogId, detail } of result.faults.slice(0, SHOWN_FAULTS)) {
    console.error(`${kind} in ${dialogId}: ${detail}`)
  }
  return result.faults.length === 0 && wrongAnswers.length === 0
}

const cluster = await startCluster()
// Every way out passes through `exit`, where the instances end too.
process.on('exit', cluster.destroy)
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))
setTimeout(() => {
  console.error(`FAILED: not finished after ${minutes} min`)
  process.exit(1)
}, minutes * 60_000)

const hasPassed = await soak(await openFleet(cluster.url, { seed, env: { LOG_LEVEL: 'error' } }), cluster)
console.log(hasPassed ? 'PASSED' : 'FAILED')
process.exit(hasPassed ? 0 : 1)
