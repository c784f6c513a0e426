import { isNotNull } from 'drizzle-orm'
import { lanes } from '../schema.js'
import type { Db } from '../store.js'

/** Only for the embedded store, where any lease found at start is a dead process's. */
export async function releaseLeases(db: Db, nowMs: number): Promise<void> {
  await db
    .update(lanes)
    .set({ lease: null, dueAt: new Date(nowMs) })
    .where(isNotNull(lanes.lease))
}
