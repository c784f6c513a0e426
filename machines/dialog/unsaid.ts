// How a later proposal takes over from an earlier one that the client never got.
import { clientFacing, closes } from '../action-kinds.js'
import { bytesOf, isPaymentRequest, isSend, tidyActions } from '../action-list.js'
import { type Action, cut, type Goal, type Unanswered } from '../vocabulary.js'
import { type DialogContext, routingOf } from './context.js'
import { type Draft, type Memory, type Money, REMEMBERED_TEXT_LENGTH, type Unsaid } from './memory.js'
import { joinedParts } from './parts.js'
import { type Policy, promptFor } from './policy.js'

const MAX_INHERITED_ACTIONS = 50
/** With the later proposal's own, which all stay. */
const MAX_HELD_BYTES = 1024 * 1024
const MAX_GATHERED_INPUTS = 30

export const FOLLOW_UP = 'timer.follow_up'
export const PAYMENT_REMINDER = 'timer.payment_reminder'

/** Nobody asked for it, so nobody waits for it. */
export function isUnprompted(source: Unanswered | null | undefined): boolean {
  return source?.type === FOLLOW_UP || source?.type === PAYMENT_REMINDER
}

/** "Try again" or a reminder, for a payment that has since been made or called off. */
export function asksForSettled({ paymentEndedSeq }: Memory, { type, seq }: Unanswered): boolean {
  return (type === 'payment.failed' || type === PAYMENT_REMINDER) && seq < paymentEndedSeq
}

/** The pending draft asks for a payment that has been made or called off. */
export function draftIsOutdated(memory: Memory): boolean {
  const { draft } = memory
  return draft !== null && (draft.asksForSettled === true || asksForSettled(memory, draft.source))
}

export function inputsOf({ alsoAnswers = [], source }: Pick<Unsaid, 'alsoAnswers' | 'source'>): Unanswered[] {
  return [...alsoAnswers, source]
}

/** It is a `request_payment` for just this money. */
export function asksFor(action: Action, money: Money | undefined): boolean {
  if (!money || !isPaymentRequest(action)) return false
  const { amount, currency } = action.action_config
  return Number(amount) === Number(money.amount) && String(currency).toUpperCase() === money.currency
}

/** The message being routed is a new version of this one. */
export function isEdited(context: DialogContext, { type, seq }: Unanswered): boolean {
  return type === 'message' && seq === routingOf(context).arrived?.editedSeq
}

/** Those that still want an answer, each once and in order. */
export function stillOpen(context: DialogContext, inputs: Unanswered[]): Unanswered[] {
  const open = inputs.filter((input) => !isEdited(context, input) && !asksForSettled(context.memory, input))
  const kept = open.map((input) => ({ ...input, text: input.text && cut(input.text, REMEMBERED_TEXT_LENGTH) }))
  return [...new Map(kept.map((input) => [input.seq, input])).values()].sort((a, b) => a.seq - b.seq)
}

function latestThatFit(held: Action[], own: Action[]): Action[] {
  let room = own.reduce((left, action) => left - bytesOf(action), MAX_HELD_BYTES)
  const kept: Action[] = []
  for (const action of held.toReversed()) {
    if (bytesOf(action) > room) continue
    room -= bytesOf(action)
    kept.unshift(action)
  }
  return kept
}

/** Only the latest proposal may close the dialog, and one that governance chose takes nothing over. */
export function inherited(context: DialogContext, held: Action[], heldFor: Unanswered, later: Unsaid): Action[] {
  const { actions, replacedBy } = later.proposal
  if (replacedBy) return []
  // "Book Friday" takes the place of "book Monday".
  const corrected = isEdited(context, heldFor) ? actions.filter((item) => !isSend(item)) : []
  const asksAfresh = actions.some(isPaymentRequest)
  const open = held
    .filter((item) => !closes(context.facts.policy, item) && !(asksAfresh && isPaymentRequest(item)))
    .filter((item) => !corrected.some(({ action_type: type }) => type === item.action_type))
    .slice(-MAX_INHERITED_ACTIONS)
  return open.length > 0 ? latestThatFit(open, clientFacing(context.facts.policy, actions)) : open
}

export function withGreeting(policy: Policy, earlier: Goal | null, later: Goal): Goal {
  if (earlier?.type !== 'greeting' || later.type === 'closing') return later
  const prompt = promptFor(policy, later.template_id, later.field_to_ask, 'greeting')
  return { ...later, type: 'greeting', prompt_override: prompt }
}

/** One proposal that answers both. `dropped` are the earlier one's actions that it leaves out. */
export function merged(context: DialogContext, earlier: Unsaid, later: Unsaid): { unsaid: Unsaid; dropped: Action[] } {
  const { goal, actions: held } = earlier.proposal
  const kept = inherited(context, held, earlier.source, later)
  const latest = later.proposal.goal
    ? { ...later.proposal, goal: withGreeting(context.facts.policy, goal, later.proposal.goal) }
    : earlier.proposal
  const inputs = [...(earlier.alsoAnswers ?? []), earlier.source, ...(later.alsoAnswers ?? [])]
  return {
    unsaid: {
      proposal: { ...latest, actions: tidyActions([...kept, ...later.proposal.actions]) },
      source: later.source,
      alsoAnswers: stillOpen(context, inputs).slice(-MAX_GATHERED_INPUTS),
      parts: joinedParts(earlier, later, context.routing?.arrived?.editedSeq),
      required: later.required ?? earlier.required,
      withdrawn: earlier.withdrawn ?? later.withdrawn,
    },
    dropped: held.filter((item) => !kept.includes(item)),
  }
}

/** What a draft may pass on. Its request for payment went with its words, and the client has written since. */
export function heritable({ heldActions }: Draft): Action[] {
  return heldActions.filter((action) => !isPaymentRequest(action))
}

export function unsaidOf(draft: Draft, why: Unsaid['proposal']['why']): Unsaid {
  const { reply, goal, source, alsoAnswers, parts, required, sinceMs, deadlineMs, needsPerson } = draft
  const withdrawn = { sinceMs, deadlineMs, needsPerson }
  return { proposal: { reply, goal, actions: heritable(draft), why }, source, alsoAnswers, parts, required, withdrawn }
}

/** Since when the client has had no answer, for a person who takes over now. */
export function waitingSinceMs({ memory: { draft, burst }, facts }: DialogContext): number {
  if (draft && !isUnprompted(draft.source)) return draft.sinceMs
  return burst?.withdrawn?.sinceMs ?? burst?.sinceMs ?? facts.nowMs
}
