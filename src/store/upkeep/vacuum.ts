import { sql } from 'drizzle-orm'
import type { Db } from '../store.js'

/** For PGlite, which has neither autovacuum nor a checkpointer. Pages that have not changed are skipped. */
export async function vacuum(db: Db): Promise<void> {
  await db.execute(sql`vacuum`)
  await db.execute(sql`checkpoint`)
}
