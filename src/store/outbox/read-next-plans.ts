import { type SQL, sql } from 'drizzle-orm'
import { isOvertaken, type PlanRow } from '../dialogs/read-plan.js'
import { bytesOf } from '../one-read.js'
import { dialogs, events, outbox, tenants } from '../schema.js'
import { type Db, jsonParam, statement, toMs } from '../store.js'
import type { LaneKey } from './claim-lanes.js'

export interface NextPlan extends PlanRow {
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
  /** The size of its texts. */
  bytes: number
}

/** A lane's first plan; or only its size, if it is large; or not even that, if the lane has none. */
export type Head = NextPlan | { record: null; bytes: number | null }

const SMALL_BYTES = sql.raw(String(16 * 1024))

/** The rows `i`, which name lanes, each with its `Head`. */
export function withHeads(rows: SQL, readsLarge: SQL = sql`false`): SQL {
  const texts = ['input', 'message', 'record', 'state']
  const ifFits = texts.map((text) => sql.raw(`case when fits then ${text} end as ${text}`))
  return sql`
    select i.*, head.* from ${rows} left join lateral (
      select seq, attempts, omits_payment, is_shared, duration_ms, queued_ms, type, trace_id, author, is_overtaken, revision,
        bytes, ${sql.join(ifFits, sql`, `)}
      from (
        select o.seq, o.attempts, o.omits_payment, o.is_shared, o.duration_ms, ${toMs(sql`o.queued_at`)} as queued_ms,
          e.type, e.trace_id, e.input, e.record, e.author, d.state, ${isOvertaken} as is_overtaken,
          (select revision::text from ${tenants} t where t.tenant_id = o.tenant_id) as revision,
          case when o.message_seq <> o.seq then coalesce(
            (select input from ${events} m where m.tenant_id = o.tenant_id and m.dialog_id = o.dialog_id and m.seq = o.message_seq),
            d.pruned_message)
          end as message
        from (
          select * from ${outbox} o where o.tenant_id = i."tenantId" and o.dialog_id = i."dialogId" and o.lane = i.lane and not is_dead
          order by seq limit 1
        ) o,
        lateral (select * from ${events} e where e.tenant_id = o.tenant_id and e.dialog_id = o.dialog_id and e.seq = o.seq limit 1) e,
        lateral (select * from ${dialogs} d where d.tenant_id = o.tenant_id and d.dialog_id = o.dialog_id limit 1) d
        offset 0
      ) plan,
      lateral (select ${bytesOf(...texts)} as bytes) weighed,
      lateral (select ${readsLarge} or bytes <= ${SMALL_BYTES} as fits) judged
      offset 0
    ) head on true`
}

const read = statement<{ keys: string; readsLarge: boolean }, Head>(
  'read_next_plans',
  sql`${withHeads(
    sql`rows from (json_to_recordset(${jsonParam('keys')}) as ("tenantId" text, "dialogId" text, lane text)) with ordinality as i`,
    sql`${sql.placeholder('readsLarge')}::boolean`,
  )} order by i.ordinality`,
)

/** One for each of these leased lanes, in their order. */
export function readNextPlans(db: Db, leased: LaneKey[], { readsLarge }: { readsLarge: boolean }): Promise<Head[]> {
  return read(db, { keys: JSON.stringify(leased, ['tenantId', 'dialogId', 'lane']), readsLarge })
}
