import { sql } from 'drizzle-orm'
import type { LaneName } from '../../contract/connections.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { events, lanes, outbox } from '../schema.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'

export interface Settlement {
  tenant_id: string
  dialog_id: string
  lane: LaneName
  lease: string
  seq: number
  /** `released` gives the lane back with no attempt counted. */
  outcome: 'delivered' | 'failed' | 'dead' | 'released'
  /** When the lane is next due. */
  due_ms: number
  error?: string
  /** When a failed attempt ended. */
  failed_ms?: number
  is_muted?: boolean
}

// The lane's own count says whether it is empty: locking it shows plans that this statement's snapshot does not.
const settle = statement<{ settlements: string }, never>(
  'settle_lanes',
  sql`
    with held as materialized (
      select i.*, held_lane.queued - (i.outcome in ('delivered', 'dead'))::int as remaining
      from (
        select * from json_to_recordset(${jsonParam('settlements')}) as i(
          tenant_id text collate "C", dialog_id text collate "C", lane text collate "C", lease uuid, seq int, outcome text, due_ms float8, error text,
          failed_ms float8, is_muted boolean)
        order by tenant_id, dialog_id, lane
      ) i, lateral (
        select queued from ${lanes} lane
        where lane.tenant_id = i.tenant_id and lane.dialog_id = i.dialog_id and lane.lane = i.lane and lane.lease = i.lease for update
      ) held_lane
    ), delivered as (
      delete from ${outbox} o using held i
      where i.outcome = 'delivered' and ${sameDialog('o', 'i')} and o.seq = i.seq and o.lane = i.lane
    ), failed as (
      update ${outbox} o set attempts = attempts + 1, last_error = i.error, is_dead = i.outcome = 'dead'
      from held i
      where i.outcome in ('failed', 'dead') and ${sameDialog('o', 'i')} and o.seq = i.seq and o.lane = i.lane
    ), noted as (
      update ${events} e set was_dead = was_dead or i.outcome = 'dead', was_muted = i.is_muted from held i
      where (i.outcome = 'dead' or i.is_muted) and i.lane = 'main' and ${sameDialog('e', 'i')} and e.seq = i.seq
    ), emptied as (
      delete from ${lanes} lane using held i
      where i.remaining <= 0 and ${sameDialog('lane', 'i')} and lane.lane = i.lane
    )
    update ${lanes} lane set queued = i.remaining, lease = null, due_at = ${fromMs(sql`i.due_ms`)},
      is_failing = i.outcome = 'failed' or (i.outcome = 'released' and is_failing),
      failing_since = case when i.outcome in ('failed', 'released') then coalesce(failing_since, ${fromMs(sql`i.failed_ms`)}) end
    from held i where i.remaining > 0 and ${sameDialog('lane', 'i')} and lane.lane = i.lane`,
)

/** Records attempts and frees their lanes. One whose lease has passed to another instance changes nothing. */
export async function settleLanes(db: Db, settlements: Settlement[]): Promise<void> {
  await settle(db, { settlements: JSON.stringify(settlements) })
}
