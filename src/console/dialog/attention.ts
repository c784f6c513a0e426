// What the operator can be taken to have seen.
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks'
import type { Conversation } from './use-conversation.js'

/** A press that was already on its way must not act on something that has only just appeared. */
const SETTLE_MS = 700

export function usePageVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden)
  useEffect(() => {
    const note = (): void => setVisible(!document.hidden)
    note()
    document.addEventListener('visibilitychange', note)
    return () => document.removeEventListener('visibilitychange', note)
  }, [])
  return isVisible
}

/** Whether `content` has been the same for long enough to be noticed. */
export function useSettled(content: string): boolean {
  const [settled, setSettled] = useState<string | null>(null)
  useLayoutEffect(() => {
    setSettled(null)
    const timer = setTimeout(() => setSettled(content), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [content])
  return settled === content
}

export interface Seen {
  seq: number
  /** How many messages of the client and of colleagues are later. */
  unseenCount: number
}

/** `isWatched`: the end of the conversation is on screen. */
export function useSeen(conversation: Conversation | undefined, operator: string, isWatched: boolean): Seen {
  const [seq, setSeq] = useState(0)
  const items = conversation?.items ?? []
  const byOthers = items.filter(
    ({ from, author }) => from === 'client' || (from !== 'note' && author !== null && author !== operator),
  )
  const shownSeq = Math.max(conversation?.view.version ?? 0, items.at(-1)?.seq ?? 0)
  // Each change is timed by itself, so a busy dialog does not keep the earlier ones unseen.
  const watch = useMemo(() => ({ isOn: isWatched }), [isWatched])
  useLayoutEffect(
    () => () => {
      watch.isOn = false
    },
    [watch],
  )
  useLayoutEffect(() => {
    setTimeout(() => watch.isOn && setSeq(shownSeq), SETTLE_MS)
  }, [shownSeq, watch])
  return { seq, unseenCount: byOthers.filter((item) => item.seq > seq).length }
}
