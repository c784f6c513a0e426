import Stripe from 'stripe'
import { describe, expect, test } from 'vitest'
import { usePaymentShops } from './payment-shop.js'
import { startStripe } from './stand-ins/stripe.js'

const openShop = usePaymentShops()
const EUR_45 = { amount: '45.00', currency: 'EUR' }

async function open(options, account) {
  const stripe = await startStripe(account)
  return { stripe, shop: await openShop(stripe, options) }
}

async function openWithLink(request = EUR_45, account = undefined) {
  const { stripe, shop } = await open({}, account)
  await shop.ask(request)
  return { stripe, shop, session: stripe.sessions[0] }
}

const formOf = ({ raw }) => Object.fromEntries(new URLSearchParams(raw))

describe('the connection', () => {
  test('is tested with a call that makes nothing, and no part of a refused key is shown', async () => {
    const { stripe, shop } = await open()
    expect(await shop.test()).toEqual({ ok: true, error: null, found: 'Stripe, in test mode' })
    expect(stripe.calls.map(({ method }) => method)).toEqual(['GET'])
    await shop.save({ secret_key: 'sk_test_wrongWXYZ' })
    expect(await shop.test()).toMatchObject({ ok: false, error: 'Stripe answered 401: the secret key was refused' })
  })

  test.each([
    ['secret_key', 'pk_test_publishable', 'sk_…'],
    ['webhook_secret', 'we_endpointId', 'whsec_…'],
  ])('refuses the wrong thing pasted as %s', async (field, value, advice) => {
    const { shop } = await open()
    const { status, text } = await shop.save({ [field]: value })
    expect(status).toBe(422)
    expect(text).toContain(advice)
    expect(text).not.toContain(value)
  })
})

describe('a session', () => {
  test("is asked for as Stripe's own library asks", async () => {
    const success_url = 'https://shop.example/thanks?id={CHECKOUT_SESSION_ID}&a=b+c'
    const { stripe, shop } = await open({ config: { success_url }, ids: { id: 'чат&mode=setup[0] 1' } })
    const name = 'Écran 6" & 100% + стекло 🙂 [a]=b'
    await shop.ask({ ...EUR_45, description: name })
    const options = { host: '127.0.0.1', port: stripe.port, protocol: 'http', telemetry: false, maxNetworkRetries: 0 }
    const metadata = { dialog_id: shop.dialog.id, tenant_id: shop.dialog.tenant }
    await new Stripe(stripe.config.secret_key, options).checkout.sessions.create({
      mode: 'payment',
      success_url,
      line_items: [{ quantity: 1, price_data: { currency: 'eur', unit_amount: 4500, product_data: { name } } }],
      metadata,
      payment_intent_data: { description: name, metadata },
    })
    const [ours, theirs] = stripe.calls.map((call) => {
      const { authorization, 'content-type': type, 'stripe-version': version } = call.headers
      return { path: call.path, form: formOf(call), authorization, type, version }
    })
    expect(ours).toEqual(theirs)
  })

  test('takes a long description and an address that is not ASCII', async () => {
    const { stripe, shop } = await open({ config: { success_url: 'https://shop.example/ок/{CHECKOUT_SESSION_ID}' } })
    await shop.ask({ ...EUR_45, description: `Two\nlines ${'🙂'.repeat(200)}` })
    expect(formOf(stripe.calls[0])).toMatchObject({
      success_url: 'https://shop.example/%D0%BE%D0%BA/{CHECKOUT_SESSION_ID}',
      'line_items[0][price_data][product_data][name]': `Two lines ${'🙂'.repeat(119)}…`,
    })
    expect(shop.links()).toHaveLength(1)
  })

  test.each([
    ['19.99', 'USD', 1999],
    ['4500', 'JPY', 4500],
    ['4500', 'ISK', 450_000],
    ['4500', 'HUF', 450_000],
    ['4500', 'TWD', 450_000],
    ['4500', 'MGA', 4500],
    ['5.12', 'KWD', 5120],
  ])('for %s %s is of %i units, and comes back as the same money', async (amount, currency, units) => {
    const { stripe, shop, session } = await openWithLink({ amount, currency })
    expect(session.amount_total).toBe(units)
    await shop.hear(stripe.pay(session))
    expect(await shop.inputs('payment.confirmed')).toMatchObject([{ amount, currency }])
    expect(shop.thanks()).toHaveLength(1)
  })

  test.each([
    ['5000', 'UGX', 'UGX is not supported'],
    ['4500.5', 'MGA', 'it takes no decimals'],
    ['5.124', 'KWD', 'at most two decimals'],
    ['0.1', 'EUR', 'too small'],
    ['45', 'CHF', 'Invalid currency: chf'],
  ])('for %s %s is not made: a person is told why, and the connection stays sound', async (amount, currency, why) => {
    const { stripe, shop } = await openWithLink({ amount, currency })
    expect(stripe.sessions).toEqual([])
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining(why) }])
    expect(await shop.status()).toMatchObject({ ok: true })
  })

  test.each([
    [429, {}, 1],
    [409, {}, 1],
    [502, {}, 1],
    [400, { 'stripe-should-retry': 'true' }, 1],
    [500, { 'stripe-should-retry': 'false' }, 0],
    [403, {}, 0],
  ])('after a %i with %o is made %i times', async (status, headers, count) => {
    const { stripe, shop } = await open()
    stripe.faults.push([status, '<html>Sorry</html>', headers])
    await shop.ask(EUR_45)
    await shop.wait(120)
    expect(shop.links()).toHaveLength(count)
    expect(await shop.needs()).toHaveLength(1 - count)
  })

  test.each([
    ['the wait runs out', (shop) => shop.wait(3600)],
    ['an operator ends the wait', (shop) => shop.dialog.send('operator.cancel_wait', { wait: 'payment_confirmation' })],
    ['the client pays in cash', (shop) => shop.dialog.send('operator.mark_paid')],
    ['another payment is asked for', (shop) => shop.ask({ amount: 50, currency: 'EUR' })],
    ['the dialog is closed', (shop) => shop.dialog.send('operator.close')],
  ])('is expired when %s, and the echo of that changes nothing', async (_, end) => {
    const { stripe, shop, session } = await openWithLink()
    await end(shop)
    await shop.service.settle()
    expect(session.status).toBe('expired')
    const { needs, payment, status } = await shop.dialog.view()
    const sent = shop.plans().length
    await shop.hear(...stripe.events)
    expect(await shop.dialog.view()).toMatchObject({ needs, payment, status })
    expect(shop.plans()).toHaveLength(sent)
  })

  test('is expired after an outage', async () => {
    const { stripe, shop, session } = await openWithLink()
    stripe.faults.push([503, ''])
    await shop.wait(3600)
    expect(session.status).toBe('open')
    await shop.wait(120)
    expect(session.status).toBe('expired')
  })

  test('that was paid just as the wait ran out is no error, and the money is not lost', async () => {
    const { stripe, shop, session } = await openWithLink()
    const paid = stripe.pay(session)
    await shop.wait(3600)
    expect(stripe.calls.map(({ path }) => path)).toContain(`/v1/checkout/sessions/${session.id}/expire`)
    expect(await shop.status()).toMatchObject({ ok: true })
    await shop.hear(paid)
    expect((await shop.dialog.history()).at(-1).rules).toContain('payment.unawaited')
  })
})

