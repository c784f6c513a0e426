import { eq, sql } from 'drizzle-orm'
import { connectionHealth } from '../schema.js'
import type { Db } from '../store.js'
import type { ConnectionKey } from './saved.js'

export type HealthRow = typeof connectionHealth.$inferSelect

/** While an activity goes on failing, its time stays that of the first failure. */
export async function writeHealth(
  db: Db,
  { tenantId, name }: ConnectionKey,
  activity: string,
  set: Pick<HealthRow, 'at' | 'error'>,
): Promise<void> {
  const at = sql`case when excluded.error is null or ${connectionHealth.error} is null then excluded.at else ${connectionHealth.at} end`
  await db
    .insert(connectionHealth)
    .values({ tenantId, name, activity, ...set })
    .onConflictDoUpdate({
      target: [connectionHealth.tenantId, connectionHealth.name, connectionHealth.activity],
      set: { ...set, at },
    })
}

/** Of all the tenant's connections, the newest first. */
export async function readHealth(db: Db, tenantId: string): Promise<HealthRow[]> {
  const rows = await db.select().from(connectionHealth).where(eq(connectionHealth.tenantId, tenantId))
  return rows.sort((a, b) => b.at.getTime() - a.at.getTime())
}
