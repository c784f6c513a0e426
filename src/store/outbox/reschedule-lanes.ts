// Neither statement waits for a locked lane: a renewal comes again long before its lease ends, and a wake only saves time.
import { type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { lanes } from '../schema.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'
import type { LaneKey } from './claim-lanes.js'

function rescheduling<Key>(name: string, which: SQL): (db: Db, keys: Key[], dueMs: number) => Promise<unknown> {
  const run = statement<{ keys: string; dueMs: number }, never>(
    name,
    sql`
      with found as materialized (
        select l.* from json_to_recordset(${jsonParam('keys')}) as i("tenantId" text, "dialogId" text, lane text, lease uuid),
        lateral (
          select tenant_id, dialog_id, lane from ${lanes} l
          where l.tenant_id = i."tenantId" and l.dialog_id = i."dialogId" and ${which} for update skip locked
        ) l
      )
      update ${lanes} l set due_at = ${fromMs(sql.placeholder('dueMs'))}
      from found where ${sameDialog('l', 'found')} and l.lane = found.lane`,
  )
  return (db, keys, dueMs) => run(db, { keys: JSON.stringify(keys), dueMs })
}

export const renewLeases = rescheduling<LaneKey & { lease: string }>(
  'renew_leases',
  sql`l.lane = i.lane and l.lease = i.lease`,
)

/** Those that wait to learn what became of a reply. */
export const wakeSideLanes = rescheduling<DialogKey>(
  'wake_side_lanes',
  sql`l.lane <> 'main' and l.lease is null and not l.is_failing`,
)
