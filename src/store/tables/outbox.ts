import { sql } from 'drizzle-orm'
import { boolean, index, integer, primaryKey, text, timestamp, uuid } from 'drizzle-orm/pg-core'
import { id, laneKey, planner, TIME } from './columns.js'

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
    /** Whose limit its attempts count against: a connection's, or with '' its tenant's share of EXECUTOR_URL. */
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
    index('lanes_due').on(t.share, t.tenantId, t.isFailing, t.dueAt).where(sql`queued > 0`),
    index('lanes_failing').on(t.tenantId, t.failingSince, t.dialogId).where(sql`failing_since is not null`),
  ],
)
