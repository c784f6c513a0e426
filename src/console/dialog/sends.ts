// Every event that an operator sends, from the press to its outcome. It is kept outside the pane, with its
// Idempotency-Key, so that leaving the dialog or reloading neither loses it nor repeats it.
import type { DialogView, EventAnswer } from '../../contract/answers.js'
import { call, problemOf, tenantPath } from '../api/http.js'
import { Cell } from '../lib/cell.js'
import { randomHex } from '../lib/random.js'
import { recall, remember } from '../lib/storage.js'
import type { ShownError } from '../words/field-errors.js'
import { type Desk, deskAt, hasWords, type Purpose, type Seat, seatName } from './desk.js'

const RETRY_AFTER_MS = [1000, 3000, 10_000]
const DONE_SHOWN_MS = 6000
/** These say nothing about an earlier try whose answer was lost. */
const UNDECIDED_STATUSES = [401, 403, 408, 429]
const ABOUT_PAYMENT = ['operator.mark_paid', 'operator.cancel_wait', 'operator.request_payment']

export interface OperatorEvent {
  type: string
  [field: string]: unknown
}

/** What left the text box, and goes back if the service refuses it. */
interface Words extends Pick<Desk, 'editOf' | 'begunAt'> {
  purpose: Purpose
  text: string
}

export interface Send extends Seat {
  key: string
  client: string
  event: OperatorEvent
  words: Words | null
  /** See `premiseOf`. Null once it has been checked. */
  premise: string | null
  /** `unknown`: there was no answer, so it may or may not have taken effect. */
  state: 'sending' | 'unknown' | 'refused' | 'done'
  tries: number
  refusal?: { code: string; detail: string; errors?: ShownError[] | undefined }
  /** The dialog's version that it made. */
  version?: number
}

function recallSends(): Send[] {
  try {
    return [...JSON.parse(recall('sessionStorage', 'sends') ?? '[]')]
  } catch {
    return []
  }
}

export const sends = new Cell(recallSends())
sends.subscribe((all) => {
  const open = all.filter(({ state }) => state !== 'done')
  remember('sessionStorage', 'sends', open.length > 0 ? JSON.stringify(open) : null)
})

/** The seat whose conversation is in front, and shows its own outcomes. */
export const openSeat = new Cell<string | null>(null)
const underWay = new Set<string>()

export function sendsAt(seat: Seat): Send[] {
  return sends.value.filter((send) => seatName(send) === seatName(seat))
}

export function isUnsettled({ state }: Send): boolean {
  return state === 'sending' || state === 'unknown'
}

// Closing the tab would end them with nobody told.
addEventListener('beforeunload', (event) => sends.value.some(isUnsettled) && event.preventDefault())

function update(key: string, changes: Partial<Send>): void {
  sends.set(sends.value.map((send) => (send.key === key ? { ...send, ...changes } : send)))
}

/** What an event relies on that the service does not check. It is compared with a fresh view before the event goes. */
export function premiseOf(
  { type, text, force, operator_id: operator }: OperatorEvent,
  view: DialogView,
): string | null {
  // An approval with no text releases whatever text the service holds.
  if (type === 'operator.approve' && text === undefined) return JSON.stringify([view.pending?.draft ?? null])
  if (ABOUT_PAYMENT.includes(type)) return JSON.stringify(view.payment)
  return type === 'mode.set' || force ? JSON.stringify(view.assignee ?? operator) : null
}

/** Puts refused words back in their box, after anything that is there. */
export function takeBack(send: Send): void {
  if (!send.words) return
  const { purpose, text, editOf, begunAt } = send.words
  const desk = deskAt(send)
  const typed = desk.value[purpose]
  const about = purpose === 'reply' && !hasWords(typed) && { editOf, begunAt }
  desk.set({ ...desk.value, ...about, purpose, [purpose]: hasWords(typed) ? `${typed}\n\n${text}` : text })
  update(send.key, { words: null })
}

function refuse(send: Send, refusal: NonNullable<Send['refusal']>): void {
  const desk = deskAt(send)
  desk.set({ ...desk.value, decided: null })
  update(send.key, { state: 'refused', refusal })
  // A box that is in use is left alone, and the words wait beside the refusal.
  const { purpose } = desk.value
  if (send.words?.purpose === purpose && desk.value[purpose] === '') takeBack(send)
}

async function attempt(send: Send): Promise<void> {
  const { key, event, premise, tries } = send
  const path = tenantPath(send.tenant, 'dialogs', send.dialogId)
  try {
    if (premise !== null && premiseOf(event, await call<DialogView>(path)) !== premise)
      return refuse(send, { code: 'changed', detail: '' })
    update(key, { premise: null, tries: tries + 1 })
    const headers = { 'idempotency-key': key }
    const { dialog } = await call<EventAnswer>(`${path}/events`, { method: 'POST', body: event, headers })
    update(key, { state: 'done', version: dialog.version })
    setTimeout(() => openSeat.value !== seatName(send) && forget(send), DONE_SHOWN_MS)
  } catch (error) {
    const { status, code, detail } = problemOf(error) ?? { status: 0, code: 'unreachable', detail: '' }
    const wasPosted = sends.value.some((now) => now.key === key && now.tries > 0)
    const isRefusal = status >= 400 && status < 500 && !(tries > 0 && UNDECIDED_STATUSES.includes(status))
    if (isRefusal || !wasPosted) return refuse(send, { code, detail, errors: problemOf(error)?.errors })
    update(key, { state: 'unknown' })
    const afterMs = RETRY_AFTER_MS[tries]
    if (afterMs !== undefined) setTimeout(() => retry(send), afterMs)
  }
}

/** A dialog's events go one at a time, so a client gets replies in the order they were written. */
function advance(seat: Seat): void {
  const next = sendsAt(seat).find(isUnsettled)
  if (next?.state !== 'sending' || underWay.has(next.key)) return
  underWay.add(next.key)
  void attempt(next).finally(() => {
    underWay.delete(next.key)
    advance(seat)
  })
}

export function retry(send: Send): void {
  if (sends.value.some(({ key, state }) => key === send.key && state === 'unknown'))
    update(send.key, { state: 'sending' })
  advance(send)
}

/** It may have taken effect, so its words are kept, but do not return to the box by themselves. */
export function giveUp(send: Send): void {
  update(send.key, { state: 'refused', refusal: { code: 'given_up', detail: '' } })
  advance(send)
}

export function forget(send: Send): void {
  sends.set(sends.value.filter(({ key }) => key !== send.key))
  advance(send)
}

/** After a reload, or a new sign-in. */
export function resume(owner: string | null): void {
  for (const send of sends.value) if (send.owner === owner) retry(send)
}

export function enqueue(send: Omit<Send, 'key' | 'state' | 'tries'>): void {
  const here = sendsAt(send)
  // Only the last counts as a double press: a mode may be chosen again after another.
  if (!send.words && JSON.stringify(here.findLast(isUnsettled)?.event) === JSON.stringify(send.event)) return
  const outdated = here.filter(({ state, words }) => state === 'refused' && !words)
  const kept = sends.value.filter((earlier) => !outdated.includes(earlier))
  sends.set([...kept, { ...send, key: randomHex(), state: 'sending', tries: 0 }])
  advance(send)
}
