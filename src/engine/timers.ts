import { UnreadableStateError } from '../../machines/durable.js'
import type { DialogKey } from '../dialogs/state.js'
import { claimDueDialogs, postponeDialog } from '../store/dialogs/claim-due.js'
import { describeError } from '../store/errors.js'
import type { Db } from '../store/store.js'
import type { Log } from '../telemetry/log.js'
import type { Runner } from './runner/runner.js'

/** From each end. Together half a batch, so that requests always find room beside them. */
const CLAIM_LIMIT = 32
const LEASE_MS = 800
const UNREADABLE_PAUSE_MS = 60_000

interface TimerOptions {
  db: Db
  runner: Runner
  log: Log
  now(): number
}

async function fire(key: DialogKey, { db, runner, log, now }: TimerOptions): Promise<void> {
  try {
    await runner.submit({ key, input: { kind: 'timer' } })
  } catch (error) {
    log.error({ tenant_id: key.tenantId, dialog_id: key.dialogId, ...describeError(error) }, 'a timer could not fire')
    if (error instanceof UnreadableStateError) await postponeDialog(db, key, now() + UNREADABLE_PAUSE_MS)
  }
}

/** Fires the timers of some dialogs that are due. True if there may be more. */
export async function fireDueTimers(options: TimerOptions): Promise<boolean> {
  const nowMs = options.now()
  const due = await claimDueDialogs(options.db, { nowMs, untilMs: nowMs + LEASE_MS, limit: CLAIM_LIMIT })
  await Promise.all(due.map((key) => fire(key, options)))
  return due.length >= CLAIM_LIMIT
}
