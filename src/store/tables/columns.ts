import { customType, pgSchema } from 'drizzle-orm/pg-core'
import type { LaneName } from '../../contract/connections.js'

// schema.ts does not export it, so that no migration creates it: the migrator needs it first, for its own table.
export const planner = pgSchema('planner')

/** Ids are opaque, so they compare by bytes: faster, and the same on every database. */
export const id = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' })
export const TIME = { withTimezone: true, precision: 3 } as const

export const tenantKey = { tenantId: id('tenant_id').notNull() }
export const dialogKey = { ...tenantKey, dialogId: id('dialog_id').notNull() }
export const laneKey = { ...dialogKey, lane: id('lane').$type<LaneName>().notNull().default('main') }
export const connectionKey = { ...tenantKey, name: id('name').notNull() }
