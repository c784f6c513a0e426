// Each write is one statement: commits wait for a lane's lock, so it must never be held across a round trip.
import { type SQL, sql } from 'drizzle-orm'
import { sameDialog } from '../dialogs/of-dialog.js'
import { events, lanes, outbox } from '../schema.js'
import { type Db, fromMs, query } from '../store.js'
import type { LaneKey } from './claim-lanes.js'
import type { OutboxRow } from './list-deliveries.js'

const IS_DEAD_ROW = sql`${sameDialog('o', 'i')} and o.seq = i.seq and o.lane = i.lane and o.is_dead`

function asRecords(rows: OutboxRow[], shareOf?: (lane: LaneKey) => string): SQL {
  const records = rows.map((row) => {
    const { tenantId, dialogId, seq, lane } = row
    return { tenant_id: tenantId, dialog_id: dialogId, seq, lane, share: shareOf?.(row) }
  })
  return sql`json_to_recordset(${JSON.stringify(records)}::text::json)
    as i(tenant_id text collate "C", dialog_id text collate "C", seq int, lane text collate "C", share text)`
}

/** Queues each dead one again, for another day, and brings each lane's next attempt forward. */
export async function retryDeliveries(
  db: Db,
  rows: OutboxRow[],
  nowMs: number,
  shareOf: (lane: LaneKey) => string,
): Promise<void> {
  const now = fromMs(nowMs)
  const records = asRecords(rows, shareOf)
  await db.execute(sql`
    with revived as (
      update ${outbox} o set is_dead = false, attempts = 0, queued_at = ${now} from ${records}
      where ${IS_DEAD_ROW} returning o.tenant_id, o.dialog_id, o.lane, i.share
    )
    insert into ${lanes} as l (tenant_id, dialog_id, lane, share, queued, due_at)
    select tenant_id, dialog_id, lane, share, count(*), ${now} from revived group by 1, 2, 3, 4 order by 1, 2, 3
    on conflict (tenant_id, dialog_id, lane) do update set queued = l.queued + excluded.queued`)
  await db.execute(sql`
    with held as materialized (
      select i.* from (select distinct tenant_id, dialog_id, lane, share from ${records} order by 1, 2, 3) i,
      lateral (select from ${lanes} l where ${sameDialog('l', 'i')} and l.lane = i.lane and lease is null for update) found
    )
    update ${lanes} l set due_at = ${now}, share = i.share from held i where ${sameDialog('l', 'i')} and l.lane = i.lane`)
}

/** Drops those that are still dead; false if none is. Their replies go on record as never sent. */
export async function discardDeliveries(db: Db, rows: OutboxRow[]): Promise<boolean> {
  const dropped = await query(
    db,
    sql`
      with dropped as (
        delete from ${outbox} o using ${asRecords(rows)} where ${IS_DEAD_ROW} returning i.*
      ), noted as (
        update ${events} e set was_muted = true from dropped i where i.lane = 'main' and ${sameDialog('e', 'i')} and e.seq = i.seq
      )
      select lane from dropped`,
  )
  return dropped.length > 0
}
