import { z } from 'zod'
import type { Provider } from '../provider.js'
import { callStripe, listOf } from './api.js'
import { checkout } from './checkout.js'
import { isLive, originOf, type StripeConfig, stripeConfig } from './config.js'
import { receiveEvent } from './events.js'

export const stripe: Provider<StripeConfig> = {
  type: 'stripe',
  role: 'payments',
  config: stripeConfig,
  secrets: ['secret_key', 'webhook_secret'],
  address: originOf,
  async test(link) {
    // A restricted key may be unable to read the account, but it needs sessions in any case.
    await callStripe(link, 'checkout/sessions?limit=1', listOf(z.unknown()))
    return `Stripe, in ${isLive(link.config) ? 'live' : 'test'} mode`
  },
  hook: { receive: receiveEvent, isSigned: true },
  payments: checkout,
}
