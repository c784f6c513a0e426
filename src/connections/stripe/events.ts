// Stripe's events as the chart's. They repeat and come in any order, and several describe the same money.
import { z } from 'zod'
import { own } from '../../contract/json.js'
import { jsonOf } from '../http.js'
import { dialogNamedIn, type PaymentEvent, report } from '../payment-common.js'
import { type Hook, type Link, ProviderError } from '../provider.js'
import { callStripe, listOf } from './api.js'
import { isLive, type StripeConfig } from './config.js'
import { verifySignature } from './signature.js'
import { fromStripeUnits } from './units.js'

type StripeLink = Link<StripeConfig>

/** Whose money a payment intent is. A refund names only that. */
interface Owner {
  dialogId: string
  sessionId: string
}

const units = z.int().nonnegative()
const eventSchema = z.object({
  type: z.string(),
  livemode: z.boolean().optional(),
  data: z.object({ object: z.unknown() }),
})
const chargeSchema = z.object({ payment_intent: z.string().nullish() })
const refundSchema = chargeSchema.extend({
  id: z.string(),
  status: z.string().nullish(),
  amount: units,
  currency: z.string(),
})
const sessionSchema = chargeSchema.extend({
  id: z.string(),
  mode: z.string().nullish(),
  payment_status: z.string().nullish(),
  amount_total: units.nullish(),
  currency: z.string().nullish(),
  currency_conversion: z.object({ amount_total: units, source_currency: z.string() }).nullish(),
  metadata: z.unknown().optional(),
})

type Session = z.output<typeof sessionSchema>

function read<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  throw new ProviderError(`An event from Stripe has no readable ${result.error.issues[0]?.path.join('.') || 'object'}`)
}

/** Null while a bank transfer is on its way: the session is complete, but `unpaid`. */
function confirmation(session: Session): PaymentEvent | null {
  const { id, mode, payment_status: status, currency_conversion: converted } = session
  // A full discount. The chart compares its zero with what was asked.
  const isFree = status === 'no_payment_required' && mode === 'payment'
  if (status !== 'paid' && !isFree) return null
  // On older API versions, a session paid in the client's own currency has the shop's price here.
  const { amount_total, currency } = read(
    z.object({ amount_total: units, currency: z.string() }),
    converted ? { ...converted, currency: converted.source_currency } : session,
  )
  return { type: 'payment.confirmed', payment_id: id, ...fromStripeUnits(amount_total, currency) }
}

function onSession(translate: (session: Session) => PaymentEvent | null) {
  return async (link: StripeLink, object: unknown): Promise<void> => {
    const session = read(sessionSchema, object)
    const dialogId = dialogNamedIn(link, session.metadata)
    const event = dialogId && translate(session)
    if (!dialogId || !event || !(await report(link, dialogId, event)) || !session.payment_intent) return
    const owner: Owner = { dialogId, sessionId: session.id }
    await link.notes.write(`intent:${session.payment_intent}`, owner, dialogId)
  }
}

/** Stripe is asked when the refund has overtaken its payment, or has outlived the note. */
async function ownerOf(link: StripeLink, intent: string | null | undefined): Promise<Owner | null> {
  if (!intent) return null
  const known = await link.notes.read<Owner>(`intent:${intent}`)
  if (known) return known
  const path = `checkout/sessions?payment_intent=${encodeURIComponent(intent)}`
  const [session] = await callStripe(link, path, listOf(sessionSchema))
  const dialogId = dialogNamedIn(link, session?.metadata)
  return session && dialogId ? { dialogId, sessionId: session.id } : null
}

async function reportRefund(link: StripeLink, owner: Owner, refund: z.output<typeof refundSchema>): Promise<void> {
  if (refund.status !== 'succeeded') return
  await report(link, owner.dialogId, {
    type: 'payment.refunded',
    payment_id: owner.sessionId,
    refund_id: refund.id,
    ...fromStripeUnits(refund.amount, refund.currency),
  })
}

async function onRefund(link: StripeLink, object: unknown): Promise<void> {
  const refund = read(refundSchema, object)
  const owner = await ownerOf(link, refund.payment_intent)
  if (owner) await reportRefund(link, owner, refund)
}

function totalAsRefund(charge: unknown): z.output<typeof refundSchema> {
  const total = z.object({ id: z.string(), amount_refunded: units, currency: z.string() })
  const { id, amount_refunded: amount, currency } = read(total, charge)
  return { id: `${id}:${amount}`, status: 'succeeded', amount, currency }
}

/** A charge has only the running total, and its refunds are told apart by their own ids. */
async function onChargeRefunded(link: StripeLink, object: unknown): Promise<void> {
  const { payment_intent: intent } = read(chargeSchema, object)
  const owner = await ownerOf(link, intent)
  if (!intent || !owner) return
  const path = `refunds?payment_intent=${encodeURIComponent(intent)}&limit=100`
  const listed = await callStripe(link, path, listOf(refundSchema))
  // A refund must not go untold for want of its id.
  const newestFirst = listed.length > 0 ? listed : [totalAsRefund(object)]
  for (const refund of newestFirst.reverse()) await reportRefund(link, owner, refund)
}

const HANDLERS: Record<string, (link: StripeLink, object: unknown) => Promise<void>> = {
  'checkout.session.completed': onSession(confirmation),
  'checkout.session.async_payment_succeeded': onSession(confirmation),
  'checkout.session.async_payment_failed': onSession(({ id }) => ({
    type: 'payment.failed',
    payment_id: id,
    reason: 'async_payment_failed',
  })),
  'checkout.session.expired': onSession(({ id }) => ({ type: 'payment.cancelled', payment_id: id })),
  'refund.created': onRefund,
  'refund.updated': onRefund,
  'charge.refund.updated': onRefund,
  'charge.refunded': onChargeRefunded,
}

export async function receiveEvent(link: StripeLink, hook: Hook): Promise<void> {
  verifySignature(hook, link.config.webhook_secret, link.now())
  const body = jsonOf(hook)
  const handle = own(HANDLERS, read(eventSchema.pick({ type: true }), body).type)
  if (!handle) return
  const { livemode, data } = read(eventSchema, body)
  if (livemode === undefined || livemode === isLive(link.config)) return handle(link, data.object)
  // Test money is ignored. Real money must not be lost, so Stripe is made to send it again.
  if (livemode) throw new ProviderError('Stripe sent a live event, but secret_key is a test key')
}
