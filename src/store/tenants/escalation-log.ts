import { and, asc, desc, eq, gt, isNull, lt, sql } from 'drizzle-orm'
import type { EscalationEntry } from '../../contract/escalation-entry.js'
import { escalations } from '../schema.js'
import type { Db } from '../store.js'

export interface EscalationQuery {
  loopId?: string | undefined
  dialogId?: string | undefined
  afterPosition?: number | undefined
  newestFirst?: boolean
  limit: number
}

export function listEscalations(
  db: Db,
  tenantId: string,
  { loopId, dialogId, afterPosition, newestFirst, limit }: EscalationQuery,
): Promise<{ position: number; entry: string }[]> {
  const { position, entry } = escalations
  return db
    .select({ position, entry })
    .from(escalations)
    .where(
      and(
        eq(escalations.tenantId, tenantId),
        loopId ? eq(escalations.loopId, loopId) : undefined,
        dialogId ? eq(escalations.dialogId, dialogId) : undefined,
        afterPosition === undefined ? undefined : (newestFirst ? lt : gt)(position, afterPosition),
      ),
    )
    .orderBy((newestFirst ? desc : asc)(position))
    .limit(limit)
}

/** Shows `check` the entries of another agent's loop and logs the one it adds. Checks of one loop take turns. */
export function checkAgainstLog<Result extends { entry: EscalationEntry | null }>(
  db: Db,
  tenantId: string,
  loopId: string,
  check: (logged: EscalationEntry[]) => { result: Result; isNew: boolean },
): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${tenantId}), hashtext(${loopId}))`)
    const rows = await tx
      .select({ entry: escalations.entry })
      .from(escalations)
      .where(and(eq(escalations.tenantId, tenantId), eq(escalations.loopId, loopId), isNull(escalations.dialogId)))
      .orderBy(escalations.position)
    const { result, isNew } = check(rows.map(({ entry }) => JSON.parse(entry)))
    if (isNew) await tx.insert(escalations).values({ tenantId, loopId, entry: JSON.stringify(result.entry) })
    return result
  })
}
