import type { TranscriptItem } from '../contract/conversation.js'
import type { Settings } from '../contract/settings.js'
import { maySend, storedPlan } from '../dialogs/may-send.js'
import { readRecord } from '../dialogs/record.js'
import { type DialogKey, readDialogState } from '../dialogs/state.js'
import { itemsOf, spokenPlan } from '../dialogs/transcript.js'
import { charsIn } from '../store/dialogs/list-history.js'
import { listSpoken, readPlanReceipts } from '../store/dialogs/list-spoken.js'
import type { Db } from '../store/store.js'

/** An entry gives up to two items, so a page may end within one. */
export type TranscriptPosition = [seq: number, itemsTaken: number]

export interface TranscriptPage {
  items: TranscriptItem[]
  next: TranscriptPosition | null
}

/** Reads a page's `chars` of stored text. `build` then makes the page, with no more reads. */
export async function readSpoken(
  db: Db,
  key: DialogKey,
  { storedState, settings }: { storedState: string; settings: Settings },
  { from, limit, newestFirst }: { from: TranscriptPosition | undefined; limit: number; newestFirst: boolean },
): Promise<{ chars: number; build(): TranscriptPage }> {
  const rows = await listSpoken(db, key, { fromSeq: from?.[0], limit: limit + 1, newestFirst })
  // A record is parsed again below rather than kept: a page of them may be many times its text.
  const planIds = rows.map((row) => spokenPlan(row, readRecord(row.record))?.plan_id)
  const receipts = await readPlanReceipts(
    db,
    key,
    planIds.filter((planId) => planId !== undefined),
  )
  const build = (): TranscriptPage => {
    // After the reads, so that requests which wait for them hold only its text.
    const state = readDialogState(storedState)
    const items: TranscriptItem[] = []
    for (const [at, row] of rows.entries()) {
      const planId = planIds[at]
      const found = planId === undefined ? { reply: null, delivery: null } : receipts.get(planId)
      if (items.length === limit || !found) return { items, next: [row.seq, 0] }
      const record = readRecord(row.record)
      const plan = spokenPlan(row, record)
      const [receipt, failure] = [found.reply, found.delivery].map((text) => JSON.parse(text ?? 'null'))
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
  return { chars: storedState.length + charsIn(rows), build }
}
