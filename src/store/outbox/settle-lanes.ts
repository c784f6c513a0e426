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

/** `locked`: someone holds its row, and nothing was recorded. `kept`: it is under the next lease. */
export type Unfreed = 'locked' | 'kept'

const nextLease = sql`nullif(${sql.placeholder('nextLease')}::text, '')::uuid`
const isLeased = sql`${sameDialog('lane', 'i')} and lane.lane = i.lane and lane.lease = i.lease`

// The lane's own count says whether it is empty: locking it shows plans that this statement's snapshot does not.
const settle = statement<{ settlements: string; nextLease: string }, { n: number; state: Unfreed }>(
  'settle_lanes',
  sql`
    with input as materialized (
      select i.*, i.ordinality::int - 1 as n, free.queued - (i.outcome in ('delivered', 'dead'))::int as remaining
      from rows from (json_to_recordset(${jsonParam('settlements')}) as (
        tenant_id text collate "C", dialog_id text collate "C", lane text collate "C", lease uuid, seq int, outcome text, due_ms float8, error text,
        failed_ms float8, is_muted boolean)) with ordinality as i
      left join lateral (select queued from ${lanes} lane where ${isLeased} for update skip locked) free on true
    ), held as not materialized (
      select * from input where remaining is not null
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
    ), moved as (
      update ${lanes} lane set queued = i.remaining, lease = ${nextLease},
        due_at = case when ${nextLease} is null then ${fromMs(sql`i.due_ms`)} else due_at end,
        is_failing = i.outcome = 'failed' or (i.outcome = 'released' and is_failing),
        failing_since = case when i.outcome in ('failed', 'released') then coalesce(failing_since, ${fromMs(sql`i.failed_ms`)}) end
      from held i where i.remaining > 0 and ${sameDialog('lane', 'i')} and lane.lane = i.lane
    )
    select n, 'kept' as state from held where remaining > 0 and ${nextLease} is not null
    union all
    select n, 'locked' from input i, lateral (select from ${lanes} lane where ${isLeased} limit 1) still where remaining is null`,
)

/**
 * Records attempts and frees their lanes, or with `nextLease` keeps those that have more. One whose lease has passed to
 * another instance changes nothing. It waits for no lane, and answers with those that it did not free, by their place.
 */
export async function settleLanes(db: Db, settlements: Settlement[], nextLease = ''): Promise<Map<number, Unfreed>> {
  const rows = await settle(db, { settlements: JSON.stringify(settlements), nextLease })
  return new Map(rows.map(({ n, state }) => [n, state]))
}
