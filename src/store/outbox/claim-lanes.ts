import { sql } from 'drizzle-orm'
import type { LaneName } from '../../contract/connections.js'
import type { DialogKey } from '../../dialogs/state.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { lanes } from '../schema.js'
import { roomLeft, sharesOf } from '../shares.js'
import { fromMs, statement } from '../store.js'

export interface LaneKey extends DialogKey {
  lane: LaneName
}

export interface ClaimedLane extends LaneKey {
  isFailing: boolean
  /** What its attempt counts under in `busy`. */
  limitKey: string
}

const { placeholder } = sql

/** Leases due lanes. Each share has its own limits, one for failing lanes and one for the rest, so that none crowds out another. */
export const claimLanes = statement<
  {
    nowMs: number
    untilMs: number
    lease: string
    healthy: number
    failing: number
    busy: string
    hasDefault: boolean
  },
  ClaimedLane
>(
  'claim_lanes',
  sql`
    with ${sharesOf(lanes, sql`queued > 0`)}, due as materialized (
      select due.* from shares s,
        (values (false, ${placeholder('healthy')}::int), (true, ${placeholder('failing')}::int)) kind(is_failing, most),
        lateral (
          select tenant_id, dialog_id, lane from ${lanes}
          where queued > 0 and share = s.share and is_failing = kind.is_failing and due_at <= ${fromMs(placeholder('nowMs'))}
          order by due_at limit ${roomLeft(sql`kind.most`, sql`kind.is_failing || s.share`)} for update skip locked
        ) due
      where s.share > '' or (s.share = '' and ${placeholder('hasDefault')}::boolean)
    )
    update ${lanes} lane set due_at = ${fromMs(placeholder('untilMs'))}, lease = ${placeholder('lease')}::uuid
    from due where ${sameDialog('lane', 'due')} and lane.lane = due.lane
    returning lane.tenant_id as "tenantId", lane.dialog_id as "dialogId", lane.lane, lane.is_failing as "isFailing",
      lane.is_failing || lane.share as "limitKey"`,
)
