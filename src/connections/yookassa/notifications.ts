// A notification is not signed, so it is only a hint of what to fetch. All that is reported comes from the API.
import { z } from 'zod'
import { jsonOf } from '../http.js'
import { dialogNamedIn, type PaymentEvent, report } from '../payment-common.js'
import { type Hook, type Link, Unproven } from '../provider.js'
import { callYookassa, moneySchema, paymentSchema, YookassaRefusal } from './api.js'
import type { YookassaConfig } from './config.js'

type YookassaLink = Link<YookassaConfig>
type FetchedPayment = z.output<typeof paymentSchema>

/** Any other reason is a bank's or YooKassa's refusal of the client's attempt. */
const CALLED_OFF = ['expired_on_confirmation', 'expired_on_capture', 'canceled_by_merchant', 'deal_expired']

const notificationSchema = z.object({
  event: z.string(),
  // It goes into a path.
  object: z.object({ id: z.string().regex(/^[\w-]{1,64}$/) }),
})

const refundSchema = z.object({ id: z.string(), payment_id: z.string(), status: z.string(), amount: moneySchema })

async function confirmed<Found extends { status: string }>(fetching: Promise<Found>, status: string): Promise<Found> {
  const found = await fetching.catch((error: unknown) => {
    if (error instanceof YookassaRefusal && [400, 404].includes(error.status)) return null
    throw error
  })
  if (found?.status !== status) throw new Unproven("YooKassa's API does not confirm this notification")
  return found
}

function fetchPayment(link: YookassaLink, id: string): Promise<FetchedPayment> {
  return callYookassa(link, `payments/${encodeURIComponent(id)}`, paymentSchema)
}

function outcomeOf({ id: payment_id, status, amount, cancellation_details }: FetchedPayment): PaymentEvent {
  if (status === 'succeeded')
    return { type: 'payment.confirmed', payment_id, amount: amount.value, currency: amount.currency }
  const reason = cancellation_details?.reason
  return !reason || CALLED_OFF.includes(reason)
    ? { type: 'payment.cancelled', payment_id }
    : { type: 'payment.failed', payment_id, reason }
}

async function reportOn(link: YookassaLink, payment: FetchedPayment, event: PaymentEvent): Promise<void> {
  const isPlayMoney = payment.test && link.config.secret_key.startsWith('live_')
  const dialogId = dialogNamedIn(link, payment.metadata)
  if (dialogId && !isPlayMoney) await report(link, dialogId, event)
}

/** `payment.waiting_for_capture` is among the ignored: that money is only held. */
export async function receiveNotification(link: YookassaLink, hook: Hook): Promise<void> {
  const notification = notificationSchema.safeParse(jsonOf(hook)).data
  if (!notification) throw new Unproven('This is not a notification from YooKassa')
  const { event, object } = notification
  if (event === 'payment.succeeded' || event === 'payment.canceled') {
    const payment = await confirmed(fetchPayment(link, object.id), event.slice('payment.'.length))
    await reportOn(link, payment, outcomeOf(payment))
  } else if (event === 'refund.succeeded') {
    const refund = await confirmed(callYookassa(link, `refunds/${object.id}`, refundSchema), 'succeeded')
    await reportOn(link, await fetchPayment(link, refund.payment_id), {
      type: 'payment.refunded',
      payment_id: refund.payment_id,
      refund_id: refund.id,
      amount: refund.amount.value,
      currency: refund.amount.currency,
    })
  }
}
