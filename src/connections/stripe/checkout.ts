// A payment is a Checkout Session, and goes by the session's id.
import { z } from 'zod'
import type { PaymentRequest } from '../../contract/payment-request.js'
import { oneLine } from '../one-line.js'
import { makeOnce, metadataFor } from '../payment-common.js'
import type { Link, Payments } from '../provider.js'
import { callStripe, type Form, StripeRefusal } from './api.js'
import type { StripeConfig } from './config.js'
import { toStripeUnits } from './units.js'

const MAX_NAME_LENGTH = 250

const createdSchema = z.object({ id: z.string().min(1), url: z.url() })
const statusSchema = z.object({ status: z.string().nullish() })

/** Stripe takes ASCII addresses only. Others stay as typed, since a `{CHECKOUT_SESSION_ID}` must not be escaped. */
function asciiUrl(address: string): string {
  if (/^[!-~]+$/.test(address)) return address
  return new URL(address).href.replaceAll('%7BCHECKOUT_SESSION_ID%7D', '{CHECKOUT_SESSION_ID}')
}

/** It has no `expires_at`: the link lasts Stripe's longest, a day, and `cancel` ends it with the wait. */
function sessionForm(link: Link<StripeConfig>, request: PaymentRequest, dialogId: string): Form {
  const { amount, currency, description } = request
  const name = oneLine(description, MAX_NAME_LENGTH)
  // The payment in the dashboard does not inherit the session's metadata.
  const metadata = ['metadata', 'payment_intent_data[metadata]'].flatMap((field) =>
    Object.entries(metadataFor(link, dialogId)).map(([key, value]) => [`${field}[${key}]`, value]),
  )
  return {
    mode: 'payment',
    success_url: asciiUrl(link.config.success_url),
    'line_items[0][quantity]': '1',
    'line_items[0][price_data][currency]': currency.toLowerCase(),
    'line_items[0][price_data][unit_amount]': String(toStripeUnits(amount, currency)),
    'line_items[0][price_data][product_data][name]': name,
    'payment_intent_data[description]': name,
    ...Object.fromEntries(metadata),
  }
}

export const checkout: Payments<StripeConfig> = {
  create: (link, request, { key, dialog }) =>
    makeOnce(link, {
      key,
      dialogId: dialog.dialog_id,
      compose: () => sessionForm(link, request, dialog.dialog_id),
      send: (form, idempotencyKey) => callStripe(link, 'checkout/sessions', createdSchema, { form, idempotencyKey }),
    }),

  async cancel(link, paymentId) {
    const path = `checkout/sessions/${encodeURIComponent(paymentId)}`
    try {
      await callStripe(link, `${path}/expire`, statusSchema, { form: {} })
    } catch (error) {
      const status = error instanceof StripeRefusal ? error.status : null
      if (status === 404) return
      // The refusal for a session that has ended has no code to know it by.
      if (status !== 400 || (await callStripe(link, path, statusSchema)).status === 'open') throw error
    }
  },
}
