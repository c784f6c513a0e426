import { useRef } from 'preact/hooks'
import type { DialogView, HistoryEntry, Page } from '../../contract/answers.js'
import type { TranscriptItem } from '../../contract/conversation.js'
import { call } from '../api/http.js'
import { useLiveReload } from '../api/live.js'
import { type Loaded, useLoad } from '../lib/use-load.js'

const PAGE = 50
/** Enough for what a dialog usually gains between two reads. */
const NEWS_PAGE = 10

/** Both lists are oldest first, and hold at least all that led to the view. */
export interface Conversation {
  view: DialogView
  items: TranscriptItem[]
  entries: HistoryEntry[]
  /** The seq at which both begin, or 0 when nothing is earlier. */
  fromSeq: number
}

/** Reads pages from the newest on, until one has an item from before `seq`. */
async function readBackTo<Item extends { seq: number }>(path: string, seq: number, limit: number): Promise<Page<Item>> {
  const items: Item[] = []
  let cursor: string | null = null
  do {
    const query = new URLSearchParams({ order: 'newest', limit: String(limit), ...(cursor !== null && { cursor }) })
    const page: Page<Item> = await call(`${path}?${query}`)
    items.push(...page.items)
    cursor = page.next_cursor
  } while (cursor !== null && (items.at(-1)?.seq ?? seq) >= seq)
  return { items: items.reverse(), next_cursor: cursor }
}

/** A reply's status changes, so the transcript is read afresh. The history only grows. */
async function read(path: string, last: Conversation | null, wantsEarlier: boolean): Promise<Conversation> {
  const view = await call<DialogView>(path)
  // A version that went back is of a dialog that was erased and begun again.
  const known = last && last.view.version <= view.version ? last : null
  const keepsStart = known !== null && !wantsEarlier
  const backTo = known ? known.fromSeq - (wantsEarlier ? PAGE : 0) : Number.POSITIVE_INFINITY
  const { items, next_cursor: more } = await readBackTo<TranscriptItem>(`${path}/transcript`, backTo, PAGE)
  // A page may end within a seq, so its oldest one is left for later.
  const fromSeq = keepsStart ? known.fromSeq : more === null ? 0 : Math.min((items[0]?.seq ?? 0) + 1, view.version)
  const kept = keepsStart ? known.entries : []
  const newsFrom = Math.max(fromSeq, (kept.at(-1)?.seq ?? 0) + 1)
  const news =
    newsFrom > Math.max(view.version, items.at(-1)?.seq ?? 0)
      ? []
      : (await readBackTo<HistoryEntry>(`${path}/events`, newsFrom, keepsStart ? NEWS_PAGE : 2 * PAGE)).items
  return {
    view,
    items: items.filter(({ seq }) => seq >= fromSeq),
    entries: [...kept, ...news.filter(({ seq }) => seq >= newsFrom)],
    fromSeq,
  }
}

/** Where it begins stays put as it grows, so that nothing slips from under a reader. */
export function useConversation(path: string, dialogId: string): Loaded<Conversation> & { showEarlier(): void } {
  const last = useRef<Conversation | null>(null)
  const wantsEarlier = useRef(false)
  const loaded = useLoad(async () => {
    const isWanted = wantsEarlier.current
    last.current = await read(path, last.current, isWanted)
    if (isWanted) wantsEarlier.current = false
    return last.current
  }, [])
  useLiveReload(loaded.reload, dialogId)
  function showEarlier(): void {
    wantsEarlier.current = true
    void loaded.reload()
  }
  return { ...loaded, showEarlier }
}
