// What a client is asked to pay, whether an operator, a model or a pipeline's action asks.
import { z } from 'zod'
import type { PaymentRequest } from '../../machines/vocabulary.js'
import { amount, minorUnits, settleAmount } from './amount.js'
import { optional, text } from './lenient.js'
import { decimalsOf, toMinorUnits } from './money.js'

export type { PaymentRequest }

const MAX_DESCRIPTION_LENGTH = 500

export const description = text.pipe(
  z
    .string()
    .trim()
    .min(1, 'must not be blank')
    .max(MAX_DESCRIPTION_LENGTH, `must be at most ${MAX_DESCRIPTION_LENGTH} characters`),
)

/** Why nobody could pay this, if so. */
export function unpayable(decimal: string | undefined, currency: string): { path: string; message: string } | null {
  if (decimalsOf(currency) === null) return { path: 'currency', message: 'must be an ISO 4217 code such as EUR' }
  if (decimal === undefined) return { path: 'amount', message: 'is required' }
  const minor = toMinorUnits(decimal, currency)
  if (minor === null) return { path: 'amount', message: `has more decimals than ${currency} does` }
  return minor === 0n ? { path: 'amount', message: 'must be more than 0' } : null
}

export const paymentRequestSchema: z.ZodType<PaymentRequest> = z
  .object({
    amount: optional(amount),
    amount_minor: optional(minorUnits),
    currency: text.transform((code) => code.trim().toUpperCase()),
    description,
  })
  .transform((written, context) => {
    const settled = settleAmount(written)
    const fault = typeof settled === 'object' ? settled : unpayable(settled, written.currency)
    if (fault) context.addIssue({ code: 'custom', path: [fault.path], message: fault.message })
    return { amount: settled as string, currency: written.currency, description: written.description }
  })

/** With all of its currency's decimals, as in `45.00 EUR`. */
export function priceOf({ amount, currency }: PaymentRequest): string {
  const [whole, fraction = ''] = amount.split('.')
  const decimals = fraction.padEnd(decimalsOf(currency) ?? 0, '0')
  return `${whole}${decimals && `.${decimals}`} ${currency}`
}
