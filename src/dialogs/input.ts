import type { Receipt } from '../../machines/dialog/context.js'
import { rowOf } from '../../machines/dialog/event-table.js'
import { fieldOf } from '../../machines/dialog/events.js'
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
  /** For an edit, the seq of the message's first version. */
  editOf?: number | undefined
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
  const { once } = rowOf(event.type)
  if (!once) return null
  const key = `${once[0]}:${fieldOf(event, once[1])}`
  // A payment may be refunded in parts. No id holds a line break.
  return event.type === 'payment.refunded'
    ? [key, event.refund_id ?? '', event.refund_id ? '' : event.amount].join('\n')
    : key
}

/** The earlier plan that the chart must be told about. A pending draft it knows itself. */
export function namedPlanIdOf(input: Input): string | null {
  return (input.kind === 'event' && rowOf(input.event.type).readsPlan && fieldOf(input.event, 'plan_id')) || null
}
