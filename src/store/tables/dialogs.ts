import { sql } from 'drizzle-orm'
import {
  bigserial,
  boolean,
  doublePrecision,
  index,
  integer,
  primaryKey,
  smallint,
  text,
  timestamp,
  uuid,
} from 'drizzle-orm/pg-core'
import { dialogKey, id, planner, TIME, tenantKey } from './columns.js'

export const dialogs = planner.table(
  'elo_t_dialogs',
  {
    ...dialogKey,
    version: integer('version').notNull(),
    state: text('state').notNull(),
    // The rest is derived from the state, for lists and timers.
    status: text('status').notNull(),
    operatorMode: text('operator_mode').notNull(),
    assignee: id('assignee'),
    waitingFor: text('waiting_for'),
    waitingSince: timestamp('waiting_since', TIME),
    dueAt: timestamp('due_at', TIME),
    updatedAt: timestamp('updated_at', TIME).notNull(),
    messageSeq: integer('message_seq'),
    /** The latest message once retention has taken it from the history: deliveries are still addressed by it. */
    prunedMessage: text('pruned_message'),
    /** The client and the channel. Null in a row of the first release, until it is brought up to date. */
    contact: text('contact'),
  },
  // Every other index is partial and leaves out what an ordinary message changes, so its update stays in its page.
  (t) => [
    primaryKey({ name: 'dialogs_pk', columns: [t.tenantId, t.dialogId] }),
    index('dialogs_waiting').on(t.tenantId, t.waitingSince, t.dialogId).where(sql`waiting_since is not null`),
    index('dialogs_waiting_for')
      .on(t.tenantId, t.waitingFor, t.waitingSince, t.dialogId)
      .where(sql`waiting_since is not null`),
    index('dialogs_assignee').on(t.tenantId, t.assignee, t.waitingSince, t.dialogId).where(sql`assignee is not null`),
    index('dialogs_due').on(t.dueAt).where(sql`due_at is not null`),
  ],
)

export const events = planner.table(
  'elo_t_events',
  {
    ...dialogKey,
    seq: integer('seq').notNull(),
    type: text('type').notNull(),
    at: timestamp('at', TIME).notNull(),
    actor: text('actor').notNull(),
    traceId: text('trace_id').notNull(),
    author: text('author'),
    replied: boolean('replied').notNull(),
    /** The outbox once gave up on this entry's plan. */
    wasDead: boolean('was_dead').notNull().default(false),
    /** Its plan was delivered with nothing left for the client. */
    wasMuted: boolean('was_muted'),
    // Hashes. The two keys cover the tenant's and the dialog's ids.
    messageKey: uuid('message_key'),
    requestKey: uuid('request_key'),
    requestHash: uuid('request_hash'),
    draftGoal: text('draft_goal'),
    draftOutcome: text('draft_outcome'),
    wasSpotCheck: boolean('was_spot_check'),
    answeredEarlier: smallint('answered_earlier'),
    escalationCause: text('escalation_cause'),
    waitedMs: doublePrecision('waited_ms'),
    /** What search reads. It has no index, so that it costs a message next to nothing. */
    words: text('words'),
    input: text('input'),
    record: text('record').notNull(),
  },
  (t) => [
    primaryKey({ name: 'events_pk', columns: [t.tenantId, t.dialogId, t.seq] }),
    index('events_message_key').on(t.messageKey).where(sql`message_key is not null`),
    index('events_request_key').on(t.requestKey).where(sql`request_key is not null`),
    // Always true. A query must say it to get this index, which on a small table would also win lookups by key.
    index('events_at').on(t.tenantId, t.at).where(sql`seq > 0`),
    index('events_escalated').on(t.tenantId, t.at, t.dialogId, t.seq).where(sql`escalation_cause is not null`),
  ],
)

/** Each list that a dialog is in: its needs, `any` for the oldest of them, and the payment or callback that it awaits. */
export const marks = planner.table(
  'dialog_marks',
  { ...dialogKey, kind: id('kind').notNull(), since: timestamp('since', TIME).notNull() },
  (t) => [
    primaryKey({ name: 'marks_pk', columns: [t.tenantId, t.dialogId, t.kind] }),
    // Always true. A query must say it to get this index, which on a small table would also win lookups by key.
    index('marks_since').on(t.tenantId, t.kind, t.since, t.dialogId).where(sql`since > '-infinity'`),
  ],
)

/** A dialog's id, and its client's name, phone and the like, in the forms that search looks for. */
export const searchTerms = planner.table('search_terms', { ...dialogKey, term: id('term').notNull() }, (t) => [
  primaryKey({ name: 'search_terms_pk', columns: [t.tenantId, t.dialogId, t.term] }),
  // Always true, for the same reason.
  index('search_terms_term').on(t.tenantId, t.term, t.dialogId).where(sql`length(term) > 0`),
])

/** New terms on their way into `search_terms`. A commit adds one row here rather than a dozen index entries there. */
export const searchQueue = planner.table(
  'search_queue',
  { ...dialogKey, version: integer('version').notNull(), terms: text('terms').notNull() },
  (t) => [primaryKey({ name: 'search_queue_pk', columns: [t.tenantId, t.dialogId, t.version] })],
)

/** Passes over an earlier release's rows that have yet to finish, and how far each has got. */
export const backfills = planner.table('backfills', {
  step: integer('step').primaryKey(),
  name: text('name').notNull(),
  position: text('position'),
})

export const receipts = planner.table(
  'receipts',
  {
    ...dialogKey,
    key: id('key').notNull(),
    isKept: boolean('is_kept').notNull(),
    at: timestamp('at', TIME).notNull(),
    receipt: text('receipt').notNull(),
  },
  (t) => [primaryKey({ name: 'receipts_pk', columns: [t.tenantId, t.dialogId, t.key] })],
)

export const escalations = planner.table(
  'escalations',
  {
    ...tenantKey,
    position: bigserial('position', { mode: 'number' }).notNull(),
    loopId: id('loop_id').notNull(),
    dialogId: id('dialog_id'),
    entry: text('entry').notNull(),
  },
  (t) => [
    primaryKey({ name: 'escalations_pk', columns: [t.tenantId, t.position] }),
    index('escalations_loop').on(t.tenantId, t.loopId, t.position),
    index('escalations_dialog').on(t.tenantId, t.dialogId, t.position),
  ],
)
