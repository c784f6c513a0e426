import { eq } from 'drizzle-orm'
import { connectionHealth } from '../schema.js'
import type { Db } from '../store.js'
import type { ConnectionKey } from './saved.js'

export type HealthRow = typeof connectionHealth.$inferSelect

export async function writeHealth(
  db: Db,
  { tenantId, name }: ConnectionKey,
  activity: string,
  set: Pick<HealthRow, 'at' | 'error'>,
): Promise<void> {
  await db
    .insert(connectionHealth)
    .values({ tenantId, name, activity, ...set })
    .onConflictDoUpdate({ target: [connectionHealth.tenantId, connectionHealth.name, connectionHealth.activity], set })
}

/** Of all the tenant's connections, the newest first. */
export async function readHealth(db: Db, tenantId: string): Promise<HealthRow[]> {
  const rows = await db.select().from(connectionHealth).where(eq(connectionHealth.tenantId, tenantId))
  return rows.sort((a, b) => b.at.getTime() - a.at.getTime())
}
