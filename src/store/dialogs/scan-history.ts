import { sql } from 'drizzle-orm'
import { inTurn } from '../in-turn.js'
import { withinOneRead } from '../one-read.js'
import { dialogs, events } from '../schema.js'
import { type Db, fromMs, jsonParam, query, statement } from '../store.js'
import { HISTORY_BYTES, HISTORY_COLUMNS, type HistoryRow } from './list-history.js'
import { someStates } from './read-states.js'

export interface ActiveDialog {
  dialogId: string
  state: string
  version: number
}

const DIALOGS_PER_READ = 200

/** No index knows which are active, so a read is bounded by the dialogs that it looks at, and may find none. */
export async function* scanActiveDialogs(db: Db, tenantId: string, sinceMs: number): AsyncGenerator<ActiveDialog[]> {
  for (let afterId = ''; ; ) {
    const found = sql`
      select dialog_id as "dialogId", version, case when updated_at >= ${fromMs(sinceMs)} then state else '' end as state
      from ${dialogs} where tenant_id = ${tenantId} and dialog_id > ${afterId} order by dialog_id limit ${DIALOGS_PER_READ}`
    const rows = await inTurn(db, () => query<ActiveDialog>(db, someStates(found, sql`"dialogId"`)))
    const last = rows.at(-1)
    if (!last) return
    yield rows.filter(({ state }) => state !== '')
    afterId = last.dialogId
  }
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
    HISTORY_BYTES,
  ),
)

/** The entries in the ranges, in order, in as many reads as their size takes. */
export async function* readHistoryRanges(db: Db, tenantId: string, ranges: HistoryRange[]): AsyncGenerator<RangeRow[]> {
  for (let left = ranges; ; ) {
    const rows = await inTurn(db, () => read(db, { tenantId, ranges: JSON.stringify(left) }))
    yield rows
    const last = rows.at(-1)
    if (!last?.hasNext) return
    left = [{ ...(left[last.n - 1] as HistoryRange), firstSeq: last.seq + 1 }, ...left.slice(last.n)]
  }
}
