import { z } from 'zod'
import { isReport, type PostedEvent } from '../../machines/dialog/events.js'
import { MODES } from '../../machines/vocabulary.js'
import { boolean, id, isBlank, oneOf, optional, text, withDefault } from './lenient.js'
import { invalidInput, validate } from './problem.js'

const AMOUNT = 'must be a decimal amount such as 1500 or "1500.00"'

/** With both marks, the last is the decimal one. */
const GROUPED = /^\d{1,3}([.,])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+$/

/** A comma before one or two digits can only be a decimal mark. "1,500" could be either, so it is refused. */
function canonicalAmount(written: string): string | null {
  const plain = written
    .trim()
    .replace(/(?<=\d)\s(?=\d{3}\b)/g, '')
    .replace(GROUPED, (digits, mark: string) => digits.replaceAll(mark, '').replace(',', '.'))
    .replace(/,(?=\d{1,2}$)/, '.')
  const [, whole, fraction = ''] = /^(\d{1,40})(?:\.(\d{0,40}))?$/.exec(plain) ?? []
  if (whole === undefined) return null
  const decimals = fraction.replace(/0+$/, '')
  return whole.replace(/^0+(?=\d)/, '') + (decimals ? `.${decimals}` : '')
}

const amount = z
  .preprocess(
    // String(1e-8) has an exponent.
    (value) =>
      typeof value === 'number' ? value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 }) : value,
    text.refine((value) => canonicalAmount(value) !== null, AMOUNT),
  )
  .transform((value) => canonicalAmount(value) as string)

const words = text.refine((value) => value.trim() !== '', 'must not be empty')
const money = { amount: optional(amount), currency: optional(id.transform((code) => code.trim().toUpperCase())) }
const byOperator = { operator_id: withDefault(id, 'local'), force: optional(boolean) }

function event<const Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  fields: Fields,
): z.ZodObject<{ type: z.ZodLiteral<Type>; trace_id: ReturnType<typeof optional<typeof id>> } & Fields> {
  return z.object({ type: z.literal(type), trace_id: optional(id), ...fields }) as never
}

export const eventSchema = z.discriminatedUnion('type', [
  event('draft.ready', { plan_id: id, text: words }),
  event('operator.approve', { plan_id: id, text: optional(text), ...byOperator }),
  event('operator.reject', {
    plan_id: id,
    reason: optional(text),
    then: withDefault(oneOf(['drop', 'takeover', 'redraft']), 'drop'),
    ...byOperator,
  }),
  event('operator.reply', {
    text: optional(text).meta({ description: 'Required, unless already_sent' }),
    already_sent: optional(boolean),
    media: z.unknown().optional().meta({ description: 'What was sent with it, if already_sent' }),
    ...byOperator,
  }).refine((reply) => reply.text !== undefined || reply.already_sent, {
    path: ['text'],
    message: 'must not be empty',
  }),
  event('operator.takeover', byOperator),
  event('operator.release', byOperator),
  event('operator.close', { reason: optional(text), ...byOperator }),
  event('mode.set', {
    mode: z.preprocess((value) => (value !== undefined && isBlank(value) ? null : value), oneOf(MODES).nullable()),
    ...byOperator,
  }),
  event('vip.set', { is_vip: boolean, ...byOperator }),
  event('escalation.requested', { reason: words }),
  event('delivery.failed', { plan_id: id, reason: optional(text) }),
  event('payment.requested', { payment_id: id, ...money }),
  event('payment.confirmed', { payment_id: id, ...money }),
  event('payment.failed', { payment_id: id, reason: optional(text) }),
  event('payment.cancelled', { payment_id: id }),
  event('callback.requested', { callback_id: id }),
  event('callback.received', { callback_id: id, data: z.unknown().optional() }),
  event('agent.handoff', { plan_id: id, to: words }),
  event('agent.done', { plan_id: id }),
])

export type WireEvent = PostedEvent & { trace_id?: string | undefined }

const EVENT_TYPES: readonly string[] = eventSchema.options.map((option) => option.shape.type.value)

export function readEvent(value: Record<string, unknown>): WireEvent {
  const type = typeof value.type === 'string' ? value.type.trim().toLowerCase() : ''
  if (!EVENT_TYPES.includes(type))
    throw invalidInput([{ path: 'type', message: `must be one of ${EVENT_TYPES.join(', ')}` }])
  return validate(eventSchema, { ...value, type })
}

export function isOperatorsEvent(type: string): boolean {
  return /^(?:operator|mode|vip)\./.test(type)
}

/** Any other event is a 404 for a dialog that does not exist. */
export function createsDialog(event: WireEvent): boolean {
  // Staff may write first, and the bot must not then answer over them.
  return isReport(event) || /^(?:mode\.set|vip\.set|operator\.takeover|payment\.|callback\.)/.test(event.type)
}