describe('a webhook', () => {
  test('is refused without a fresh signature on its very bytes', async () => {
    const { stripe, shop, session } = await openWithLink()
    const event = stripe.pay(session)
    const { nowMs } = shop.service.clock
    const [body, headers] = stripe.hookOf(event, nowMs)
    const header = headers['stripe-signature']
    const unproven = [
      [body, {}],
      [JSON.stringify(event), headers],
      stripe.hookOf(event, nowMs, 'whsec_another'),
      stripe.hookOf(event, nowMs, stripe.config.webhook_secret.replace('whsec_', '')),
      stripe.hookOf(event, nowMs - 301_000),
      stripe.hookOf(event, nowMs + 301_000),
      ...[header.replace('v1=', 'v0='), header.slice(0, -2), `${header}zz`, header.replace(/t=\d+/, 't=')].map(
        (changed) => [body, { 'stripe-signature': changed }],
      ),
    ]
    for (const hook of unproven) expect((await shop.post(...hook)).status, JSON.stringify(hook[1])).toBe(401)
    expect(await shop.inputs('payment.confirmed')).toEqual([])
  })

  test('is taken with any one good signature, up to five minutes old', async () => {
    const { stripe, shop, session } = await openWithLink()
    const event = stripe.pay(Object.assign(session, { customer_details: { name: 'Zoë 🙂' } }))
    const thenMs = shop.service.clock.nowMs - 300_000
    const [body, old] = stripe.hookOf(event, thenMs, 'whsec_rolled')
    const good = stripe.hookOf(event, thenMs)[1]['stripe-signature'].split(',')[1]
    expect((await shop.post(body, { 'stripe-signature': `${old['stripe-signature']},${good},v0=00` })).status).toBe(200)
    expect(await shop.inputs('payment.confirmed')).toHaveLength(1)
  })

  test('of test money confirms nothing under a live key', async () => {
    const { stripe, shop, session } = await openWithLink(EUR_45, { livemode: true })
    const event = stripe.pay(session)
    await shop.hear({ ...event, livemode: false })
    expect(shop.thanks()).toEqual([])
    await shop.hear(event)
    expect(shop.thanks()).toHaveLength(1)
  })

  test('of real money under a test key fails, and the owner sees why', async () => {
    const { stripe, shop, session } = await openWithLink()
    expect((await shop.hook({ ...stripe.pay(session), livemode: true })).status).toBe(500)
    expect(await shop.status()).toMatchObject({ ok: false, last_error: expect.stringContaining('is a test key') })
  })

  test('counts only as a session event, and a bank debit only once it has arrived', async () => {
    const { stripe, shop, session } = await openWithLink()
    const intent = { id: 'pi_1', amount: 4500, currency: 'eur', metadata: session.metadata }
    await shop.hear(stripe.emit('payment_intent.succeeded', intent), stripe.emit('constructor', {}))
    await shop.hear(stripe.pay(session, { isDelayed: true }))
    expect(await shop.inputs('payment.confirmed')).toEqual([])
    await shop.hear(stripe.settle(session, 'succeeded'))
    expect(shop.thanks()).toHaveLength(1)
  })

  test("gives the shop's price of a session that was paid in the client's currency", async () => {
    const { stripe, shop, session } = await openWithLink()
    const currency_conversion = { amount_total: 4500, source_currency: 'eur' }
    await shop.hear(stripe.pay(Object.assign(session, { amount_total: 7400, currency: 'jpy', currency_conversion })))
    expect(shop.thanks()).toHaveLength(1)
  })

  test('of a session discounted to nothing calls a person, and one that only saves a card is ignored', async () => {
    const { stripe, shop, session } = await openWithLink()
    const free = { ...session, payment_status: 'no_payment_required', amount_total: 0 }
    await shop.hear(stripe.emit('checkout.session.completed', { ...free, mode: 'setup', amount_total: null }))
    expect(await shop.needs()).toEqual([])
    await shop.hear(stripe.emit('checkout.session.completed', free))
    expect(await shop.needs()).toMatchObject([{ reason_code: 'payment_mismatch' }])
  })
})

