import type { Receipt } from '../../machines/dialog/context.js'
import type { Proposal } from '../../machines/vocabulary.js'
import type { WireEvent } from '../contract/events.js'
import type { Message } from '../contract/message.js'

export interface MessageInput {
  kind: 'message'
  message: Message
  /** The JSON text that the history keeps. */
  json: string
  /** Given by the mode router, in place of the planners' own. */
  proposal?: Proposal
}

export interface EventInput {
  kind: 'event'
  event: WireEvent
  json: string
  actor: string
}

/** The dialog's next timer, which the caller has found to be due. */
export interface TimerInput {
  kind: 'timer'
}

export type Input = MessageInput | EventInput | TimerInput

/** The actor of a `delivery.failed` that the service itself raises. */
export const OUTBOX_ACTOR = 'outbox'

export interface StoredReceipt extends Receipt {
  /** A kept confirmation's JSON, for the delivery that its request will cause. */
  event: string | null
}

/** The id under which an event's once-only effect is on record. */
export function receiptKeyOf(input: Input): string | null {
  if (input.kind !== 'event') return null
  const { event } = input
  if ('payment_id' in event) return `payment:${event.payment_id}`
  if ('callback_id' in event) return `callback:${event.callback_id}`
  return event.type === 'delivery.failed' ? `delivery:${event.plan_id}` : null
}

/** The earlier plan that the chart must be told about. A pending draft it knows itself. */
export function namedPlanIdOf(input: Input): string | null {
  if (input.kind !== 'event') return null
  const { event } = input
  return event.type === 'delivery.failed' || event.type === 'agent.handoff' || event.type === 'agent.done'
    ? event.plan_id
    : null
}
