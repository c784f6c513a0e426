import { and, eq, gt, isNotNull, isNull, type SQL, sql } from 'drizzle-orm'
import { dialogs } from '../schema.js'
import { type Db, fromMs, toMs } from '../store.js'
import type { StateRow } from './read-states.js'

export interface DialogFilter {
  /** Each must hold. */
  waitingFor: string[]
  onlyWaiting: boolean
  mode?: string | undefined
  status?: string | undefined
  assignee?: string | undefined
}

export interface ListedDialog extends StateRow {
  sinceMs: number | null
}

/** Longest waiting first, then those that wait for nothing, by id. Each part is one walk along an index. */
export async function listDialogs(
  db: Db,
  tenantId: string,
  { waitingFor, onlyWaiting, mode, status, assignee }: DialogFilter,
  after: [sinceMs: number | null, dialogId: string] | undefined,
  limit: number,
): Promise<ListedDialog[]> {
  const { waitingSince, dialogId } = dialogs
  const part = (where: (SQL | undefined)[], order: SQL, count: number): Promise<ListedDialog[]> =>
    db
      .select({ dialogId, state: dialogs.state, sinceMs: toMs(waitingSince) })
      .from(dialogs)
      .where(
        and(
          eq(dialogs.tenantId, tenantId),
          ...waitingFor.map((kind) => eq(dialogs.waitingFor, kind)),
          mode ? eq(dialogs.operatorMode, mode) : undefined,
          status ? eq(dialogs.status, status) : undefined,
          assignee ? eq(dialogs.assignee, assignee) : undefined,
          ...where,
        ),
      )
      .orderBy(order)
      .limit(count)

  const isPastWaiting = after?.[0] === null
  const later =
    after?.[0] != null
      ? sql`(${waitingSince}, ${dialogId}) > (${fromMs(after[0])}::timestamptz(3), ${after[1]})`
      : undefined
  const waiting = isPastWaiting
    ? []
    : await part([isNotNull(waitingSince), later], sql`${waitingSince}, ${dialogId}`, limit)
  if (waiting.length === limit || onlyWaiting || waitingFor.length > 0 || assignee) return waiting
  const rest = [isNull(waitingSince), isPastWaiting ? gt(dialogId, after[1]) : undefined]
  return [...waiting, ...(await part(rest, sql`${dialogId}`, limit - waiting.length))]
}
