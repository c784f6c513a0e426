import type { Inbox } from '../../contract/answers.js'
import { formatCapped } from '../words/format.js'

export type Counted = keyof Inbox['needs'] | keyof Inbox['awaiting']

/** How many dialogs have a need or a wait. Empty when none does. */
export function countOf(inbox: Inbox | undefined, kind: Counted): string {
  const count = inbox && { ...inbox.needs, ...inbox.awaiting }[kind]
  return count ? formatCapped(count, inbox.count_limit) : ''
}
