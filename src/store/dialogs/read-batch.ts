import { sql } from 'drizzle-orm'
import { bytesOf } from '../one-read.js'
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
  /** The transaction that wrote the row. Unlike the version, it also changes when a dialog is erased and made again. */
  stamp: string | null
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

export const NOTHING_FOUND: LookupResult = {
  state: null,
  contact: null,
  stamp: null,
  failing_since_ms: null,
  revision: null,
  repeated: null,
  request_record: null,
  request_hash: null,
  receipt: null,
  plan_record: null,
  plan_author: null,
  plan_is_overtaken: null,
}

const PARSED_BYTES = sql`is_first::int * ${bytesOf('state')} + ${bytesOf('repeated', 'receipt', 'request_record', 'plan_record')}`
/** A state is parsed once, but each answer shows it. Text takes far less of the heap, so there may be more of it. */
const SHOWN_FACTOR = 8
const maxBytes = sql`${sql.placeholder('maxBytes')}::int`

const read = statement<{ lookups: string; maxBytes: number }, LookupResult & { n: number }>(
  'read_batch',
  sql`
    with found as (
      select
        i.ordinality, i.n, i.is_first, d.state, d.contact, d.stamp, ${FAILING_SINCE_MS} as failing_since_ms,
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
        n int, is_first boolean, tenant_id text, dialog_id text, message_key uuid, request_key uuid, receipt_key text, plan_seq int
      )) with ordinality as i
      left join lateral (
        select tenant_id, dialog_id, state, contact, xmin::text as stamp from ${dialogs} d
        where d.tenant_id = i.tenant_id and d.dialog_id = i.dialog_id limit 1
      ) d on true
      left join lateral (
        select record, request_hash from ${events} e
        where i.request_key is not null and e.request_key = i.request_key limit 1
      ) request on true
      left join lateral (
        select record, author, ${isOvertaken} as is_overtaken from ${events} e
        where i.plan_seq is not null and e.tenant_id = i.tenant_id and e.dialog_id = i.dialog_id and e.seq = i.plan_seq limit 1
      ) plan on true
      order by i.ordinality offset 0
    )
    select n, case when is_first then state end as state, contact, stamp, failing_since_ms, revision, repeated, receipt,
      request_record, request_hash, plan_record, plan_author, plan_is_overtaken
    from (
      select *, sum(case when ordinality = 1 then 0 else ${PARSED_BYTES} end) over earlier as parsed,
        sum(${bytesOf('state')}) over earlier as shown
      from found window earlier as (order by ordinality)
    ) sized
    where ordinality = 1 or (parsed <= ${maxBytes} and shown <= ${maxBytes} * ${sql.raw(`${SHOWN_FACTOR}`)})
    order by ordinality`,
)

/**
 * All that each dialog's inputs need, in one statement and so from one snapshot. It ends early once `maxBytes` have
 * followed the first lookup. Only a dialog's first result has its state.
 */
export async function readBatch(db: Db, byDialog: Lookup[][], maxBytes: number): Promise<LookupResult[][]> {
  const lookups = byDialog.flatMap((own, n) => own.map((lookup, at) => ({ n, is_first: at === 0, ...lookup })))
  const found: LookupResult[][] = []
  for (const row of await read(db, { lookups: JSON.stringify(lookups), maxBytes })) {
    found[row.n] ??= []
    found[row.n]?.push(row)
  }
  return found
}
