import { type SQL, sql } from 'drizzle-orm'
import { dialogs, escalations, events, lanes, marks, outbox, receipts, searchQueue } from '../schema.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'
import { sameDialog } from './of-dialog.js'

export interface DialogRow {
  tenant_id: string
  dialog_id: string
  /** The version that was read: 0 for a new dialog. */
  expected: number
  version: number
  status: string
  operator_mode: string
  assignee: string | null
  waiting_for: string | undefined
  waiting_ms: number | undefined
  due_ms: number | undefined
  at_ms: number
  message_seq: number | undefined
  /** How many of its entries go to the outbox. */
  queued: number
  /** Both only if the contact has changed. The terms are one to a line. */
  contact?: string
  terms?: string
}

export interface EventRow {
  columns: EventColumns
  input: string | null
  record: string
}

interface EventColumns {
  seq: number
  type: string
  at_ms: number
  actor: string
  trace_id: string
  author: string | null
  replied: boolean
  message_key: string | undefined
  request_key: string | undefined
  request_hash: string | undefined
  draft_goal: string | undefined
  draft_outcome: string | undefined
  was_spot_check: true | undefined
  answered_earlier: number | undefined
  escalation_cause: string | undefined
  waited_ms: number | undefined
  words: string | undefined
  /** Set to queue the entry's plan for delivery. */
  plan_id: string | undefined
  message_seq: number | null
  duration_ms: number
  loop_id: string | undefined
  escalation: string | undefined
}

export interface ReceiptRow {
  key: string
  is_kept: boolean
  receipt: string
}

export interface MarkRow {
  kind: string
  /** Null takes the mark away. */
  since_ms: number | null
}

export interface DialogWrite {
  dialog: DialogRow
  state: string
  events: EventRow[]
  receipts: ReceiptRow[]
  /** Those that have changed. */
  marks: MarkRow[]
}

type Batch = 'dialogs' | 'events' | 'receipts' | 'marks' | 'states' | 'inputs' | 'records'

/** JSON text never holds this character, so documents travel joined by it, with nothing to escape or parse. */
const SEPARATOR = '\x1f'

function documents(name: Batch): SQL {
  return sql`unnest(string_to_array(${sql.placeholder(name)}::text, chr(31), ''))`
}

const waitingSince = fromMs(sql`i.waiting_ms`)
const dueAt = fromMs(sql`i.due_ms`)
const at = fromMs(sql`i.at_ms`)
const now = fromMs(sql.placeholder('nowMs'))

// A row that another instance has locked is about to change, so it counts as a conflict and nobody waits.
// Inserts, which do wait, go in key order so that two batches cannot deadlock.
const commit = statement<Record<Batch, string> & { nowMs: number }, { n: number }>(
  'commit_batch',
  sql`
    with input as materialized (
      select * from rows from (${documents('states')}, json_to_recordset(${jsonParam('dialogs')}) as (
        n int, tenant_id text collate "C", dialog_id text collate "C", expected int, version int, status text,
        operator_mode text, assignee text, waiting_for text, waiting_ms float8, due_ms float8, at_ms float8,
        message_seq int, queued int, contact text, terms text
      )) as i(state)
    ), locked as materialized (
      select i.* from input i, lateral (
        select from ${dialogs} d
        where d.tenant_id = i.tenant_id and d.dialog_id = i.dialog_id and d.version = i.expected
        for update skip locked
      ) row where i.expected > 0
    ), updated as (
      update ${dialogs} d set
        version = i.version, state = i.state, status = i.status, operator_mode = i.operator_mode, assignee = i.assignee,
        waiting_for = i.waiting_for, waiting_since = ${waitingSince}, due_at = ${dueAt}, updated_at = ${at},
        message_seq = i.message_seq, contact = coalesce(i.contact, d.contact)
      from locked i where ${sameDialog('d', 'i')}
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
    ), queued as (
      insert into ${outbox} (tenant_id, dialog_id, seq, plan_id, message_seq, duration_ms, queued_at)
      select tenant_id, dialog_id, seq, plan_id, message_seq, duration_ms, ${now} from entries where plan_id is not null
    ), opened as (
      insert into ${lanes} as lane (tenant_id, dialog_id, queued, due_at)
      select tenant_id, dialog_id, queued, ${now} from won, input where queued > 0 and n = any(ns)
      order by tenant_id, dialog_id
      on conflict (tenant_id, dialog_id) do update set queued = lane.queued + excluded.queued
    )
    select unnest(ns) as n from won`,
)

/**
 * Commits each dialog's state, history, timer, receipts, marks, log entries and outbox rows in one statement.
 * Answers with the writes that won: the others met a newer version, and left nothing behind.
 */
export async function commitBatch(db: Db, writes: DialogWrite[], nowMs: number): Promise<Set<DialogWrite>> {
  const rows = { dialogs: [] as object[], events: [] as object[], receipts: [] as object[], marks: [] as object[] }
  const texts = { states: [] as string[], inputs: [] as string[], records: [] as string[] }
  for (const [n, { dialog, state, events: entries, receipts: recorded, marks: changed }] of writes.entries()) {
    const owner = { n, tenant_id: dialog.tenant_id, dialog_id: dialog.dialog_id }
    rows.dialogs.push(Object.assign(dialog, owner))
    texts.states.push(state)
    for (const receipt of recorded) rows.receipts.push(Object.assign(receipt, owner))
    for (const mark of changed) rows.marks.push(Object.assign(mark, owner))
    for (const { columns, input, record } of entries) {
      rows.events.push(Object.assign(columns, owner))
      texts.inputs.push(input ?? '')
      texts.records.push(record)
    }
  }
  const won = await commit(db, {
    dialogs: JSON.stringify(rows.dialogs),
    events: JSON.stringify(rows.events),
    receipts: JSON.stringify(rows.receipts),
    marks: JSON.stringify(rows.marks),
    states: texts.states.join(SEPARATOR),
    inputs: texts.inputs.join(SEPARATOR),
    records: texts.records.join(SEPARATOR),
    nowMs,
  })
  return new Set(won.map(({ n }) => writes[n] as DialogWrite))
}
