// The long form of the fault tests: `npm run soak -- --help`. The seed fixes the faults and their places in the load.
import { randomBytes } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Command, InvalidArgumentError, Option } from 'commander'
import postgres from 'postgres'
import { startModel } from '../connections/stand-ins/model.js'
import { startTelegram } from '../connections/stand-ins/telegram.js'
import { startCluster } from '../support/postgres.js'
import { until } from '../support/process.js'
import { openFleet } from './fleet.js'
import { seeded } from './random.js'
import { FAULTS, planFaults } from './soak/faults.js'
import { openJournal } from './soak/journal.js'
import { SETTINGS } from './soak/moves.js'
import { Tally } from './soak/tally.js'
import { startTraffic } from './soak/traffic.js'
import { auditRun, neverHappened } from './soak/verdict.js'

const INSTANCES = 3
const SETTLING_MS = 300_000
/** How long after a pause an attempt may still be one that was begun before it. */
const WAKING_MS = 5000

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.')
  return Number(text)
}

const options = new Command('npm run soak --')
  .description(`Plays dialogs through ${INSTANCES} instances and a PostgreSQL of its own while they fail, then audits.`)
  .option('--seed <number>', 'chooses the moves, the faults and where they fall', count, 1)
  .option('--inputs <number>', 'messages and events to be answered', count, 100_000)
  .addOption(new Option('--messages <number>', 'the earlier name of --inputs').argParser(count).hideHelp())
  .option('--kills <number>', 'instances to be killed with SIGKILL; the other faults grow with it', count, 20)
  .option('--minutes <number>', 'fail if it takes longer', count, 60)
  .parse()
  .opts()
const { seed, kills, minutes, messages: inputs = options.inputs } = options

const startMs = performance.now()
const seconds = () => Math.round((performance.now() - startMs) / 1000)

async function setUp({ call }, bot, model) {
  const documents = [
    ...Object.entries(SETTINGS).map(([tenant, settings]) => [`${tenant}/settings`, settings]),
    ['channel/connections/writer', model.config],
    ['channel/connections/tg', bot.config],
  ]
  for (const [path, document] of documents) {
    const { status, text } = await call('PUT', `/v1/tenants/${path}`, document)
    if (status >= 300) throw new Error(`PUT ${path} answered ${status}: ${text}`)
  }
}

/** Moves what the stand-ins see into the journal. They keep nothing for long. */
function record({ fleet: { executor, instances }, journal, traffic }, bot, model) {
  const attempts = new Tally()
  executor.onPlan = ({ dialogId, planId, behaviour, from, atMs }, plan) => {
    const isAfterPause = instances.some(({ name, resumedMs }) => name === from && atMs - resumedMs < WAKING_MS)
    journal.note('attempts', { dialogId, planId, behaviour, ...(isAfterPause && { isAfterPause }) })
    attempts.add(behaviour)
    traffic.hear(dialogId, plan)
  }
  bot.onCall = (method, { chat_id: chat, text }) => {
    if (method === 'sendMessage') journal.note('texts', { dialogId: `tg:${chat}`, text })
  }
  setInterval(() => {
    for (const kept of [executor.attempts, bot.calls, model.calls]) kept.length = 0
    executor.accepted.clear()
  }, 1000)
  return attempts
}

async function strike(rig) {
  const { fleet, traffic } = rig
  const planned = planFaults(seeded(seed, 'faults'), { inputs, kills, instances: INSTANCES })
  const felt = new Tally()
  const isAt = (wanted) => {
    const dead = fleet.instances.find(({ hasEnded }) => hasEnded)
    if (dead) throw new Error(`${dead.name} ended by itself: ${dead.stderr}`)
    return traffic.answered >= wanted
  }
  const reach = (wanted) => until(`input ${wanted}`, () => isAt(wanted), minutes * 60_000, 5)
  for (const [index, fault] of planned.entries()) {
    traffic.limit = fault.untilInput
    await reach(Math.max(fault.atInput, Math.min(traffic.answered + 1, fault.untilInput)))
    const megabytes = Math.round(process.memoryUsage.rss() / 1e6)
    const place = `${seconds()} s, ${traffic.answered} inputs, driver ${megabytes} MB`
    console.log(`${place}, fault ${index + 1} of ${planned.length}: ${fault.kind}`)
    felt.add((await FAULTS[fault.kind](rig, fault)) ? fault.kind : `${fault.kind} (not felt)`)
  }
  await reach(inputs)
  await traffic.finish()
  return felt
}

