import type { TranscriptItem } from '../contract/conversation.js'
import type { Settings } from '../contract/settings.js'
import type { EntryRecord } from '../dialogs/entry.js'
import { maySend, noticeIn, storedPlan } from '../dialogs/may-send.js'
import { readRecord } from '../dialogs/record.js'
import type { DialogKey, DialogState } from '../dialogs/state.js'
import { itemsOf } from '../dialogs/transcript.js'
import { listSpoken, readReceipts } from '../store/dialogs/list-spoken.js'
import type { Db } from '../store/store.js'

/** An entry gives up to two items, so a page may end within one. */
export type TranscriptPosition = [seq: number, itemsTaken: number]

export interface TranscriptPage {
  items: TranscriptItem[]
  next: TranscriptPosition | null
}

export async function readTranscript(
  db: Db,
  key: DialogKey,
  { state, settings }: { state: DialogState; settings: Settings },
  { from, limit, newestFirst }: { from: TranscriptPosition | undefined; limit: number; newestFirst: boolean },
): Promise<TranscriptPage> {
  const rows = await listSpoken(db, key, { fromSeq: from?.[0], limit: limit + 1, newestFirst })
  const records = rows.map((row) => readRecord(row.record))
  const plans = records.map(({ plan }, at) => (rows[at]?.replied || noticeIn(plan) ? plan : null))
  const keys = plans.flatMap((plan) => (plan ? [`reply:${plan.plan_id}`, `delivery:${plan.plan_id}`] : []))
  const receipts = await readReceipts(db, key, keys)
  const items: TranscriptItem[] = []
  for (const [at, row] of rows.entries()) {
    if (items.length === limit) return { items, next: [row.seq, 0] }
    const plan = plans[at] ?? null
    const [receipt, failure] = ['reply', 'delivery'].map((kind) =>
      JSON.parse(receipts.get(`${kind}:${plan?.plan_id}`) ?? 'null'),
    )
    const record = records[at] as EntryRecord
    const all = itemsOf(row, {
      plan,
      receipt,
      failure,
      isEdit: record.edit_of !== undefined,
      wasReplaced: state.memory.superseded.includes(row.seq),
      maySend:
        plan !== null && row.author !== null && maySend(storedPlan(row.seq, record, row.author), state, settings),
    })
    if (newestFirst) all.reverse()
    for (let taken = row.seq === from?.[0] ? from[1] : 0; taken < all.length; taken++) {
      if (items.length === limit) return { items, next: [row.seq, taken] }
      items.push(all[taken] as TranscriptItem)
    }
  }
  const last = rows.at(-1)
  return { items, next: last?.hasNext ? [last.seq + (newestFirst ? -1 : 1), 0] : null }
}
