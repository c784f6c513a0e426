import { and, eq, isNull, sql } from 'drizzle-orm'
import type { Delivery } from '../../contract/answers.js'
import { ofDialog } from '../dialogs/of-dialog.js'
import { lanes, outbox } from '../schema.js'
import type { Db } from '../store.js'
import type { LaneKey } from './claim-lanes.js'
import { toDelivery } from './list-deliveries.js'

/** In each of its lanes: queues a dead plan again, for another day, or brings a pending one's next attempt forward. */
export function retryDelivery(
  db: Db,
  tenantId: string,
  planId: string,
  nowMs: number,
  shareOf: (lane: LaneKey) => string,
): Promise<Delivery | null> {
  const now = new Date(nowMs)
  const thePlan = and(eq(outbox.tenantId, tenantId), sql`plan_id::text = ${planId}`)
  return db.transaction(async (tx) => {
    const revived = await tx
      .update(outbox)
      .set({ isDead: false, attempts: 0, queuedAt: now })
      .where(and(thePlan, sql`is_dead`))
      .returning()
    const rows = await tx.select().from(outbox).where(thePlan).orderBy(outbox.lane)
    for (const row of rows) {
      const { dialogId, lane } = row
      const share = shareOf(row)
      if (revived.some((other) => other.lane === lane)) {
        await tx
          .insert(lanes)
          .values({ tenantId, dialogId, lane, share, queued: 1, dueAt: now })
          .onConflictDoUpdate({
            target: [lanes.tenantId, lanes.dialogId, lanes.lane],
            set: { queued: sql`${lanes.queued} + 1` },
          })
      }
      await tx
        .update(lanes)
        .set({ dueAt: now, share })
        .where(and(ofDialog(lanes, row), eq(lanes.lane, lane), isNull(lanes.lease)))
    }
    const row = revived[0] ?? rows[0]
    return row ? toDelivery(row) : null
  })
}
