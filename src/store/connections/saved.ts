import { and, type Column, eq, notLike, type SQL, sql } from 'drizzle-orm'
import type { ConnectionType } from '../../contract/connections.js'
import { stringifyJson } from '../../contract/json.js'
import { connectionHealth, connectionNotes, connections, connectionTasks } from '../schema.js'
import type { Db } from '../store.js'
import { touchTenant } from '../tenants/touch-tenant.js'

export interface ConnectionKey {
  tenantId: string
  name: string
}

export type ConnectionRole = 'channel' | 'payments' | 'model' | 'executor'

/** With what the engine must know of it, worked out when it was saved. */
export interface SavedConnection extends ConnectionKey {
  type: ConnectionType
  role: ConnectionRole
  fields: Record<string, unknown>
  sealedSecrets: string | null
  secretNames: string[]
  address: string
  account?: string | undefined
  /** A tenant's own key saved it. */
  isRestricted: boolean
  /** Which dialogs' changes it is told of. */
  watches: 'all' | 'own' | 'payments' | null
}

/** Notes under this prefix keep a plan from being carried out twice, so they outlast their connection. */
export const PLAN_NOTES = 'plan:'

export function ofConnection(table: { tenantId: Column; name: Column }, { tenantId, name }: ConnectionKey): SQL {
  return sql`${table.tenantId} = ${tenantId} and ${table.name} = ${name}`
}

/** A name holds no line break. */
export function shareOf({ tenantId, name }: ConnectionKey): string {
  return `${tenantId}\n${name}`
}

/** Within a transaction that has touched the tenant. Its errors are cleared, and with `isAnother` its last event too. */
export async function writeConnection(tx: Db, saved: SavedConnection, isAnother: boolean): Promise<void> {
  const { tenantId, name, sealedSecrets, ...rest } = saved
  const set = { definition: stringifyJson(rest), sealedSecrets }
  await tx
    .insert(connections)
    .values({ tenantId, name, ...set })
    .onConflictDoUpdate({ target: [connections.tenantId, connections.name], set })
  await tx
    .delete(connectionHealth)
    .where(and(ofConnection(connectionHealth, saved), isAnother ? undefined : sql`activity <> 'event'`))
}

export function deleteConnection(db: Db, key: ConnectionKey): Promise<void> {
  return db.transaction(async (tx) => {
    await touchTenant(tx, key.tenantId)
    for (const table of [connections, connectionHealth]) await tx.delete(table).where(ofConnection(table, key))
    await tx
      .delete(connectionNotes)
      .where(and(ofConnection(connectionNotes, key), notLike(connectionNotes.key, `${PLAN_NOTES}%`)))
    // Its tasks for dialogs find it gone, and end.
    await tx.delete(connectionTasks).where(and(ofConnection(connectionTasks, key), eq(connectionTasks.dialogId, '')))
  })
}
