import { and, eq, isNull, sql } from 'drizzle-orm'
import type { Delivery } from '../../contract/answers.js'
import { ofDialog } from '../dialogs/of-dialog.js'
import { lanes, outbox } from '../schema.js'
import type { Db } from '../store.js'
import { toDelivery } from './list-deliveries.js'

/** Queues a dead plan again, for another day, or brings a pending one's next attempt forward. */
export function retryDelivery(db: Db, tenantId: string, planId: string, nowMs: number): Promise<Delivery | null> {
  const now = new Date(nowMs)
  const thePlan = and(eq(outbox.tenantId, tenantId), sql`plan_id::text = ${planId}`)
  return db.transaction(async (tx) => {
    const [revived] = await tx
      .update(outbox)
      .set({ isDead: false, attempts: 0, queuedAt: now })
      .where(and(thePlan, sql`is_dead`))
      .returning()
    if (revived) {
      await tx
        .insert(lanes)
        .values({ tenantId, dialogId: revived.dialogId, queued: 1, dueAt: now })
        .onConflictDoUpdate({ target: [lanes.tenantId, lanes.dialogId], set: { queued: sql`${lanes.queued} + 1` } })
    }
    const [row] = revived ? [revived] : await tx.select().from(outbox).where(thePlan)
    if (!row) return null
    await tx
      .update(lanes)
      .set({ dueAt: now })
      .where(and(ofDialog(lanes, row), isNull(lanes.lease)))
    return toDelivery(row)
  })
}
