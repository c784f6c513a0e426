import { type SQL, sql } from 'drizzle-orm'
import type { LaneName } from '../../contract/connections.js'
import type { DialogKey } from '../../dialogs/state.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { lanes } from '../schema.js'
import { roomLeft } from '../shares.js'
import { fromMs, statement } from '../store.js'
import { type Head, withHeads } from './read-next-plans.js'

export interface LaneKey extends DialogKey {
  lane: LaneName
}

export interface ClaimedLane extends LaneKey {
  isFailing: boolean
  /** How many plans it holds. */
  queued: number
  /** What its attempt counts under in `busy`. */
  limitKey: string
}

const { placeholder } = sql

function firstShare(where: SQL): SQL {
  return sql`select share, tenant_id from ${lanes} where queued > 0 and ${where} order by share, tenant_id limit 1`
}

function limitKey(of: string): SQL {
  return sql.raw(`${of}.is_failing || ${of}.tenant_id || chr(10) || ${of}.share`)
}

const dueInShare = sql`
  from ${lanes} where queued > 0 and share = s.share and tenant_id = s.tenant_id and is_failing = s.is_failing
    and due_at <= ${fromMs(placeholder('nowMs'))}
  order by due_at`

// A lane that has changed since the snapshot has another ctid, and is left for the next round: the snapshot's first
// plan may be one that was delivered meanwhile.
/**
 * Leases due lanes, and reads each one's first plan. A share is a connection, or a tenant's part of EXECUTOR_URL. It has
 * one limit for failing lanes and one for the rest, and `most` is divided among the shares that have work.
 */
export const claimLanes = statement<
  {
    nowMs: number
    untilMs: number
    lease: string
    healthy: number
    failing: number
    most: number
    busy: string
    hasDefault: boolean
  },
  ClaimedLane & Head
>(
  'claim_lanes',
  sql`
    with recursive shares as (
      (${firstShare(sql`share >= case when ${placeholder('hasDefault')}::boolean then '' else chr(1) end`)})
      union all
      select later.* from shares s, lateral (${firstShare(sql`(share, tenant_id) > (s.share, s.tenant_id)`)}) later
    ), ready as materialized (
      select s.*, count(*) over () as sharers from (
        select *, ${roomLeft(sql`kinds.most`, limitKey('kinds'))} as room from (
          select * from shares,
            (values (false, ${placeholder('healthy')}::int), (true, ${placeholder('failing')}::int)) kind(is_failing, most)
        ) kinds
      ) s, lateral (select ${dueInShare} limit least(s.room, 1)) any_due
    ), due as materialized (
      select due.* from ready s, lateral (
        select tenant_id, dialog_id, lane, ctid as version ${dueInShare}
        limit least(s.room, greatest(1, ${placeholder('most')}::int / s.sharers)) for update skip locked
      ) due
    ), claimed as (
      update ${lanes} lane set due_at = ${fromMs(placeholder('untilMs'))}, lease = ${placeholder('lease')}::uuid
      from due where ${sameDialog('lane', 'due')} and lane.lane = due.lane and lane.ctid = due.version
      returning lane.tenant_id as "tenantId", lane.dialog_id as "dialogId", lane.lane, lane.is_failing as "isFailing",
        lane.queued, ${limitKey('lane')} as "limitKey"
    )
    ${withHeads(sql`claimed i`)}`,
)
