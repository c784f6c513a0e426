// Every event that can be posted. Its type, its schema, who may send it and what is read for it all come from its row.
import type { ExternalWait, Mode, PaymentRequest } from '../vocabulary.js'

/** What a field holds once it is read. `src/contract/events.ts` has the schema of each kind. */
export interface FieldKinds {
  id: string
  /** A messenger's own. One that is no text is ignored, since refusing a report would let the bot talk over staff. */
  externalId: string | undefined
  text: string
  /** A text that is not blank. */
  words: string
  /** Words, up to a stated length. */
  prose: string
  boolean: boolean
  seq: number
  wait: ExternalWait
  amount: string
  /** It is turned into the event's `amount`, so the chart never sees it. */
  minorUnits: bigint
  currency: string
  /** What a payment is for, as the client reads it. */
  description: string
  payment: PaymentRequest
  mode: Mode | null
  afterRejection: 'drop' | 'takeover' | 'redraft'
  operatorId: string
  anything: unknown
}

export interface EventRow {
  /** The role that may post it, beside admins. */
  from: 'operator' | 'pipeline'
  /** A `?` marks an optional field. */
  fields: Record<string, keyof FieldKinds | `${keyof FieldKinds}?`>
  /** Without this, it is a 404 for a dialog that does not exist. */
  createsDialog?: true
  /** It takes effect once for each value of this field, which is kept on record under this kind. */
  once?: readonly [kind: string, field: string]
  /** The chart is told about the earlier plan that `plan_id` names. A pending draft it knows itself. */
  readsPlan?: true
}

const BY = { operator_id: 'operatorId', force: 'boolean?' } as const
/** The last entry that the operator had on their screen. */
const BY_WHO_SAW = { seen_seq: 'seq?', ...BY } as const
const REPLY = { from: 'pipeline', once: ['reply', 'plan_id'], readsPlan: true } as const
const MONEY = { amount: 'amount?', amount_minor: 'minorUnits?', currency: 'currency?' } as const
const PAYMENT = { from: 'pipeline', createsDialog: true, once: ['payment', 'payment_id'] } as const
const CALLBACK = { from: 'pipeline', createsDialog: true, once: ['callback', 'callback_id'] } as const

export const EVENTS = {
  'draft.ready': { from: 'pipeline', fields: { plan_id: 'id', text: 'words' } },
  'reply.ready': { ...REPLY, fields: { plan_id: 'id', text: 'prose?', payment: 'payment?' } },
  'reply.sent': { ...REPLY, fields: { plan_id: 'id', text: 'prose?', external_id: 'externalId?' } },
  'reply.unconfirmed': { ...REPLY, fields: { plan_id: 'id' } },
  'operator.approve': { from: 'operator', fields: { plan_id: 'id', text: 'text?', ...BY_WHO_SAW } },
  'operator.reject': { from: 'operator', fields: { plan_id: 'id', reason: 'text?', then: 'afterRejection', ...BY } },
  'operator.reply': {
    from: 'operator',
    fields: { text: 'text?', already_sent: 'boolean?', media: 'anything?', external_id: 'externalId?', ...BY_WHO_SAW },
  },
  'operator.takeover': { from: 'operator', fields: BY, createsDialog: true },
  'operator.release': { from: 'operator', fields: { answer: 'boolean?', ...BY_WHO_SAW } },
  'operator.close': { from: 'operator', fields: { reason: 'text?', ...BY_WHO_SAW } },
  'operator.dismiss': { from: 'operator', fields: BY_WHO_SAW },
  'operator.note': { from: 'operator', fields: { text: 'prose', ...BY } },
  'operator.request_payment': {
    from: 'operator',
    fields: { ...MONEY, currency: 'currency', description: 'description', ...BY },
  },
  'operator.mark_paid': { from: 'operator', fields: { note: 'prose?', ...BY } },
  'operator.cancel_wait': { from: 'operator', fields: { wait: 'wait', ...BY } },
  'mode.set': { from: 'operator', fields: { mode: 'mode', ...BY }, createsDialog: true },
  'vip.set': { from: 'operator', fields: { is_vip: 'boolean', ...BY }, createsDialog: true },
  'escalation.requested': { from: 'pipeline', fields: { reason: 'words' } },
  'delivery.failed': {
    from: 'pipeline',
    fields: { plan_id: 'id', reason: 'text?' },
    once: ['delivery', 'plan_id'],
    readsPlan: true,
  },
  'payment.requested': { ...PAYMENT, fields: { payment_id: 'id', ...MONEY } },
  'payment.confirmed': { ...PAYMENT, fields: { payment_id: 'id', ...MONEY } },
  'payment.failed': { ...PAYMENT, fields: { payment_id: 'id', reason: 'text?' } },
  'payment.cancelled': { ...PAYMENT, fields: { payment_id: 'id' } },
  'payment.refunded': {
    ...PAYMENT,
    fields: { payment_id: 'id', ...MONEY, refund_id: 'id?' },
    once: ['refund', 'payment_id'],
  },
  'callback.requested': { ...CALLBACK, fields: { callback_id: 'id' } },
  'callback.received': { ...CALLBACK, fields: { callback_id: 'id', data: 'anything?' } },
  'agent.handoff': { from: 'pipeline', fields: { plan_id: 'id', to: 'words' }, readsPlan: true },
  'agent.done': { from: 'pipeline', fields: { plan_id: 'id' }, readsPlan: true },
} as const satisfies Record<string, EventRow>

export type EventType = keyof typeof EVENTS

type ValuesOf<Fields> = {
  -readonly [Name in keyof Fields as Fields[Name] extends keyof FieldKinds ? Name : never]: FieldKinds[Fields[Name] &
    keyof FieldKinds]
} & {
  -readonly [Name in keyof Fields as Fields[Name] extends keyof FieldKinds
    ? never
    : Name]?: Fields[Name] extends `${infer Kind extends keyof FieldKinds}?` ? FieldKinds[Kind] | undefined : never
}

/** What the service adds to events of its own. No caller can. */
interface InnerFields {
  /** The outbox has given up on the plan. */
  'delivery.failed': { dead?: boolean }
  /** The outbox has delivered the plan muted. */
  'reply.ready': { muted?: boolean }
  /** Where the client pays a payment that the service made. */
  'payment.requested': { link?: string }
  /** The provider ended it, so nobody at the shop knows yet. */
  'payment.cancelled': { notifies?: boolean }
}

type Inner<Type> = Type extends keyof InnerFields ? InnerFields[Type] : unknown

/** An event that has been read. */
export type PostedEvent = {
  [Type in EventType]: { type: Type } & ValuesOf<Omit<(typeof EVENTS)[Type]['fields'], 'amount_minor'>> & Inner<Type>
}[EventType]

export function rowOf(type: EventType): EventRow {
  return EVENTS[type]
}
