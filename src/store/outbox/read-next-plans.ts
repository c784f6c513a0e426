import { sql } from 'drizzle-orm'
import { isOvertaken, type PlanRow } from '../dialogs/read-plan.js'
import { dialogs, events, outbox, tenants } from '../schema.js'
import { type Db, jsonParam, statement, toMs } from '../store.js'
import type { LaneKey } from './claim-lanes.js'

export interface NextPlan extends PlanRow {
  /** The lane's place in the list that was asked for. */
  n: number
  seq: number
  type: string
  trace_id: string
  input: string | null
  /** The latest message as of this entry, unless the entry is that message. */
  message: string | null
  attempts: number
  omits_payment: boolean
  /** Another lane has a part in it. */
  is_shared: boolean
  duration_ms: number
  queued_ms: number
  /** The size of its texts, or 0 for a small one. */
  bytes: number
}

/** A large plan that must wait for room. Its texts were not read. */
export type DeferredPlan = Pick<NextPlan, 'n'> & { record: null }

const SMALL_BYTES = sql.raw(String(16 * 1024))

const read = statement<{ keys: string; room: number }, NextPlan | DeferredPlan>(
  'read_next_plans',
  sql`
    with heads as (
      select (i.ordinality - 1)::int as n, o.seq, o.attempts, o.omits_payment, o.is_shared, o.duration_ms, ${toMs(sql`o.queued_at`)} as queued_ms,
        e.type, e.trace_id, e.input, e.record, e.author, d.state, ${isOvertaken} as is_overtaken,
        (select revision::text from ${tenants} t where t.tenant_id = o.tenant_id) as revision,
        case when o.message_seq <> o.seq then coalesce(
          (select input from ${events} m where m.tenant_id = o.tenant_id and m.dialog_id = o.dialog_id and m.seq = o.message_seq),
          d.pruned_message)
        end as message
      from rows from (json_to_recordset(${jsonParam('keys')}) as ("tenantId" text, "dialogId" text, lane text)) with ordinality as i,
      lateral (
        select * from ${outbox} o where o.tenant_id = i."tenantId" and o.dialog_id = i."dialogId" and o.lane = i.lane and not is_dead
        order by seq limit 1
      ) o,
      lateral (select * from ${events} e where e.tenant_id = o.tenant_id and e.dialog_id = o.dialog_id and e.seq = o.seq limit 1) e,
      lateral (select * from ${dialogs} d where d.tenant_id = o.tenant_id and d.dialog_id = o.dialog_id limit 1) d
      offset 0
    ), weighed as (
      select *, bytes = 0 or sum(bytes) over (rows unbounded preceding) - bytes < ${sql.placeholder('room')}::int as fits
      from heads,
        lateral (select coalesce(octet_length(input), 0) + coalesce(octet_length(message), 0) + octet_length(record) as size) s,
        lateral (select case when size > ${SMALL_BYTES} then size else 0 end as bytes) b
    )
    select n, seq, attempts, omits_payment, is_shared, duration_ms, queued_ms, type, trace_id, author, state, is_overtaken, revision, bytes,
      case when fits then input end as input, case when fits then message end as message,
      case when fits then record end as record
    from weighed`,
)

/**
 * Each lane's first plan: every small one, and large ones until they have filled `room` bytes.
 * Read after the claim, not with it: the claim's snapshot may predate the last delivery.
 */
export function readNextPlans(db: Db, keys: LaneKey[], room: number): Promise<(NextPlan | DeferredPlan)[]> {
  return read(db, { keys: JSON.stringify(keys), room })
}
