import { sql } from 'drizzle-orm'
import { dialogs, events, receipts, tenants } from '../schema.js'
import { type Db, jsonParam, statement } from '../store.js'
import { isOvertaken } from './read-plan.js'
import { FAILING_SINCE_MS } from './read-states.js'

export interface Lookup {
  tenant_id: string
  dialog_id: string
  message_key?: string | undefined
  request_key?: string | undefined
  receipt_key?: string | undefined
  plan_seq?: number | undefined
}

export interface LookupResult {
  state: string | null
  contact: string | null
  failing_since_ms: number | null
  revision: string | null
  /** The record of an earlier entry with the same message key. */
  repeated: string | null
  request_record: string | null
  request_hash: string | null
  receipt: string | null
  plan_record: string | null
  plan_author: string | null
  plan_is_overtaken: boolean | null
}

const read = statement<{ lookups: string }, LookupResult>(
  'read_batch',
  sql`
    select
      d.state, d.contact, ${FAILING_SINCE_MS} as failing_since_ms,
      (select revision::text from ${tenants} t where t.tenant_id = i.tenant_id) as revision,
      case when i.message_key is not null then
        (select record from ${events} e where e.message_key = i.message_key limit 1)
      end as repeated,
      case when i.receipt_key is not null then
        (select receipt from ${receipts} r where r.tenant_id = i.tenant_id and r.dialog_id = i.dialog_id and r.key = i.receipt_key)
      end as receipt,
      request.record as request_record, request.request_hash::text,
      plan.record as plan_record, plan.author as plan_author, plan.is_overtaken as plan_is_overtaken
    from rows from (json_to_recordset(${jsonParam('lookups')}) as (
      tenant_id text, dialog_id text, message_key uuid, request_key uuid, receipt_key text, plan_seq int
    )) with ordinality as i
    left join lateral (
      select tenant_id, dialog_id, state, contact from ${dialogs} d where d.tenant_id = i.tenant_id and d.dialog_id = i.dialog_id limit 1
    ) d on true
    left join lateral (
      select record, request_hash from ${events} e
      where i.request_key is not null and e.request_key = i.request_key limit 1
    ) request on true
    left join lateral (
      select record, author, ${isOvertaken} as is_overtaken from ${events} e
      where i.plan_seq is not null and e.tenant_id = i.tenant_id and e.dialog_id = i.dialog_id and e.seq = i.plan_seq limit 1
    ) plan on true
    order by i.ordinality`,
)

/** All that a batch of inputs needs, in one statement and so from one snapshot. One row for each lookup, in order. */
export function readBatch(db: Db, lookups: Lookup[]): Promise<LookupResult[]> {
  return read(db, { lookups: JSON.stringify(lookups) })
}
