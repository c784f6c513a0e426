import type { Inbox } from '../../contract/answers.js'
import { formatCount } from '../words/format.js'

export type Counted = keyof Inbox['needs'] | keyof Inbox['awaiting']

/** How many dialogs have a need or a wait. Empty when none does. */
export function countOf(inbox: Inbox | undefined, kind: Counted): string {
  const count = inbox && { ...inbox.needs, ...inbox.awaiting }[kind]
  return count ? formatCount(count) + (count >= inbox.count_limit ? '+' : '') : ''
}
