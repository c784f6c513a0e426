import type { Inbox } from '../../contract/answers.js'
import { formatCount } from '../words/format.js'

/** How many dialogs wait, for one kind or for any. Empty when none does. */
export function waitingCount(inbox: Inbox | undefined, kind = 'any'): string {
  if (!inbox) return ''
  const counts = Object.entries(inbox.counts).flatMap(([name, count]) => (kind === 'any' || name === kind ? count : []))
  const total = counts.reduce((sum, count) => sum + count, 0)
  return total === 0 ? '' : formatCount(total) + (counts.includes(inbox.count_limit) ? '+' : '')
}
