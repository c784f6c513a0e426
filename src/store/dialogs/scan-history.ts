import { and, eq, gt, gte, sql } from 'drizzle-orm'
import { dialogs, events } from '../schema.js'
import { type Db, fromMs, jsonParam, statement } from '../store.js'
import { HISTORY_COLUMNS, type HistoryRow, withinOneRead } from './list-history.js'

export interface ActiveDialog {
  dialogId: string
  state: string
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

type RangeRow = HistoryRow & { dialogId: string; n: number }

const read = statement<{ tenantId: string; ranges: string }, RangeRow>(
  'read_ranges',
  withinOneRead(
    sql`
      select i."dialogId", i.ordinality::int as n, e.* from rows from (
        json_to_recordset(${jsonParam('ranges')}) as ("dialogId" text, "firstSeq" int, "lastSeq" int)
      ) with ordinality as i, lateral (
        select ${HISTORY_COLUMNS} from ${events}
        where tenant_id = ${sql.placeholder('tenantId')} and dialog_id = i."dialogId" and seq between i."firstSeq" and i."lastSeq"
        order by seq
      ) e`,
    sql`n, seq`,
  ),
)

/** The entries in the ranges, in order, in as many reads as their size takes. */
export async function* readHistoryRanges(db: Db, tenantId: string, ranges: HistoryRange[]): AsyncGenerator<RangeRow[]> {
  for (let left = ranges; ; ) {
    const rows = await read(db, { tenantId, ranges: JSON.stringify(left) })
    yield rows
    const last = rows.at(-1)
    if (!last?.hasNext) return
    left = [{ ...(left[last.n - 1] as HistoryRange), firstSeq: last.seq + 1 }, ...left.slice(last.n)]
  }
}
