// Stripe's Checkout Sessions and refunds. What a client or the shop does there gives events, which a test posts in any order.
import { randomUUID } from 'node:crypto'
import Stripe from 'stripe'
import { startPaymentServer } from './payment-server.js'

const PRICE = 'line_items[0][price_data]'
const PARAMETERS =
  /^(?:mode|success_url|client_reference_id|payment_intent_data\[description]|(?:metadata|payment_intent_data\[metadata])\[[^[\]]{1,40}]|line_items\[0]\[(?:quantity|price_data]\[(?:currency|unit_amount|product_data]\[name))])$/
/** Each currency that this account takes, and its smallest charge. */
const MINIMUMS = { eur: 50, usd: 50, jpy: 50, huf: 17500, isk: 10000, mga: 2500, kwd: 200, twd: 2000, ugx: 2000 }
const STEPS = { isk: 100, kwd: 10 }

const refusal = (status, message, more) => [status, { error: { type: 'invalid_request_error', message, ...more } }]
const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`

function faultIn(form) {
  for (const [param, value] of Object.entries(form)) {
    if (!PARAMETERS.test(param)) return refusal(400, `Received unknown parameter: ${param}`, { param })
    if (value === '') return refusal(400, `You passed an empty string for '${param}'.`, { param })
    const max = param.includes('metadata') ? 500 : param.endsWith('[name]') ? 250 : 5000
    if ([...value].length > max) return refusal(400, `Invalid string: must be at most ${max} characters`, { param })
  }
  const needed = ['mode', 'success_url', 'line_items[0][quantity]', `${PRICE}[product_data][name]`]
  const missing = needed.find((param) => !form[param])
  if (missing) return refusal(400, `Missing required param: ${missing}.`, { param: missing })
  if (!/^https?:\/\/[!-~]+$/.test(form.success_url)) return refusal(400, 'Not a valid URL', { param: 'success_url' })
  const [currency, units] = [form[`${PRICE}[currency]`], form[`${PRICE}[unit_amount]`]]
  if (!MINIMUMS[currency]) return refusal(400, `Invalid currency: ${currency}.`, { param: `${PRICE}[currency]` })
  if (!/^\d+$/.test(units) || units % (STEPS[currency] ?? 1))
    return refusal(400, `Invalid integer: ${units}`, { param: `${PRICE}[unit_amount]` })
  if (units < MINIMUMS[currency])
    return refusal(400, 'The total amount due is too small.', { code: 'amount_too_small' })
  if (units > 99_999_999) return refusal(400, 'The total amount due is too large.', { code: 'amount_too_large' })
}

export async function startStripe({ livemode = false } = {}) {
  const secretKey = newId(livemode ? 'sk_live' : 'sk_test')
  const webhookSecret = newId('whsec')
  const sessions = []
  const refunds = []
  const events = []
  const replays = new Map()

  function emit(type, object) {
    const event = { id: newId('evt'), object: 'event', type, livemode, data: { object: structuredClone(object) } }
    events.push(event)
    return event
  }

  /** As the shop's own code would make one. */
  function addSession(fields) {
    const id = newId(livemode ? 'cs_live' : 'cs_test')
    const url = `https://checkout.stripe.example/c/pay/${id}#fidkdWxOYHwnPyd1blpxYHZxWjA0%2FJ3g`
    const unpaid = { status: 'open', payment_status: 'unpaid', payment_intent: null, currency_conversion: null }
    sessions.push({
      id,
      object: 'checkout.session',
      mode: 'payment',
      url,
      livemode,
      metadata: {},
      ...unpaid,
      ...fields,
    })
    return sessions.at(-1)
  }

  function create({ raw, headers }) {
    const key = headers['idempotency-key'] ?? randomUUID()
    if (key.length > 255) return refusal(400, 'Idempotency keys are at most 255 characters long.')
    const first = replays.get(key)
    if (first?.raw === raw) return [200, first.session, { 'idempotent-replayed': 'true' }]
    if (first) return refusal(400, 'This key was first used with other parameters.', { type: 'idempotency_error' })
    if (headers['content-type'] !== 'application/x-www-form-urlencoded') return refusal(400, 'Invalid request body')
    const form = Object.fromEntries(new URLSearchParams(raw))
    const fault = faultIn(form)
    if (fault) return fault
    const metadata = Object.entries(form).filter(([name]) => name.startsWith('metadata['))
    const session = addSession({
      amount_total: form[`${PRICE}[unit_amount]`] * form['line_items[0][quantity]'],
      currency: form[`${PRICE}[currency]`],
      success_url: form.success_url,
      metadata: Object.fromEntries(metadata.map(([name, value]) => [name.slice(9, -1), value])),
    })
    replays.set(key, { raw, session: structuredClone(session) })
    return [200, session]
  }

  function expire(session) {
    return emit('checkout.session.expired', Object.assign(session, { status: 'expired', url: null }))
  }

  function answer(call) {
    const { method, path, query, headers } = call
    const key = headers.authorization?.replace('Bearer ', '') ?? ''
    if (key !== secretKey) return refusal(401, `Invalid API Key provided: ${key.slice(0, 8)}****${key.slice(-4)}`)
    const intent = query.get('payment_intent')
    const list = (items) => {
      const data = items.filter((item) => !intent || item.payment_intent === intent).reverse()
      return [200, { object: 'list', data: data.slice(0, query.get('limit') ?? 10) }]
    }
    if (path === '/v1/checkout/sessions') return method === 'POST' ? create(call) : list(sessions)
    if (path === '/v1/refunds' && method === 'GET') return list(refunds)
    const [, id, action] = /^\/v1\/checkout\/sessions\/([^/]+)(\/expire)?$/.exec(path) ?? []
    const session = sessions.find((known) => known.id === id)
    if (!session || method !== (action ? 'POST' : 'GET'))
      return refusal(404, 'No such object', { code: 'resource_missing' })
    if (action && session.status !== 'open') return refusal(400, 'Only an open Checkout Session can be expired.')
    if (action) expire(session)
    return [200, session]
  }

  const server = await startPaymentServer(answer)
  return {
    ...server,
    config: {
      type: 'stripe',
      secret_key: secretKey,
      webhook_secret: webhookSecret,
      success_url: 'https://shop.example/thanks',
      api_url: server.url,
    },
    sessions,
    events,
    emit,
    addSession,
    expire,
    /** With `isDelayed`, as by a bank debit, whose end is `settle`. */
    pay(session, { isDelayed = false } = {}) {
      if (session.status !== 'open') throw new Error(`The session is ${session.status}, so nobody can pay it`)
      const payment_status = isDelayed ? 'unpaid' : 'paid'
      Object.assign(session, { status: 'complete', url: null, payment_status, payment_intent: newId('pi') })
      const { payment_intent, amount_total: amount, currency, metadata } = session
      if (!isDelayed) {
        emit('charge.succeeded', { id: newId('ch'), object: 'charge', payment_intent, amount, currency, metadata })
        emit('payment_intent.succeeded', { id: payment_intent, object: 'payment_intent', amount, currency, metadata })
      }
      return emit('checkout.session.completed', session)
    },
    settle(session, outcome) {
      if (outcome === 'succeeded') session.payment_status = 'paid'
      return emit(`checkout.session.async_payment_${outcome}`, session)
    },
    /** Answers with the three events that tell of one refund. */
    refund({ payment_intent, currency }, amount, status = 'succeeded') {
      const refund = { id: newId('re'), object: 'refund', payment_intent, amount, currency, status, metadata: {} }
      refunds.push(refund)
      const own = refunds.filter((other) => other.payment_intent === payment_intent)
      const amount_refunded = own.reduce((sum, other) => sum + other.amount, 0)
      const charge = { id: 'ch_1', object: 'charge', payment_intent, currency, amount_refunded }
      return [emit('refund.created', refund), emit('charge.refunded', charge), emit('refund.updated', refund)]
    },
    /** The body and headers of a webhook, signed by Stripe's own library. */
    hookOf(event, nowMs, secret = webhookSecret) {
      const payload = JSON.stringify(event, null, 2)
      const timestamp = Math.floor(nowMs / 1000)
      return [payload, { 'stripe-signature': Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp }) }]
    },
  }
}
