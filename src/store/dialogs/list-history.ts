import { type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { bytesOf, type Continued, withinOneRead } from '../one-read.js'
import { events } from '../schema.js'
import { type Db, query, toMs } from '../store.js'
import { ofDialog } from './of-dialog.js'

export interface HistoryRow extends Continued {
  seq: number
  type: string
  atMs: number
  actor: string
  traceId: string
  input: string | null
  record: string
}

export const HISTORY_COLUMNS: SQL = sql`seq, type, ${toMs(sql`at`)} as "atMs", actor, trace_id as "traceId", input, record`

export const HISTORY_BYTES: SQL = bytesOf('input', 'record')

export function charsIn(rows: HistoryRow[]): number {
  return rows.reduce((sum, { input, record }) => sum + (input?.length ?? 0) + record.length, 0)
}

export async function listHistory(
  db: Db,
  key: DialogKey,
  { afterSeq, limit, newestFirst }: { afterSeq: number | undefined; limit: number; newestFirst: boolean },
): Promise<HistoryRow[]> {
  const order = newestFirst ? sql`seq desc` : sql`seq`
  const past = afterSeq === undefined ? sql`` : sql`and seq ${sql.raw(newestFirst ? '<' : '>')} ${afterSeq}`
  const found = sql`select ${HISTORY_COLUMNS} from ${events} where ${ofDialog(events, key)} ${past} order by ${order} limit ${limit + 1}`
  return (await query<HistoryRow>(db, withinOneRead(found, order, HISTORY_BYTES))).slice(0, limit)
}
