import { and, asc, desc, eq, gt, lt, sql } from 'drizzle-orm'
import type { EscalationEntry } from '../../contract/escalation-entry.js'
import { bytesOf, type Continued, withinOneRead } from '../one-read.js'
import { escalations } from '../schema.js'
import { type Db, query } from '../store.js'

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
): Promise<({ position: number; entry: string } & Continued)[]> {
  const { position, entry } = escalations
  const found = db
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
  const sized = withinOneRead(found.getSQL(), newestFirst ? sql`position desc` : sql`position`, bytesOf('entry'))
  return query(db, sql`select position::float8, entry, "hasNext" from (${sized}) page`)
}

type LoggedSet = Pick<EscalationEntry, 'comparison_set_id' | 'fallback_triggered'>

/** A loop may try 100 fallbacks at most, so no later entry can change what its check decides. */
const COUNTED_SETS = 200

/**
 * Shows `check` the entries of another agent's loop and logs the one it adds. Checks of one loop take turns.
 * Only the entry of the set `setId` is read whole.
 */
export function checkAgainstLog<Result extends { entry: LoggedSet | null }>(
  db: Db,
  { tenantId, loopId, setId }: { tenantId: string; loopId: string; setId: string },
  check: (logged: LoggedSet[]) => { result: Result; isNew: boolean },
): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${tenantId}), hashtext(${loopId}))`)
    const ofLoop = sql`from ${escalations} where tenant_id = ${tenantId} and loop_id = ${loopId} and dialog_id is null`
    const set = sql`entry::json ->> 'comparison_set_id'`
    const rows = await query<{ entry: string }>(
      tx,
      sql`
        (select entry ${ofLoop} and ${set} = ${setId} order by position limit 1)
        union all
        (select json_build_object('comparison_set_id', ${set}, 'fallback_triggered', entry::json -> 'fallback_triggered')::text
          ${ofLoop} and ${set} <> ${setId} order by position limit ${COUNTED_SETS})`,
    )
    const { result, isNew } = check(rows.map(({ entry }) => JSON.parse(entry)))
    if (isNew) await tx.insert(escalations).values({ tenantId, loopId, entry: JSON.stringify(result.entry) })
    return result
  })
}
