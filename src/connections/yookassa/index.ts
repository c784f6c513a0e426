import { z } from 'zod'
import { type Provider, ProviderError } from '../provider.js'
import { callYookassa } from './api.js'
import { originOf, type YookassaConfig, yookassaConfig } from './config.js'
import { receiveNotification } from './notifications.js'
import { payments } from './payments.js'

const shopSchema = z.object({
  account_id: z.union([z.string(), z.number()]),
  test: z.boolean().nullish(),
  fiscalization: z.object({ enabled: z.boolean().nullish() }).nullish(),
  fiscalization_enabled: z.boolean().nullish(),
})

export const yookassa: Provider<YookassaConfig> = {
  type: 'yookassa',
  role: 'payments',
  config: yookassaConfig,
  secrets: ['secret_key'],
  address: originOf,
  async test(link) {
    const shop = await callYookassa(link, 'me', shopSchema)
    const name = `YooKassa ${shop.test ? 'test shop' : 'shop'} ${shop.account_id}`
    if ((shop.fiscalization?.enabled ?? shop.fiscalization_enabled) && !link.config.vat_code)
      throw new ProviderError(`${name} issues receipts, so the connection needs vat_code`, { isFinal: true })
    return name
  },
  hook: { receive: receiveNotification, isSigned: false },
  payments,
}
