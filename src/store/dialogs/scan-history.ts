import { and, eq, gt, gte, sql } from 'drizzle-orm'
import { dialogs, events } from '../schema.js'
import { type Db, fromMs, jsonParam, statement, toMs } from '../store.js'
import type { HistoryRow } from './list-history.js'
import type { StateRow } from './read-states.js'

export interface ActiveDialog extends StateRow {
  version: number
}

export function listActiveDialogs(
  db: Db,
  tenantId: string,
  sinceMs: number,
  afterId: string,
  limit: number,
): Promise<ActiveDialog[]> {
  return db
    .select({ dialogId: dialogs.dialogId, version: dialogs.version, state: dialogs.state })
    .from(dialogs)
    .where(and(eq(dialogs.tenantId, tenantId), gt(dialogs.dialogId, afterId), gte(dialogs.updatedAt, fromMs(sinceMs))))
    .orderBy(dialogs.dialogId)
    .limit(limit)
}

export interface HistoryRange {
  dialogId: string
  firstSeq: number
  lastSeq: number
}

const read = statement<{ tenantId: string; ranges: string }, HistoryRow & { dialogId: string }>(
  'read_ranges',
  sql`
    select i."dialogId", e.* from rows from (
      json_to_recordset(${jsonParam('ranges')}) as ("dialogId" text, "firstSeq" int, "lastSeq" int)
    ) with ordinality as i, lateral (
      select seq, type, ${toMs(sql`at`)} as "atMs", actor, trace_id as "traceId", input, record from ${events}
      where tenant_id = ${sql.placeholder('tenantId')} and dialog_id = i."dialogId" and seq between i."firstSeq" and i."lastSeq"
      order by seq
    ) e order by i.ordinality, e.seq`,
)

export function readHistoryRanges(
  db: Db,
  tenantId: string,
  ranges: HistoryRange[],
): Promise<(HistoryRow & { dialogId: string })[]> {
  return read(db, { tenantId, ranges: JSON.stringify(ranges) })
}
