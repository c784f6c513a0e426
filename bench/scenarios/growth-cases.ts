// The data of each growth case. All start as the small case: a message in each of 10,000 dialogs.
import { cloneDialogs, settle } from '../harness/clone.js'
import { numberFrom } from '../harness/cluster.js'
import { SERVICE } from '../harness/contenders.js'
import { Dialogs, dialogIdOf } from '../harness/messages.js'
import type { Sink } from '../harness/sink.js'
import { Subject } from '../harness/subject.js'
import { CONNECTIONS, DIALOG_COUNT, type Options, SPARE_DIALOGS, scaled } from './scenario.js'

export const LARGE_CASES = ['many-dialogs', 'long-dialog', 'stuck-deliveries']

const ORIGINAL_COUNT = 1000
const MANY_DIALOGS = 1_000_000
const LONG_DIALOG_ENTRIES = 10_000
const FAILING_DIALOGS = 1000
const STUCK_PER_DIALOG = 100
const LONG_DIALOG = SPARE_DIALOGS
const FIRST_FAILING = 2 * SPARE_DIALOGS
const FIRST_FRESH = 3 * SPARE_DIALOGS

export interface GrowthCase {
  subject: Subject
  sink: Sink
  /** Where the load goes: all the dialogs that do not fail. */
  dialogs: Dialogs
  /** The long dialog where there is one, and otherwise a new one each time. */
  oneDialog(): Dialogs
  /** Counted in the database. */
  sizes: number[]
}

const SIZES = {
  dialogs: 'select count(*) from planner.elo_t_dialogs',
  'open waits':
    "select count(*) from planner.elo_t_dialogs where waiting_since is not null and waiting_for <> 'unanswered'",
  'longest history': 'select max(version) from planner.elo_t_dialogs',
  'stuck deliveries': 'select count(*) from planner.outbox',
  MB: 'select pg_database_size(current_database()) / 1e6',
}
export const SIZE_NAMES = Object.keys(SIZES)

async function writeStuckOriginals(subject: Subject, sink: Sink, count: number): Promise<Dialogs> {
  for (let at = 0; at < count; at++) sink.failing.add(dialogIdOf(FIRST_FAILING + at))
  const originals = new Dialogs(10, FIRST_FAILING)
  await subject.send({ dialogs: originals, connections: CONNECTIONS, messages: originals.count * STUCK_PER_DIALOG })
  subject.expectNoDeliveriesSoFar()
  return originals
}

/** The service is left paused. */
export async function seedCase(name: string, options: Options): Promise<GrowthCase> {
  const subject = await Subject.start(SERVICE, options, name)
  const { query } = subject.database
  // The waits must stay open for the whole run.
  await subject.putSettings({ approval: { timeout_seconds: 86_400 } })
  const dialogs = new Dialogs(scaled(name === 'many-dialogs' ? MANY_DIALOGS : DIALOG_COUNT, options))
  const originals = new Dialogs(Math.min(ORIGINAL_COUNT, scaled(DIALOG_COUNT, options)))
  await subject.send({ dialogs: originals, connections: CONNECTIONS, messages: originals.count })
  await cloneDialogs(query, originals, dialogs.count)
  const isLong = name === 'long-dialog'
  if (isLong) {
    const messages = scaled(LONG_DIALOG_ENTRIES, options)
    await subject.send({ dialogs: new Dialogs(1, LONG_DIALOG), connections: CONNECTIONS, messages })
  }

  const sink = await subject.attachExecutor()
  await subject.restart()
  if (name === 'stuck-deliveries') {
    const count = scaled(FAILING_DIALOGS, options)
    const stuck = await writeStuckOriginals(subject, sink, count)
    // Or it would meet lanes whose plans have yet to be copied.
    subject.server.signal('SIGSTOP')
    await cloneDialogs(query, stuck, count)
  }
  subject.server.signal('SIGSTOP')
  await settle(query)
  const sizes = await Promise.all(Object.values(SIZES).map((text) => numberFrom(query, text)))
  let freshCount = 0
  const oneDialog = (): Dialogs => new Dialogs(1, isLong ? LONG_DIALOG : FIRST_FRESH + 10 * freshCount++)
  return { subject, sink, dialogs, oneDialog, sizes }
}
