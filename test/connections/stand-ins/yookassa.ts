// YooKassa's payments and refunds. What a client or the shop does there gives a notification, which a test posts.
import { randomUUID } from 'node:crypto'
import { startPaymentServer } from './payment-server.js'

const SHOP_ID = '506751'

const refusal = (status, code, description, parameter) => [status, { type: 'error', code, description, parameter }]
const invalid = (parameter, description = 'Invalid parameter value') =>
  refusal(400, 'invalid_request', description, parameter)
const isLine = (text) => typeof text === 'string' && text.length > 0 && text.length <= 128 && text.isWellFormed()

function faultInReceipt({ receipt, amount }) {
  if (!receipt?.items?.length) return invalid('receipt', 'Receipt is missing or illegal')
  const { email, phone } = receipt.customer ?? {}
  if (!email && !phone) return invalid('receipt.customer')
  if (email && !/^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(email)) return invalid('receipt.customer.email')
  if (phone && !/^[1-9]\d{3,14}$/.test(phone)) return invalid('receipt.customer.phone')
  for (const { description, vat_code, payment_mode, payment_subject } of receipt.items)
    if (!isLine(description) || !(vat_code >= 1 && vat_code <= 12) || !payment_mode || !payment_subject)
      return invalid('receipt.items')
  const total = receipt.items.reduce((sum, item) => sum + item.amount.value * item.quantity, 0)
  if (total !== Number(amount.value)) return invalid('receipt', 'Receipt is missing or illegal')
}

function faultIn({ amount, description, confirmation, metadata = {} }) {
  if (typeof amount?.value !== 'string' || !/^\d+\.\d\d$/.test(amount.value) || amount.value < 1)
    return invalid('amount.value')
  if (amount.currency !== 'RUB') return invalid('amount.currency', 'Incorrect currency of payment')
  if (description !== undefined && !isLine(description)) return invalid('description')
  if (confirmation?.type !== 'redirect' || !URL.canParse(confirmation.return_url)) return invalid('confirmation')
  const entries = Object.entries(metadata)
  if (entries.length > 16 || entries.some(([name, value]) => name.length > 32 || value.length > 512))
    return invalid('metadata')
}

export async function startYookassa({ issuesReceipts = false, test = true } = {}) {
  const secretKey = `${test ? 'test' : 'live'}_${randomUUID()}`
  const payments = []
  const refunds = []
  const replays = new Map()
  const notify = (event, object) => ({ type: 'notification', event, object: structuredClone(object) })

  /** As the shop's own code would make one. */
  function addPayment(fields) {
    const id = randomUUID()
    const confirmation = { type: 'redirect', confirmation_url: `https://yoomoney.example/checkout?orderId=${id}` }
    payments.push({ id, status: 'pending', paid: false, test, capture: true, ...fields, confirmation })
    return payments.at(-1)
  }

  function create({ raw, headers }) {
    const key = headers['idempotence-key']
    if (!key || key.length > 64) return invalid('Idempotence-Key', 'Idempotence key is missing or too long')
    const first = replays.get(key)
    if (first)
      return first.raw === raw ? [200, first.payment] : invalid('Idempotence-Key', 'Idempotence key duplicated')
    if (headers['content-type'] !== 'application/json') return refusal(415, 'invalid_request', 'Not JSON')
    const body = JSON.parse(raw)
    const fault = faultIn(body) ?? (issuesReceipts || body.receipt ? faultInReceipt(body) : undefined)
    if (fault) return fault
    const payment = addPayment({ ...body, capture: body.capture === true })
    replays.set(key, { raw, payment })
    return [200, payment]
  }

  function answer(call) {
    const { method, path, headers } = call
    if (headers.authorization !== `Basic ${btoa(`${SHOP_ID}:${secretKey}`)}`)
      return refusal(401, 'invalid_credentials', 'Error in shopId or secret key', 'Authorization')
    if (method === 'POST' && path === '/v3/payments') return create(call)
    if (path === '/v3/me') return [200, { account_id: SHOP_ID, test, fiscalization: { enabled: issuesReceipts } }]
    const [, kind, id] = /^\/v3\/(payments|refunds)\/([^/]+)$/.exec(path) ?? []
    const found = method === 'GET' && { payments, refunds }[kind]?.find((known) => known.id === id)
    return found ? [200, found] : refusal(404, 'not_found', "It doesn't exist or access is denied")
  }

  const server = await startPaymentServer(answer)
  return {
    ...server,
    config: {
      type: 'yookassa',
      shop_id: SHOP_ID,
      secret_key: secretKey,
      return_url: 'https://shop.example/thanks',
      api_url: server.url,
    },
    payments,
    addPayment,
    /** Without `capture` the money is only held. */
    pay(payment) {
      if (payment.status !== 'pending') throw new Error(`The payment is ${payment.status}, so nobody can pay it`)
      Object.assign(payment, { status: payment.capture ? 'succeeded' : 'waiting_for_capture', paid: true })
      return notify(`payment.${payment.status}`, payment)
    },
    cancel(payment, reason) {
      Object.assign(payment, { status: 'canceled', cancellation_details: { party: 'yoo_money', reason } })
      return notify('payment.canceled', payment)
    },
    refund({ id: payment_id, amount: { currency } }, value, status = 'succeeded') {
      refunds.push({ id: randomUUID(), payment_id, status, amount: { value, currency } })
      return notify('refund.succeeded', refunds.at(-1))
    },
    /** The body and headers of a webhook. Nothing is signed. */
    hookOf: (notification) => [JSON.stringify(notification), { 'content-type': 'application/json' }],
  }
}
