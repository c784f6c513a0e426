import { type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { events } from '../schema.js'
import { type Db, query, toMs } from '../store.js'
import { ofDialog } from './of-dialog.js'

/** A message may be 1 MiB, so a count of rows alone does not bound a read. */
const MAX_READ_BYTES = 4 * 1024 * 1024

export interface HistoryRow {
  seq: number
  type: string
  atMs: number
  actor: string
  traceId: string
  input: string | null
  record: string
  /** Whether the read found a row after this one, returned or not. */
  hasNext: boolean
}

export const HISTORY_COLUMNS: SQL = sql`seq, type, ${toMs(sql`at`)} as "atMs", actor, trace_id as "traceId", input, record`

/** The first of `rows` that fit in one read, and at least one. The size of a stored text is known without fetching it. */
export function withinOneRead(rows: SQL, order: SQL): SQL {
  const bytes = sql`coalesce(octet_length(input), 0) + octet_length(record)`
  return sql`
    select * from (
      select *, (sum(${bytes}) over w - (${bytes}))::float8 as bytes_before, lead(true, 1, false) over w as "hasNext"
      from (${rows}) found window w as (order by ${order})
    ) sized where bytes_before < ${sql.raw(String(MAX_READ_BYTES))} order by ${order}`
}

export async function listHistory(
  db: Db,
  key: DialogKey,
  { afterSeq, limit, newestFirst }: { afterSeq: number | undefined; limit: number; newestFirst: boolean },
): Promise<HistoryRow[]> {
  const order = newestFirst ? sql`seq desc` : sql`seq`
  const past = afterSeq === undefined ? sql`` : sql`and seq ${sql.raw(newestFirst ? '<' : '>')} ${afterSeq}`
  const found = sql`select ${HISTORY_COLUMNS} from ${events} where ${ofDialog(events, key)} ${past} order by ${order} limit ${limit + 1}`
  return (await query<HistoryRow>(db, withinOneRead(found, order))).slice(0, limit)
}
