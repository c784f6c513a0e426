// Which plans are no longer wanted. Each test compares a plan's seq with marks that only rise, so it holds for good.
import { isNamedForPayment, markOf } from '../../action-list.js'
import type { Action, Unanswered } from '../../vocabulary.js'
import type { Memory } from '../memory.js'
import { asksFor, asksForSettled, FOLLOW_UP, isUnprompted, PAYMENT_REMINDER } from '../unsaid.js'

const MAX_REMEMBERED = 32

export function superseding({ superseded }: Memory, seq: number): Pick<Memory, 'superseded'> {
  return { superseded: [...superseded, seq].sort((a, b) => a - b).slice(-MAX_REMEMBERED) }
}

/** Another reply or a draft took its place. Once the list is full, so has one of every older reply. */
export function wasReplaced({ superseded }: Memory, seq: number): boolean {
  return superseded.includes(seq) || (superseded.length === MAX_REMEMBERED && seq < (superseded[0] as number))
}

/** For a reply in the bot's own words, and the input that it answers. */
export function isReplySuperseded(memory: Memory, seq: number, source: Unanswered | undefined): boolean {
  if (wasReplaced(memory, seq)) return true
  if (isUnprompted(source) && seq < memory.nudgesEndedSeq) return true
  if (source?.type === FOLLOW_UP) return Math.max(memory.followUpsEndedSeq, memory.message?.seq ?? 0) > seq
  if (source?.type === PAYMENT_REMINDER) return memory.payment === null || (memory.payment.fromSeq ?? 0) > source.seq
  return source !== undefined && asksForSettled(memory, source)
}

/** For a plan with a call to action: it answers a message that asked for a payment which has been settled since. */
export function callsForSettled({ settledAsks }: Memory, seq: number, inputs: Unanswered[]): boolean {
  return settledAsks.some(({ toSeq, calls }) => seq < toSeq && inputs.some((input) => calls?.includes(input.seq)))
}

export function isNoticeSuperseded({ noticesEndedSeq, operatorReplied }: Memory, seq: number): boolean {
  return Math.max(noticesEndedSeq, operatorReplied?.seq ?? 0) > seq
}

/** A link is good for as long as its own payment is awaited. */
export function isLinkSuperseded({ payment }: Memory, seq: number): boolean {
  return payment?.linkSeq !== seq
}

/** A plan's actions, less those that ask for a payment that has since been made or called off. */
export function withoutSettledAsks<Kind extends Action>({ settledAsks }: Memory, seq: number, actions: Kind[]): Kind[] {
  const settled = settledAsks.filter(({ fromSeq, toSeq }) => fromSeq <= seq && seq < toSeq)
  const dropsNamed = settledAsks.some(({ namedToSeq = 0 }) => seq < namedToSeq)
  if (settled.length === 0 && !dropsNamed) return actions
  return actions.filter(
    (action) =>
      !(dropsNamed && isNamedForPayment(action)) &&
      !settled.some(({ asks, paid }) => asks.includes(markOf(action)) || asksFor(action, paid)),
  )
}
