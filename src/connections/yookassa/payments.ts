import type { DialogView } from '../../contract/answers.js'
import type { PaymentRequest } from '../../contract/payment-request.js'
import { oneLine } from '../one-line.js'
import { makeOnce, metadataFor, unpayableError } from '../payment-common.js'
import type { Link, Payment, Payments } from '../provider.js'
import { callYookassa, type Money, paymentSchema } from './api.js'
import type { YookassaConfig } from './config.js'
import { receiptFor } from './receipt.js'

const MAX_DESCRIPTION_LENGTH = 128

function moneyOf({ amount, currency }: PaymentRequest): Money {
  const [whole, fraction = ''] = amount.split('.')
  if (fraction.length > 2)
    throw unpayableError(`YooKassa cannot charge ${amount} ${currency}: it takes at most two decimals`)
  return { value: `${whole}.${fraction.padEnd(2, '0')}`, currency }
}

function paymentBody(link: Link<YookassaConfig>, request: PaymentRequest, dialog: DialogView): object {
  const item = { amount: moneyOf(request), description: oneLine(request.description, MAX_DESCRIPTION_LENGTH) }
  return {
    ...item,
    // Without it the money is only held, and goes back in a few days.
    capture: true,
    confirmation: { type: 'redirect', return_url: link.config.return_url },
    metadata: metadataFor(link, dialog.dialog_id),
    receipt: receiptFor(link.config, dialog.client, item),
  }
}

async function send(link: Link<YookassaConfig>, json: object, idempotencyKey: string): Promise<Payment> {
  const payment = await callYookassa(link, 'payments', paymentSchema, { json, idempotencyKey })
  const { id, status, confirmation, cancellation_details: ending } = payment
  if (status !== 'canceled' && confirmation?.confirmation_url) return { id, url: confirmation.confirmation_url }
  throw unpayableError(`YooKassa gave no link: payment ${id} is ${status}${ending ? ` (${ending.reason})` : ''}`)
}

/** There is no `cancel`: YooKassa cancels only money that is held, and lets an unpaid link run out by itself. */
export const payments: Payments<YookassaConfig> = {
  create: (link, request, { key, dialog }) =>
    makeOnce(link, {
      key,
      dialogId: dialog.dialog_id,
      compose: () => paymentBody(link, request, dialog),
      send: (json, idempotencyKey) => send(link, json, idempotencyKey),
    }),
}
