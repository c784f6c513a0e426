import { and, eq, sql } from 'drizzle-orm'
import { sameDialog } from '../dialogs/of-dialog.js'
import { lanes, outbox } from '../schema.js'
import type { Db } from '../store.js'

export type OutboxRow = typeof outbox.$inferSelect
export type OutboxPosition = [dialogId: string, seq: number, lane?: string | undefined]

const BY_STATUS = {
  pending: sql`not is_dead`,
  dead: sql`is_dead`,
  stuck: sql`(is_dead or exists (
    select from ${lanes} l where ${sameDialog('l', 'outbox')} and l.lane = outbox.lane and l.failing_since is not null offset 0))`,
}

export interface DeliveryFilter {
  status?: keyof typeof BY_STATUS | undefined
  dialogId?: string | undefined
  after?: OutboxPosition | undefined
  limit: number
}

export function positionOf({ dialogId, seq, lane }: OutboxRow): OutboxPosition {
  return [dialogId, seq, lane]
}

export function listDeliveries(
  db: Db,
  tenantId: string,
  { status, dialogId, after, limit }: DeliveryFilter,
): Promise<OutboxRow[]> {
  return db
    .select()
    .from(outbox)
    .where(
      and(
        eq(outbox.tenantId, tenantId),
        status && BY_STATUS[status],
        dialogId === undefined ? undefined : eq(outbox.dialogId, dialogId),
        after && sql`(dialog_id, seq, lane) > (${after[0]}, ${after[1]}, ${after[2] ?? 'main'})`,
      ),
    )
    .orderBy(outbox.dialogId, outbox.seq, outbox.lane)
    .limit(limit)
}

/** One for each lane that has yet to deliver the plan. */
export function findDeliveries(db: Db, tenantId: string, planId: string): Promise<OutboxRow[]> {
  return db
    .select()
    .from(outbox)
    .where(and(eq(outbox.tenantId, tenantId), sql`plan_id::text = ${planId}`))
    .orderBy(outbox.lane)
}
