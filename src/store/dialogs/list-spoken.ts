import { type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import type { SpokenEntry } from '../../dialogs/transcript.js'
import { bytesOf, withinOneRead } from '../one-read.js'
import { events, outbox, receipts } from '../schema.js'
import { type Db, query } from '../store.js'
import { HISTORY_BYTES, HISTORY_COLUMNS, type HistoryRow } from './list-history.js'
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
  return query(db, withinOneRead(found, order, HISTORY_BYTES))
}

export async function readReceipt(db: Db, key: DialogKey, receiptKey: string): Promise<string | undefined> {
  const [row] = await query<{ receipt: string }>(
    db,
    sql`select receipt from ${receipts} where ${ofDialog(receipts, key)} and key = ${receiptKey}`,
  )
  return row?.receipt
}

type PlanReceipts = Record<'reply' | 'delivery', string | null>

/** Those of each plan in turn, as far as one read goes. A plan that it did not reach has no entry. */
export async function readPlanReceipts(db: Db, key: DialogKey, planIds: string[]): Promise<Map<string, PlanReceipts>> {
  const receipt = (kind: string): SQL =>
    sql`(select receipt from ${receipts} where ${ofDialog(receipts, key)} and key = ${kind} || i.id)`
  const found = sql`
    select i.id, i.n, ${receipt('reply:')} as reply, ${receipt('delivery:')} as delivery
    from unnest(${textsOf(planIds)}) with ordinality as i(id, n) offset 0`
  const rows = await query<PlanReceipts & { id: string }>(
    db,
    withinOneRead(found, sql`n`, bytesOf('reply', 'delivery')),
  )
  return new Map(rows.map((row) => [row.id, row]))
}
