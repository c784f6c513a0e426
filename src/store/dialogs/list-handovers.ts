import { sql } from 'drizzle-orm'
import { dialogs, events } from '../schema.js'
import { type Db, fromMs, query, toMs } from '../store.js'
import { textsOf } from './read-states.js'

export interface HandoverRow {
  dialogId: string
  seq: number
  atMs: number
  actor: string
  cause: string
}

interface HandoverQuery {
  sinceMs: number | undefined
  before: [atMs: number, dialogId: string, seq: number] | undefined
  limit: number
}

/** The entries that began an escalation, the newest first. */
export function listHandovers(
  db: Db,
  tenantId: string,
  { sinceMs, before, limit }: HandoverQuery,
): Promise<HandoverRow[]> {
  const recent = sinceMs === undefined ? sql`` : sql`and at >= ${fromMs(sinceMs)}::timestamptz(3)`
  const past = before
    ? sql`and (at, dialog_id, seq) < (${fromMs(before[0])}::timestamptz(3), ${before[1]}, ${before[2]}::int)`
    : sql``
  return query(
    db,
    sql`
      select dialog_id as "dialogId", seq, ${toMs(sql`at`)} as "atMs", actor, escalation_cause as cause from ${events}
      where tenant_id = ${tenantId} and escalation_cause is not null ${recent} ${past}
      order by at desc, dialog_id desc, seq desc limit ${limit}`,
  )
}

export function readContacts(
  db: Db,
  tenantId: string,
  dialogIds: string[],
): Promise<{ dialogId: string; contact: string | null }[]> {
  return query(
    db,
    sql`select dialog_id as "dialogId", contact from ${dialogs} where tenant_id = ${tenantId} and dialog_id = any(${textsOf(dialogIds)})`,
  )
}
