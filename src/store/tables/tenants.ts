import { sql } from 'drizzle-orm'
import { index, integer, primaryKey, text, timestamp, uniqueIndex, uuid } from 'drizzle-orm/pg-core'
import { id, planner, TIME, tenantKey } from './columns.js'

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
    lastUsedAt: timestamp('last_used_at', TIME),
  },
  (t) => [uniqueIndex('api_keys_hash').on(t.hash)],
)

/** A sign-in link, and once it is used, the secret by which that browser acts as the key. */
export const signIns = planner.table(
  'sign_ins',
  {
    codeHash: id('code_hash').primaryKey(),
    keyId: uuid('key_id').notNull(),
    expiresAt: timestamp('expires_at', TIME).notNull(),
    secretHash: id('secret_hash'),
  },
  (t) => [uniqueIndex('sign_ins_secret').on(t.secretHash), index('sign_ins_key').on(t.keyId)],
)
