import { sql } from 'drizzle-orm'
import { backfills } from '../schema.js'
import { type Db, query, toMs } from '../store.js'

/** Fails wherever a write would be refused, and changes nothing. */
export async function probeWrite(db: Db): Promise<void> {
  await db.execute(sql`update ${backfills} set position = position where false`)
}

export async function readClockMs(db: Db): Promise<number> {
  const [row] = await query<{ ms: number }>(db, sql`select ${toMs(sql`clock_timestamp()`)} as ms`)
  return (row as { ms: number }).ms
}
