import { type SQL, sql } from 'drizzle-orm'
import { WANT_AGAIN } from '../connections/tasks.js'
import {
  connectionTasks,
  dialogs,
  escalations,
  events,
  lanes,
  marks,
  outbox,
  receipts,
  searchQueue,
  tenants,
} from '../schema.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'
import type { DialogWrite } from './dialog-write.js'
import { sameDialog } from './of-dialog.js'
import { failingSinceMs } from './read-states.js'

type Rows = 'dialogs' | 'events' | 'receipts' | 'marks' | 'routed' | 'watches'
type Batch = Rows | 'states' | 'inputs' | 'records'
type Params = Record<Batch, string> & { nowMs: number }

type Winners = Record<'ns' | 'stamp', string>

const OWNED_ROWS = ['receipts', 'marks', 'routed', 'watches'] as const

/** JSON text never holds this character, so documents travel joined by it, with nothing to escape or parse. */
const SEPARATOR = '\x1f'

function documents(name: Batch): SQL {
  return sql`unnest(string_to_array(${sql.placeholder(name)}::text, chr(31), ''))`
}

const waitingSince = fromMs(sql`i.waiting_ms`)
const dueAt = fromMs(sql`i.due_ms`)
const at = fromMs(sql`i.at_ms`)
const now = fromMs(sql.placeholder('nowMs'))

const LENGTHEN = sql`
  on conflict (tenant_id, dialog_id, lane) do update set queued = lane.queued + excluded.queued, share = excluded.share`

/** What the read would have shown, for a write that had none. */
const GUESS_HOLDS = sql`(
  i.revision is not distinct from (select revision from ${tenants} t where t.tenant_id = i.tenant_id)
  and (i.message_key is null or (select true from ${events} e where e.message_key = i.message_key limit 1) is null)
  and (i.request_key is null or (select true from ${events} e where e.request_key = i.request_key limit 1) is null)
  and ${failingSinceMs('i')} is null)`

const WINNERS = sql`select array_to_json(ns)::text as ns, mod(txid_current(), 4294967296)::text as stamp from won`

// A row that another instance has locked is about to change, so it counts as a conflict and nobody waits.
// Inserts, which do wait, go in key order so that two batches cannot deadlock.
const DIALOGS = sql`
    input as materialized (
      select * from rows from (${documents('states')}, json_to_recordset(${jsonParam('dialogs')}) as (
        n int, tenant_id text collate "C", dialog_id text collate "C", expected int, version int, status text,
        operator_mode text, assignee text, waiting_for text, waiting_ms float8, due_ms float8, at_ms float8,
        message_seq int, queued int, contact text, terms text, stamp xid, revision uuid, message_key uuid, request_key uuid
      )) as i(state)
    ), locked as materialized (
      select i.*, row.ctid as place from input i, lateral (
        select ctid from ${dialogs} d
        where d.tenant_id = i.tenant_id and d.dialog_id = i.dialog_id and d.version = i.expected
          and (i.stamp is null or d.xmin = i.stamp)
        for update skip locked
      ) row where i.expected > 0 and (i.stamp is null or ${GUESS_HOLDS})
    ), updated as (
      update ${dialogs} d set
        version = i.version, state = i.state, status = i.status, operator_mode = i.operator_mode, assignee = i.assignee,
        waiting_for = i.waiting_for, waiting_since = ${waitingSince}, due_at = ${dueAt}, updated_at = ${at},
        message_seq = i.message_seq, contact = coalesce(i.contact, d.contact)
      from locked i where d.ctid = i.place
      returning i.n
    ), created as (
      insert into ${dialogs} (tenant_id, dialog_id, version, state, status, operator_mode, assignee, waiting_for,
        waiting_since, due_at, updated_at, message_seq, contact)
      select tenant_id, dialog_id, version, state, status, operator_mode, assignee, waiting_for,
        ${waitingSince}, ${dueAt}, ${at}, message_seq, contact
      from input i where expected = 0 order by tenant_id, dialog_id
      on conflict do nothing returning tenant_id, dialog_id
    ), won as materialized (
      select array(select n from updated) || array(select n from created join input using (tenant_id, dialog_id)) as ns
    ), entries as materialized (
      select i.* from won, rows from (${documents('inputs')}, ${documents('records')}, json_to_recordset(${jsonParam('events')}) as (
        n int, tenant_id text, dialog_id text, seq int, type text, at_ms float8, actor text, trace_id text, author text,
        replied boolean, message_key uuid, request_key uuid, request_hash uuid, draft_goal text, draft_outcome text,
        was_spot_check boolean, answered_earlier smallint, escalation_cause text, waited_ms float8, words text,
        plan_id uuid, message_seq int, duration_ms int, loop_id text, escalation text
      )) as i(input, record)
      where n = any(ns)
    ), history as (
      insert into ${events} (tenant_id, dialog_id, seq, type, at, actor, trace_id, author, replied, message_key,
        request_key, request_hash, draft_goal, draft_outcome, was_spot_check, escalation_cause, waited_ms, words,
        answered_earlier, input, record)
      select tenant_id, dialog_id, seq, type, ${at}, actor, trace_id, author, replied, message_key,
        request_key, request_hash, draft_goal, draft_outcome, was_spot_check, escalation_cause, waited_ms, words,
        answered_earlier, input, record
      from entries i
    ), logged as (
      insert into ${escalations} (tenant_id, loop_id, dialog_id, entry)
      select tenant_id, loop_id, dialog_id, escalation from entries where escalation is not null
    ), recorded as (
      insert into ${receipts} (tenant_id, dialog_id, key, is_kept, at, receipt)
      select tenant_id, dialog_id, key, is_kept, ${now}, receipt
      from won, json_to_recordset(${jsonParam('receipts')})
        as i(n int, tenant_id text, dialog_id text, key text, is_kept boolean, receipt text)
      where n = any(ns)
      on conflict (tenant_id, dialog_id, key) do update set is_kept = excluded.is_kept, at = excluded.at, receipt = excluded.receipt
    ), changed_marks as materialized (
      select i.* from won, json_to_recordset(${jsonParam('marks')})
        as i(n int, tenant_id text collate "C", dialog_id text collate "C", kind text collate "C", since_ms float8)
      where n = any(ns)
    ), unmarked as (
      delete from ${marks} m using changed_marks i where i.since_ms is null and ${sameDialog('m', 'i')} and m.kind = i.kind
    ), marked as (
      insert into ${marks} (tenant_id, dialog_id, kind, since)
      select tenant_id, dialog_id, kind, ${fromMs(sql`since_ms`)} from changed_marks where since_ms is not null
      on conflict (tenant_id, dialog_id, kind) do update set since = excluded.since
    ), to_index as (
      insert into ${searchQueue} (tenant_id, dialog_id, version, terms)
      select tenant_id, dialog_id, version, terms from won, input where terms is not null and n = any(ns)
    )`

