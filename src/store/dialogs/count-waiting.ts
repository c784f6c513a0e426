import { sql } from 'drizzle-orm'
import { WAITING_KINDS, type WaitingKind } from '../../contract/answers.js'
import { dialogs } from '../schema.js'
import { type Db, query } from '../store.js'

export async function countWaiting(db: Db, tenantId: string, limit: number): Promise<Record<WaitingKind, number>> {
  const counts = WAITING_KINDS.map(
    (kind) => sql`(
      select count(*)::int from (
        select from ${dialogs} where tenant_id = ${tenantId} and waiting_for = ${kind} and waiting_since is not null
        limit ${limit}
      ) waiting) as ${sql.identifier(kind)}`,
  )
  const [row] = await query<Record<WaitingKind, number>>(db, sql`select ${sql.join(counts, sql`, `)}`)
  return row as Record<WaitingKind, number>
}
