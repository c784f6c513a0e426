// JSON is kept in text columns: jsonb would refuse \u0000 and lone surrogates, and round big integers.
import { sql } from 'drizzle-orm'
import {
  bigserial,
  boolean,
  customType,
  doublePrecision,
  index,
  integer,
  pgSchema,
  primaryKey,
  smallint,
  text,
  timestamp,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core'
import type { LaneName } from '../contract/connections.js'

// Not exported, so that no migration creates it: the migrator needs it first, for its own table.
const planner = pgSchema('planner')

/** Ids are opaque, so they compare by bytes: faster, and the same on every database. */
const id = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' })
const TIME = { withTimezone: true, precision: 3 } as const

const tenantKey = { tenantId: id('tenant_id').notNull() }
const dialogKey = { ...tenantKey, dialogId: id('dialog_id').notNull() }
const laneKey = { ...dialogKey, lane: id('lane').$type<LaneName>().notNull().default('main') }
const connectionKey = { ...tenantKey, name: id('name').notNull() }

export const tenants = planner.table('tenants', {
  tenantId: id('tenant_id').primaryKey(),
  /** Changes with the settings, each connection and each approved action plan, so instances know when their copy is stale. */
  revision: uuid('revision').notNull(),
  /** The settings, less the three maps that have tables of their own. */
  settings: text('settings').notNull(),
})

export const channelAccounts = planner.table(
  'elo_t_channel_accounts',
  {
    ...tenantKey,
    channelAccountId: id('channel_account_id').notNull(),
    operatorMode: text('operator_mode'),
    actionPlan: id('action_plan'),
  },
  (t) => [primaryKey({ name: 'channel_accounts_pk', columns: [t.tenantId, t.channelAccountId] })],
)

export const funnelStages = planner.table(
  'elo_funnel_stages',
  { ...tenantKey, code: id('code').notNull(), settings: text('settings').notNull() },
  (t) => [primaryKey({ name: 'funnel_stages_pk', columns: [t.tenantId, t.code] })],
)

export const prompts = planner.table(
  'elo_prompts',
  { ...tenantKey, code: id('code').notNull(), textJson: text('text_json').notNull() },
  (t) => [primaryKey({ name: 'prompts_pk', columns: [t.tenantId, t.code] })],
)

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

/** Plans not yet delivered, once for each lane that has a part in them. The bodies are read from the history. */
export const outbox = planner.table(
  'outbox',
  {
    ...laneKey,
    seq: integer('seq').notNull(),
    planId: uuid('plan_id').notNull(),
    messageSeq: integer('message_seq'),
    durationMs: integer('duration_ms').notNull(),
    queuedAt: timestamp('queued_at', TIME).notNull(),
    attempts: integer('attempts').notNull().default(0),
    lastError: text('last_error'),
    isDead: boolean('is_dead').notNull().default(false),
    /** Another lane has a part in it. */
    isShared: boolean('is_shared').notNull().default(false),
    /** Its `request_payment` went to the payments lane. */
    omitsPayment: boolean('omits_payment').notNull().default(false),
  },
  (t) => [
    primaryKey({ name: 'outbox_pk', columns: [t.tenantId, t.dialogId, t.seq, t.lane] }),
    index('outbox_dead').on(t.tenantId, t.dialogId, t.seq).where(sql`is_dead`),
  ],
)

/** One row for each lane with plans to deliver. Claiming lanes, not plans, keeps order and never scans a backlog. */
export const lanes = planner.table(
  'outbox_lanes',
  {
    ...laneKey,
    /** Whose limit its attempts count against: a connection's, or with '' that of EXECUTOR_URL. */
    share: id('share').notNull().default(''),
    queued: integer('queued').notNull(),
    isFailing: boolean('is_failing').notNull().default(false),
    /** The next attempt or, while leased, the end of the lease. */
    dueAt: timestamp('due_at', TIME).notNull(),
    lease: uuid('lease'),
    /** The first failed attempt at the lane's present plan. */
    failingSince: timestamp('failing_since', TIME),
  },
  (t) => [
    primaryKey({ name: 'lanes_pk', columns: [t.tenantId, t.dialogId, t.lane] }),
    index('lanes_due').on(t.share, t.isFailing, t.dueAt).where(sql`queued > 0`),
    index('lanes_failing').on(t.tenantId, t.failingSince, t.dialogId).where(sql`failing_since is not null`),
  ],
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

/** The authoring chart of each action plan. */
export const actionPlans = planner.table(
  'action_plans',
  {
    ...tenantKey,
    name: id('name').notNull(),
    revision: integer('revision').notNull(),
    state: text('state').notNull(),
    /** A model's next step or, while leased, the end of the lease. */
    dueAt: timestamp('due_at', TIME),
    lease: uuid('lease'),
  },
  (t) => [
    primaryKey({ name: 'action_plans_pk', columns: [t.tenantId, t.name] }),
    index('action_plans_due').on(t.dueAt).where(sql`due_at is not null`),
  ],
)

/** Each version as it stood when the next one began. They are kept to be read: nothing runs from here. */
export const earlierVersions = planner.table(
  'action_plan_history',
  {
    ...tenantKey,
    name: id('name').notNull(),
    version: integer('version').notNull(),
    /** Its status and the feedback on it. */
    outcome: text('outcome').notNull(),
    /** Its document and warnings. */
    content: text('content').notNull(),
  },
  (t) => [primaryKey({ name: 'action_plan_history_pk', columns: [t.tenantId, t.name, t.version] })],
)

/** Approved versions, which never change. */
export const actionPlanVersions = planner.table(
  'action_plan_versions',
  {
    ...tenantKey,
    name: id('name').notNull(),
    version: integer('version').notNull(),
    document: text('document').notNull(),
  },
  (t) => [primaryKey({ name: 'action_plan_versions_pk', columns: [t.tenantId, t.name, t.version] })],
)

export const apiKeys = planner.table(
  'api_keys',
  {
    id: uuid('id').primaryKey(),
    /** Null for a key that reaches every tenant. */
    tenantId: id('tenant_id'),
    name: text('name').notNull(),
    role: text('role').notNull(),
    hash: id('hash').notNull(),
    createdAt: timestamp('created_at', TIME).notNull(),
  },
  (t) => [uniqueIndex('api_keys_hash').on(t.hash)],
)

export const connections = planner.table(
  'connections',
  {
    ...connectionKey,
    /** All but the secrets. */
    definition: text('definition').notNull(),
    sealedSecrets: text('sealed_secrets'),
  },
  (t) => [primaryKey({ name: 'connections_pk', columns: [t.tenantId, t.name] })],
)

/** How each of a connection's activities last ended. */
export const connectionHealth = planner.table(
  'connection_health',
  { ...connectionKey, activity: id('activity').notNull(), at: timestamp('at', TIME).notNull(), error: text('error') },
  (t) => [primaryKey({ name: 'connection_health_pk', columns: [t.tenantId, t.name, t.activity] })],
)

/** What a connection must remember: a poll's offset, a card's id, a send that has begun. */
export const connectionNotes = planner.table(
  'connection_notes',
  {
    ...connectionKey,
    key: id('key').notNull(),
    dialogId: id('dialog_id'),
    writtenAt: timestamp('written_at', TIME).notNull(),
    value: text('value').notNull(),
  },
  (t) => [
    primaryKey({ name: 'connection_notes_pk', columns: [t.tenantId, t.name, t.key] }),
    index('connection_notes_dialog').on(t.tenantId, t.dialogId).where(sql`dialog_id is not null`),
    // Always true, as for `events_at`.
    index('connection_notes_at').on(t.tenantId, t.writtenAt).where(sql`written_at > '-infinity'`),
  ],
)

/** A connection's work apart from plans: for a dialog that changed, or with the id '' for the connection itself. */
export const connectionTasks = planner.table(
  'connection_tasks',
  {
    ...dialogKey,
    name: id('name').notNull(),
    work: id('work').notNull(),
    /** Counts the requests for it, so that one which comes while it runs is not lost. */
    wanted: integer('wanted').notNull().default(1),
    attempts: integer('attempts').notNull().default(0),
    /** The next attempt or, while leased, the end of the lease. */
    dueAt: timestamp('due_at', TIME).notNull(),
    lease: uuid('lease'),
    share: id('share').notNull(),
  },
  (t) => [
    primaryKey({ name: 'connection_tasks_pk', columns: [t.tenantId, t.dialogId, t.name] }),
    // Always true, as for `events_at`.
    index('connection_tasks_due').on(t.share, t.work, t.dueAt).where(sql`wanted > 0`),
  ],
)
