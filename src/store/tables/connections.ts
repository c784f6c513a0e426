import { sql } from 'drizzle-orm'
import { index, integer, primaryKey, text, timestamp, uuid } from 'drizzle-orm/pg-core'
import { connectionKey, dialogKey, id, planner, TIME } from './columns.js'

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
