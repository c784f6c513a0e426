import { and, asc, desc, gt, lt } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { events } from '../schema.js'
import { type Db, toMs } from '../store.js'
import { ofDialog } from './of-dialog.js'

export interface HistoryRow {
  seq: number
  type: string
  atMs: number
  actor: string
  traceId: string
  input: string | null
  record: string
}

const HISTORY_COLUMNS = {
  seq: events.seq,
  type: events.type,
  atMs: toMs(events.at),
  actor: events.actor,
  traceId: events.traceId,
  input: events.input,
  record: events.record,
}

export function listHistory(
  db: Db,
  key: DialogKey,
  { afterSeq, limit, newestFirst }: { afterSeq: number | undefined; limit: number; newestFirst: boolean },
): Promise<HistoryRow[]> {
  return db
    .select(HISTORY_COLUMNS)
    .from(events)
    .where(
      and(ofDialog(events, key), afterSeq === undefined ? undefined : (newestFirst ? lt : gt)(events.seq, afterSeq)),
    )
    .orderBy((newestFirst ? desc : asc)(events.seq))
    .limit(limit)
}