describe('a refund', () => {
  test.each([
    ['in order', (events) => events],
    ['backwards, before its payment', (events) => events.toReversed()],
    ['by refund events alone', (events) => events.filter(({ type }) => type !== 'charge.refunded')],
    ['by charge.refunded alone', (events) => events.filter(({ type }) => !type.startsWith('refund.'))],
  ])('is recorded once when it is told %s, twice over', async (_, arrange) => {
    const { stripe, shop, session } = await openWithLink()
    stripe.pay(session)
    const ids = [stripe.refund(session, 1000), stripe.refund(session, 1000)].map(([{ data }]) => data.object.id)
    await shop.hear(...arrange(stripe.events), ...arrange(stripe.events))
    const refunds = await shop.inputs('payment.refunded')
    expect(refunds.map(({ refund_id }) => refund_id).sort()).toEqual(ids.sort())
    expect(refunds).toMatchObject(Array(2).fill({ payment_id: session.id, amount: '10', currency: 'EUR' }))
    expect(await shop.inputs('payment.confirmed')).toHaveLength(1)
  })

  test("is recorded by the charge's total when Stripe lists none", async () => {
    const { stripe, shop, session } = await openWithLink()
    await shop.hear(stripe.pay(session))
    const charge = { id: 'ch_1', payment_intent: session.payment_intent, currency: 'eur', amount_refunded: 1000 }
    await shop.hear(stripe.emit('charge.refunded', charge), stripe.emit('charge.refunded', charge))
    expect(await shop.inputs('payment.refunded')).toMatchObject([{ payment_id: session.id, amount: '10' }])
  })

  test('is recorded only once it has succeeded, with no call to Stripe', async () => {
    const { stripe, shop, session } = await openWithLink()
    await shop.hear(stripe.pay(session))
    const [created, ...others] = stripe.refund(session, 4500, 'pending')
    await shop.hear(created, ...others)
    expect(await shop.inputs('payment.refunded')).toEqual([])
    const calls = stripe.calls.length
    await shop.hear(stripe.emit('refund.updated', { ...created.data.object, status: 'succeeded' }))
    expect(await shop.inputs('payment.refunded')).toMatchObject([{ amount: '45' }])
    expect(stripe.calls).toHaveLength(calls)
  })

  test('that cannot be traced during an outage is asked for again', async () => {
    const { stripe, shop, session } = await openWithLink()
    stripe.pay(session)
    const [created] = stripe.refund(session, 4500)
    stripe.faults.push([503, ''])
    expect((await shop.hook(created)).status).toBe(500)
    await shop.hear(created)
    expect(await shop.inputs('payment.refunded')).toHaveLength(1)
  })

  test('of a payment that had no session is ignored', async () => {
    const { stripe, shop } = await openWithLink()
    await shop.hear(...stripe.refund({ payment_intent: 'pi_invoice', currency: 'eur' }, 100))
    await shop.hear(...stripe.refund({ payment_intent: null, currency: 'eur' }, 100))
    expect(await shop.inputs('payment.refunded')).toEqual([])
  })
})
