// The schemas and rules of posted events, made from the chart's table of them.
import { z } from 'zod'
import { EVENTS, type EventType, type FieldKinds, type PostedEvent, rowOf } from '../../machines/dialog/event-table.js'
import { isReport } from '../../machines/dialog/events.js'
import { EXTERNAL_WAITS, MODES } from '../../machines/vocabulary.js'
import { amount, minorUnits, settleAmount, type WrittenMoney } from './amount.js'
import { stringifyJson } from './json.js'
import { boolean, fromJsonString, id, isBlank, number, oneOf, optional, prose, text, withDefault } from './lenient.js'
import { description, paymentRequestSchema, unpayable } from './payment-request.js'
import { invalidInput, validate } from './problem.js'

export type WireEvent = PostedEvent & { trace_id?: string | undefined }

/** An amount is settled once its currency has been read. */
type ReadKinds = Omit<FieldKinds, 'amount'> & Pick<Required<WrittenMoney>, 'amount'>

const KINDS: { [Kind in keyof FieldKinds]: z.ZodType<ReadKinds[Kind]> } = {
  id,
  externalId: text.optional().catch(undefined),
  text,
  words: text.refine((value) => value.trim() !== '', 'must not be empty'),
  prose,
  boolean,
  seq: number({ integer: true, min: 0 }),
  wait: oneOf(EXTERNAL_WAITS),
  amount,
  minorUnits: minorUnits.meta({ type: ['integer', 'string'], description: 'With a currency: 4500 EUR is 45.00' }),
  currency: id.transform((code) => code.trim().toUpperCase()),
  description,
  payment: z.preprocess(fromJsonString, paymentRequestSchema),
  mode: z.preprocess((value) => (value !== undefined && isBlank(value) ? null : value), oneOf(MODES).nullable()),
  afterRejection: withDefault(oneOf(['drop', 'takeover', 'redraft']), 'drop'),
  operatorId: withDefault(id, 'local'),
  anything: z.unknown(),
}

function fieldSchema(written: string): z.ZodType {
  const schema = KINDS[written.replace('?', '') as keyof FieldKinds]
  return written.endsWith('?') ? optional(schema) : schema
}

/** A check, since a transform would take the `shape` from the exported schema's options. */
function settleMoney({ value: event, issues }: z.core.ParsePayload<Record<string, unknown>>): void {
  if (issues.length > 0) return
  const settled = settleAmount(event)
  delete event.amount_minor
  if (typeof settled === 'string') event.amount = settled
  else if (settled) issues.push({ code: 'custom', input: event, path: [settled.path], message: settled.message })
}

function checkPayable({ value: event, issues }: z.core.ParsePayload<Record<string, unknown>>): void {
  const fault = issues.length === 0 && unpayable(event.amount as string | undefined, event.currency as string)
  if (fault) issues.push({ code: 'custom', input: event, path: [fault.path], message: fault.message })
}

function schemaOf(type: EventType): z.ZodObject {
  const fields = Object.entries(rowOf(type).fields).map(([name, kind]) => [name, fieldSchema(kind)])
  const schema = z.object({ type: z.literal(type), trace_id: optional(id), ...Object.fromEntries(fields) })
  if (type === 'operator.request_payment')
    return schema.check(settleMoney, checkPayable).meta({ description: 'Needs amount or amount_minor.' })
  if ('amount' in schema.shape) return schema.check(settleMoney)
  if (type !== 'operator.reply') return schema
  return schema
    .refine((reply) => reply.text !== undefined || reply.already_sent, {
      path: ['text'],
      message: 'must not be empty',
    })
    .meta({ description: 'Needs text, unless already_sent. Then media may say what was sent.' })
}

type EventSchema = z.ZodType<WireEvent, { type: EventType; [field: string]: unknown }> &
  Pick<z.ZodDiscriminatedUnion<z.ZodObject[], 'type'>, 'def' | 'options'>

const EVENT_TYPES = Object.keys(EVENTS) as EventType[]

export const eventSchema = z.discriminatedUnion(
  'type',
  EVENT_TYPES.map(schemaOf) as [z.ZodObject],
) as unknown as EventSchema

export function readEvent(value: Record<string, unknown>): WireEvent {
  const type = typeof value.type === 'string' ? value.type.trim().toLowerCase() : ''
  if (!Object.hasOwn(EVENTS, type))
    throw invalidInput([{ path: 'type', message: `must be one of ${EVENT_TYPES.join(', ')}` }])
  return validate(eventSchema, { ...value, type })
}

/** As it was sent, but with the operator who really acted, and the amount that its minor units came to. */
export function recordedEvent(sent: Record<string, unknown>, event: WireEvent): string {
  const operator = 'operator_id' in event ? event.operator_id : undefined
  const amount = 'amount' in event && isBlank(sent.amount) ? event.amount : undefined
  return stringifyJson({
    ...sent,
    type: event.type,
    ...(operator && { operator_id: operator }),
    ...(amount && { amount }),
  })
}

/** Who may post it, beside admins. */
export function rolesFor(event: WireEvent): ('operator' | 'pipeline')[] {
  return isReport(event) ? ['operator', 'pipeline'] : [rowOf(event.type).from]
}

export function createsDialog(event: WireEvent): boolean {
  // Staff may write first, and the bot must not then answer over them.
  return isReport(event) || rowOf(event.type).createsDialog === true
}
