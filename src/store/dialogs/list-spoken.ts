import { sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import type { SpokenEntry } from '../../dialogs/transcript.js'
import { events, outbox, receipts } from '../schema.js'
import { type Db, query } from '../store.js'
import { HISTORY_COLUMNS, type HistoryRow, withinOneRead } from './list-history.js'
import { ofDialog } from './of-dialog.js'
import { textsOf } from './read-states.js'

export type SpokenRow = SpokenEntry & HistoryRow

/** The entries in which somebody said something, from `fromSeq` on, with what the outbox knows of each. */
export function listSpoken(
  db: Db,
  key: DialogKey,
  { fromSeq, limit, newestFirst }: { fromSeq: number | undefined; limit: number; newestFirst: boolean },
): Promise<SpokenRow[]> {
  const order = newestFirst ? sql`seq desc` : sql`seq`
  const from = fromSeq === undefined ? sql`` : sql`and seq ${sql.raw(newestFirst ? '<=' : '>=')} ${fromSeq}::bigint`
  const found = sql`
    select ${HISTORY_COLUMNS}, author, replied, was_dead as "wasDead", was_muted is true as "wasMuted",
      o.attempts, o.is_dead as "isDead"
    from ${events} left join lateral (
      select attempts, is_dead from ${outbox} where ${ofDialog(outbox, key)} and ${outbox.seq} = ${events.seq} and lane = 'main' limit 1
    ) o on true
    where ${ofDialog(events, key)} ${from} and (replied or type in ('message', 'operator.note', 'timer.handover_notice', 'timer.away_notice'))
    order by ${order} limit ${limit}`
  return query(db, withinOneRead(found, order))
}

export async function readReceipts(db: Db, key: DialogKey, keys: string[]): Promise<Map<string, string>> {
  const rows = await query<{ key: string; receipt: string }>(
    db,
    sql`select key, receipt from ${receipts} where ${ofDialog(receipts, key)} and key = any(${textsOf(keys)})`,
  )
  return new Map(rows.map((row) => [row.key, row.receipt]))
}