async function isAtRest(sql, bot) {
  if (bot.unconfirmed().length > 0) return false
  const work = await sql`
    (select from planner.outbox where not is_dead limit 1)
    union all (select from planner.elo_t_dialogs where due_at is not null limit 1)`
  return work.length === 0
}

function report(figures, verdict, missing) {
  console.log()
  for (const [name, value] of Object.entries(figures)) console.log(`${name.padEnd(22)}${value}`)
  console.log(`\n${'Promise'.padEnd(72)}${'Checked'.padStart(9)}${'Broken'.padStart(8)}`)
  for (const [name, times] of [...verdict.cases].sort())
    console.log(`${name.padEnd(72)}${String(times).padStart(9)}${String(verdict.broken.of(name)).padStart(8)}`)
  for (const { name, at, record } of verdict.breaches) console.error(`Broken in ${record.dialogId}, at ${at}: ${name}`)
  if (verdict.breaches.length > 0) {
    const path = join(mkdtempSync(join(tmpdir(), 'planner-soak-')), 'breaches.json')
    writeFileSync(path, JSON.stringify(verdict.breaches))
    console.error(`Their records are in ${path}`)
  }
  for (const name of missing) console.error(`Never happened: ${name}`)
}

async function soak(cluster, journal) {
  const env = { LOG_LEVEL: 'error', SECRET_KEY: randomBytes(32).toString('base64') }
  let written = 0
  const [fleet, bot, model] = await Promise.all([
    openFleet(cluster.url, { seed, env }),
    startTelegram(),
    // Each reply has words of its own, so that one sent twice shows.
    startModel(() => JSON.stringify({ reply: `Reply ${++written}` })),
  ])
  bot.holdsPolls = true
  await fleet.add(INSTANCES)
  await setUp(fleet.instances[0], bot, model)
  const sql = postgres(cluster.url, { max: 1, idle_timeout: 1 })
  const traffic = startTraffic({ instances: fleet.instances, bot, journal, seed })
  const rig = { fleet, cluster, sql, journal, traffic }
  const attempts = record(rig, bot, model)

  const faults = await strike(rig)
  const loadSeconds = seconds()
  console.log(`${loadSeconds} s, ${traffic.answered} inputs: waiting for the last timers and deliveries`)
  // If it never comes to rest, the audit says what is left.
  const isRested = await until('the last timers and deliveries', () => isAtRest(sql, bot), SETTLING_MS, 500).catch(
    ({ message }) => console.error(message),
  )
  await fleet.close()
  console.log(`${seconds()} s: auditing`)
  const verdict = await auditRun(sql, journal)
  const missing = neverHappened({ ...traffic, ...verdict, faults })
  const figures = {
    Seed: seed,
    Seconds: `${loadSeconds} of load, ${seconds()} in all`,
    "Driver's peak memory": `${Math.round(process.resourceUsage().maxRSS / 1000)} MB`,
    Inputs: `${traffic.answered}: ${traffic.inputs}`,
    'Refused with 409': traffic.refusals,
    'Sent again': traffic.retries,
    Dialogs: `${verdict.dialogs}, off the channel ${traffic.routes}`,
    'History entries': `${verdict.entries.total}: ${verdict.entries}`,
    'Delivery attempts': attempts,
    Faults: faults,
  }
  report(figures, verdict, missing)
  return isRested && verdict.broken.total === 0 && missing.length === 0
}

const cluster = await startCluster({ max_connections: 200 })
const folder = mkdtempSync(join(tmpdir(), 'planner-journal-'))
// Every way out passes through `exit`, where the instances end too.
process.on('exit', () => {
  cluster.destroy()
  rmSync(folder, { recursive: true })
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1))
setTimeout(() => {
  console.error(`FAILED: not finished after ${minutes} min`)
  process.exit(1)
}, minutes * 60_000)

const hasPassed = await soak(cluster, openJournal(folder))
console.log(hasPassed ? 'PASSED' : 'FAILED')
process.exit(hasPassed ? 0 : 1)
