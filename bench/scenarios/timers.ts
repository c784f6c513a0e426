// Many approval timers that are due in the same millisecond.
import { setTimeout as sleep } from 'node:timers/promises'
import { cloneDialogs } from '../harness/clone.js'
import { numberFrom, type Query } from '../harness/cluster.js'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs, dialogIdOf } from '../harness/messages.js'
import { fail, figure, type Target, target } from '../harness/report.js'
import { Subject } from '../harness/subject.js'
import { SEMI_AUTO_DIGIT } from '../harness/tenant.js'
import { beside, printLive } from './beside.js'
import { CONNECTIONS, DIALOG_COUNT, LIVE_CONNECTIONS, type Options, SPARE_DIALOGS, scaled } from './scenario.js'

const TIMER_COUNT = 10_000
const GIVE_UP_MS = 120_000
const POLL_MS = 50
const LONG_APPROVAL = { approval: { timeout_seconds: 86_400 } }

/** A claim moves a due time on by moments, and firing moves it on by ten minutes. */
async function secondsUntilFired(query: Query, dueMs: number): Promise<number> {
  const anyDue = `select count(*) from (
    select from planner.elo_t_dialogs where due_at < now() + interval '1 minute' order by due_at limit 1) due`
  while (Date.now() < dueMs + GIVE_UP_MS && (await numberFrom(query, anyDue)) > 0) await sleep(POLL_MS)
  return (Date.now() - dueMs) / 1000
}

export async function timers(options: Options): Promise<Target[]> {
  const { seconds = 3, warmup = seconds } = options
  const count = scaled(TIMER_COUNT, options)
  const subject = await Subject.start(SERVICE, options)
  const { query } = subject.database
  const dialogs = new Dialogs(scaled(DIALOG_COUNT, options))
  await subject.putSettings(LONG_APPROVAL)
  await subject.send({ dialogs, connections: CONNECTIONS, seconds: warmup })
  const before = await subject.measure({ dialogs, connections: LIVE_CONNECTIONS, seconds })

  // Copies of one draft share its deadline, which leaves time to make them.
  const original = new Dialogs(1, SPARE_DIALOGS + SEMI_AUTO_DIGIT)
  await subject.putSettings({ approval: { timeout_seconds: 3 + count / 2000 } })
  await subject.send({ dialogs: original, connections: 1, messages: 1 })
  await subject.putSettings(LONG_APPROVAL)
  await cloneDialogs(query, original, count)
  const dueMs = await numberFrom(
    query,
    `select extract(epoch from due_at) * 1000 from planner.elo_t_dialogs where dialog_id = '${dialogIdOf(original.first)}'`,
  )
  await query('analyze planner.elo_t_dialogs')
  if (!(dueMs > Date.now() && dueMs < Date.now() + GIVE_UP_MS))
    throw new Error('the timers were due before they were all made')
  await sleep(dueMs - Date.now())

  const [meanwhile, firedSeconds] = await beside(subject, dialogs, () => secondsUntilFired(query, dueMs))
  const timerEntries = "from planner.elo_t_events where type like 'timer.%'"
  const fired = await numberFrom(query, `select count(*) ${timerEntries}`)
  const inDialogs = await numberFrom(query, `select count(distinct dialog_id) ${timerEntries}`)
  const firedOnce = fired === count && inDialogs === count
  if (!firedOnce) fail(`timers: ${count} were due, and ${fired} fired in ${inDialogs} dialogs`)
  const { peakMb, audit } = await subject.finish()
  printLive(
    `${figure(fired)} timers fired in ${figure(firedSeconds)} s (peak ${figure(peakMb)} MB, stored: ${audit})`,
    before,
    meanwhile,
  )
  return [
    target(
      `${figure(count)} timers due at once: all fired within 10 s`,
      firedSeconds,
      ' s',
      (s) => firedOnce && s <= 10,
    ),
    target('Requests are answered meanwhile: the slowest within 1 s', meanwhile.maxMs, ' ms', (ms) => ms <= 1000),
  ]
}
