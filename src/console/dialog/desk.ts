// What the operator has in front of them in one dialog. The service's changes never touch their words, nor their purpose.
import type { DialogView } from '../../contract/answers.js'
import { parseJson, stringifyJson } from '../../contract/json.js'
import { Cell } from '../lib/cell.js'
import { recall, remember } from '../lib/storage.js'

export type Pending = NonNullable<DialogView['pending']>

/** What the text box is for. Each purpose has its own text, so a note cannot become a reply. */
export type Purpose = 'reply' | 'note' | 'feedback'

export interface Desk extends Record<Purpose, string> {
  purpose: Purpose
  /** The draft on screen. Only this one can be decided, whatever the service has by now. */
  shown: Pending | null
  /** The plan that `reply` is a wording of. */
  editOf: string | null
  /** The plan that `feedback` is about. */
  feedbackOn: string | null
  /** The plan that the operator has sent a decision on. Its end is no news to them. */
  decided: string | null
  /** The draft on screen was decided by someone else, or by its timer. */
  isDraftLost: boolean
  /** The last seq that had been seen when `reply` was begun. */
  begunAt: number
}

const EMPTY_DESK: Desk = {
  purpose: 'reply',
  reply: '',
  note: '',
  feedback: '',
  shown: null,
  editOf: null,
  feedbackOn: null,
  decided: null,
  isDraftLost: false,
  begunAt: 0,
}

export function hasWords(text: string): boolean {
  return text.trim() !== ''
}

export function isReplaced({ shown }: Desk, pending: Pending | null): boolean {
  return shown !== null && pending !== null && shown.plan_id !== pending.plan_id
}

/** A replacement is not taken up here: the operator has to ask for it. Answers with the same desk if nothing changes. */
export function reconcile(desk: Desk, pending: Pending | null): Desk {
  const { shown, decided } = desk
  if (shown?.plan_id === pending?.plan_id) return shown?.draft === pending?.draft ? desk : { ...desk, shown: pending }
  if (!shown || shown.plan_id === decided) return { ...desk, shown: pending }
  return pending ? desk : { ...desk, shown: null, isDraftLost: true }
}

/** What is worth keeping when the operator leaves the dialog: their own words, and the draft that those are about. */
function typedPart(desk: Desk): Desk {
  const { reply, note, feedback, editOf, purpose } = desk
  if (!reply && !note && !feedback) return EMPTY_DESK
  return editOf !== null || purpose === 'feedback' ? desk : { ...desk, shown: null, isDraftLost: false }
}

const desks = new Map<string, Cell<Desk>>()

function recallDesk(name: string): Desk {
  try {
    return { ...EMPTY_DESK, ...(parseJson(recall('sessionStorage', name) ?? '{}') as Partial<Desk>) }
  } catch {
    return EMPTY_DESK
  }
}

/** Whose desk, and in which dialog. `owner` is the key's name. */
export interface Seat {
  owner: string | null
  tenant: string
  dialogId: string
}

export function seatName({ owner, tenant, dialogId }: Seat): string {
  return `desk.${JSON.stringify([owner, tenant, dialogId])}`
}

/** A desk outlives its pane, and a reload. */
export function deskAt(seat: Seat): Cell<Desk> {
  const name = seatName(seat)
  const known = desks.get(name)
  if (known) return known
  const desk = new Cell(recallDesk(name))
  desk.subscribe((value) => {
    const typed = typedPart(value)
    remember('sessionStorage', name, typed === EMPTY_DESK ? null : stringifyJson(typed))
  })
  desks.set(name, desk)
  return desk
}

export function leaveDesk(seat: Seat, isErased: boolean): void {
  const desk = deskAt(seat)
  desk.set(isErased ? EMPTY_DESK : typedPart(desk.value))
  if (desk.value === EMPTY_DESK) desks.delete(seatName(seat))
}
