import { z } from 'zod'
import { baseUrlField, pageUrlField, secretField } from '../../contract/connections.js'
import { number, oneOf, optional, text } from '../../contract/lenient.js'

export const yookassaConfig = z.strictObject({
  shop_id: text.pipe(
    z
      .string()
      .trim()
      .regex(/^\d{1,20}$/, "must be the shop's number, its shopId"),
  ),
  secret_key: secretField,
  return_url: pageUrlField,
  vat_code: optional(number({ integer: true, min: 1, max: 12 })),
  payment_subject: optional(oneOf(['commodity', 'service', 'job', 'payment', 'another'])),
  payment_mode: optional(oneOf(['full_payment', 'full_prepayment'])),
  api_url: optional(baseUrlField),
})

export type YookassaConfig = z.output<typeof yookassaConfig>

export function originOf({ api_url }: YookassaConfig): string {
  return api_url ?? 'https://api.yookassa.ru'
}
