import { and, eq, sql } from 'drizzle-orm'
import type { Delivery } from '../../contract/answers.js'
import { outbox } from '../schema.js'
import type { Db } from '../store.js'

export function toDelivery(row: typeof outbox.$inferSelect): Delivery {
  return {
    plan_id: row.planId,
    dialog_id: row.dialogId,
    seq: row.seq,
    lane: row.lane,
    status: row.isDead ? 'dead' : 'pending',
    attempts: row.attempts,
    last_error: row.lastError,
    queued_at: row.queuedAt.toISOString(),
  }
}

export async function listDeliveries(
  db: Db,
  tenantId: string,
  status: Delivery['status'] | undefined,
  after: [dialogId: string, seq: number, lane?: string | undefined] | undefined,
  limit: number,
): Promise<Delivery[]> {
  const rows = await db
    .select()
    .from(outbox)
    .where(
      and(
        eq(outbox.tenantId, tenantId),
        status && (status === 'dead' ? sql`is_dead` : sql`not is_dead`),
        after && sql`(dialog_id, seq, lane) > (${after[0]}, ${after[1]}, ${after[2] ?? 'main'})`,
      ),
    )
    .orderBy(outbox.dialogId, outbox.seq, outbox.lane)
    .limit(limit)
  return rows.map(toDelivery)
}
