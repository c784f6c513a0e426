// What the operator has in front of them in one dialog, and how it follows the service's pending draft.
import type { DialogView } from '../../contract/answers.js'

export type Pending = NonNullable<DialogView['pending']>

export interface Desk {
  /** The draft on screen. Only this one can be approved, whatever the service has by now. */
  shown: Pending | null
  /** The operator's version of its text. */
  edit: string | null
  feedback: string
  reply: string
  /** The draft on screen was decided by someone else, or by its timer. The notice outlasts the arrival of the next. */
  lost: 'draft' | 'draft_and_edit' | null
}

export const EMPTY_DESK: Desk = { shown: null, edit: null, feedback: '', reply: '', lost: null }

export function isReplaced({ shown }: Desk, pending: Pending | null): boolean {
  return shown !== null && pending !== null && shown.plan_id !== pending.plan_id
}

export function hasEdit({ shown, edit }: Desk): boolean {
  return edit !== null && edit.trim() !== '' && edit !== shown?.draft
}

/** A replacement is never taken up here: the operator has to ask for it. Answers with the same desk if nothing changes. */
export function reconcile(desk: Desk, pending: Pending | null): Desk {
  const { shown, edit, reply } = desk
  if (!shown) return pending ? { ...desk, shown: pending, edit: null } : desk
  if (pending) return !isReplaced(desk, pending) && pending.draft !== shown.draft ? { ...desk, shown: pending } : desk
  if (!hasEdit(desk)) return { ...desk, shown: null, edit: null, lost: 'draft' }
  return { ...desk, shown: null, edit: null, reply: [reply, edit].filter(Boolean).join('\n\n'), lost: 'draft_and_edit' }
}

/** What is worth keeping when the operator leaves the dialog: their own words, and the draft that they edited. */
export function typedPart(desk: Desk): Desk | null {
  if (hasEdit(desk)) return desk
  return desk.reply || desk.feedback ? { ...EMPTY_DESK, reply: desk.reply, feedback: desk.feedback } : null
}