const commit = statement<Params, Winners>(
  'commit_batch',
  sql`
    with ${DIALOGS}, queued as (
      insert into ${outbox} (tenant_id, dialog_id, seq, plan_id, message_seq, duration_ms, queued_at)
      select tenant_id, dialog_id, seq, plan_id, message_seq, duration_ms, ${now} from entries where plan_id is not null
    ), opened as (
      insert into ${lanes} as lane (tenant_id, dialog_id, queued, due_at)
      select tenant_id, dialog_id, queued, ${now} from won, input where queued > 0 and n = any(ns)
      order by tenant_id, dialog_id ${LENGTHEN}
    )
    ${WINNERS}`,
)

/** Apart from the other, so that a batch with no connections in it pays nothing for them. */
const commitRouted = statement<Params, Winners>(
  'commit_routed_batch',
  sql`
    with ${DIALOGS}, routed as materialized (
      select i.* from won, json_to_recordset(${jsonParam('routed')}) as i(
        n int, tenant_id text collate "C", dialog_id text collate "C", seq int, lane text collate "C", share text,
        is_shared boolean, omits_payment boolean, plan_id uuid, message_seq int, duration_ms int)
      where n = any(ns)
      union all
      select n, tenant_id, dialog_id, seq, 'main', '', false, false, plan_id, message_seq, duration_ms from entries where plan_id is not null
    ), queued as (
      insert into ${outbox} (tenant_id, dialog_id, seq, lane, is_shared, omits_payment, plan_id, message_seq, duration_ms, queued_at)
      select tenant_id, dialog_id, seq, lane, is_shared, omits_payment, plan_id, message_seq, duration_ms, ${now} from routed
    ), opened as (
      insert into ${lanes} as lane (tenant_id, dialog_id, lane, share, queued, due_at)
      select tenant_id, dialog_id, lane, max(share), count(*), ${now} from routed
      group by tenant_id, dialog_id, lane order by tenant_id, dialog_id, lane ${LENGTHEN}
    ), watched as (
      insert into ${connectionTasks} as task (tenant_id, dialog_id, name, share, work, due_at)
      select tenant_id, dialog_id, name, share, 'watch', ${now} from won, json_to_recordset(${jsonParam('watches')})
        as i(n int, tenant_id text collate "C", dialog_id text collate "C", name text collate "C", share text)
      where n = any(ns) order by tenant_id, dialog_id, name ${WANT_AGAIN}
    )
    ${WINNERS}`,
)

/**
 * Commits each dialog's state, history, timer, receipts, marks, log entries, outbox rows and tasks in one statement.
 * Answers with the writes that won, and their rows' new stamp: the others met a newer version, and left nothing behind.
 */
export async function commitBatch(db: Db, writes: DialogWrite[], nowMs: number): Promise<Map<DialogWrite, string>> {
  const rows: Record<Rows, object[]> = { dialogs: [], events: [], receipts: [], marks: [], routed: [], watches: [] }
  const texts = { states: [] as string[], inputs: [] as string[], records: [] as string[] }
  for (const [n, write] of writes.entries()) {
    const { dialog, state, events: entries } = write
    const owner = { n, tenant_id: dialog.tenant_id, dialog_id: dialog.dialog_id }
    rows.dialogs.push(Object.assign(dialog, owner))
    texts.states.push(state)
    for (const kind of OWNED_ROWS) for (const row of write[kind]) rows[kind].push(Object.assign(row, owner))
    for (const { columns, input, record } of entries) {
      rows.events.push(Object.assign(columns, owner))
      texts.inputs.push(input ?? '')
      texts.records.push(record)
    }
  }
  const [won] = await (rows.routed.length + rows.watches.length > 0 ? commitRouted : commit)(db, {
    dialogs: JSON.stringify(rows.dialogs),
    events: JSON.stringify(rows.events),
    receipts: JSON.stringify(rows.receipts),
    marks: JSON.stringify(rows.marks),
    routed: JSON.stringify(rows.routed),
    watches: JSON.stringify(rows.watches),
    states: texts.states.join(SEPARATOR),
    inputs: texts.inputs.join(SEPARATOR),
    records: texts.records.join(SEPARATOR),
    nowMs,
  })
  const { ns, stamp } = won as Winners
  return new Map((JSON.parse(ns) as number[]).map((n) => [writes[n] as DialogWrite, stamp]))
}
