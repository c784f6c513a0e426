import { z } from 'zod'
import { baseUrlField, pageUrlField, secretField } from '../../contract/connections.js'
import { optional } from '../../contract/lenient.js'

export const stripeConfig = z.strictObject({
  secret_key: secretField.refine(
    (key) => /^[sr]k_/.test(key),
    'must be a secret key (sk_…) or a restricted key (rk_…)',
  ),
  webhook_secret: secretField.refine(
    (secret) => secret.startsWith('whsec_'),
    "must be the webhook endpoint's signing secret (whsec_…)",
  ),
  success_url: pageUrlField,
  api_url: optional(baseUrlField),
})

export type StripeConfig = z.output<typeof stripeConfig>

export function originOf({ api_url }: StripeConfig): string {
  return api_url ?? 'https://api.stripe.com'
}

export function isLive({ secret_key }: StripeConfig): boolean {
  return !/^[sr]k_test_/.test(secret_key)
}
