// From the request to the refund, which is the same at either provider.
import { describe, expect, test } from 'vitest'
import { ok } from '../support/service.js'
import { usePaymentShops } from './payment-shop.js'
import { startStripe } from './stand-ins/stripe.js'
import { startYookassa } from './stand-ins/yookassa.js'

const openShop = usePaymentShops()

/** Each stand-in, with the same words for what can happen there. Amounts are whole. */
const PROVIDERS = {
  async Stripe() {
    const stripe = await startStripe()
    return {
      ...stripe,
      money: { amount: '45', currency: 'EUR' },
      made: stripe.sessions,
      linkOf: ({ url }) => url,
      makeOwn: (amount, metadata) => stripe.addSession({ amount_total: amount * 100, currency: 'eur', metadata }),
      fail: (session) => [stripe.pay(session, { isDelayed: true }), stripe.settle(session, 'failed')],
      giveBack: (session, amount) => stripe.refund(session, amount * 100),
      otherPage: { success_url: 'https://shop.example/new' },
    }
  },
  async YooKassa() {
    const kassa = await startYookassa()
    return {
      ...kassa,
      money: { amount: '45', currency: 'RUB' },
      made: kassa.payments,
      linkOf: ({ confirmation }) => confirmation.confirmation_url,
      makeOwn: (amount, metadata) => kassa.addPayment({ amount: { value: `${amount}.00`, currency: 'RUB' }, metadata }),
      expire: (payment) => kassa.cancel(payment, 'expired_on_confirmation'),
      fail: (payment) => [kassa.cancel(payment, 'insufficient_funds')],
      giveBack: (payment, amount) => [kassa.refund(payment, `${amount}.00`)],
      otherPage: { return_url: 'https://shop.example/new' },
    }
  },
}

describe.each(Object.keys(PROVIDERS))('%s', (name) => {
  async function open(options) {
    const provider = await PROVIDERS[name]()
    const request = { ...provider.money, description: 'Screen repair' }
    const asking = { funnel: { actions: [{ action_type: 'request_payment', action_config: request }] } }
    return { provider, request, asking, shop: await openShop(provider, options) }
  }

  async function openWithLink() {
    const { provider, shop } = await open()
    await shop.ask(provider.money)
    return { provider, shop, payment: provider.made[0] }
  }

  test("an operator's request is one payment and one link, then one thanks and one notice of the refund", async () => {
    const { provider, shop, request } = await open()
    for (let i = 0; i < 2; i++) {
      await ok(shop.dialog.attempt('operator.request_payment', request, { 'idempotency-key': 'order-1' }))
      await shop.service.settle()
    }
    const [payment, ...others] = provider.made
    expect(others).toEqual([])
    expect(shop.links()).toEqual([provider.linkOf(payment)])
    expect(await shop.dialog.view()).toMatchObject({
      wait_for_event: 'payment_confirmation',
      payment: { payment_id: payment.id, ...provider.money },
    })

    const paid = provider.pay(payment)
    await Promise.all([shop.hear(paid), shop.hear(paid)])
    expect(shop.thanks()).toHaveLength(1)
    expect(await shop.dialog.view()).toMatchObject({ wait_for_event: null, payment: null, needs: [] })

    const sent = shop.plans().length
    const refund = provider.giveBack(payment, 20)
    await shop.hear(...refund, ...refund, paid)
    expect(shop.plans().slice(sent)).toMatchObject([{ should_respond: false }])
    expect(await shop.needs()).toMatchObject([{ kind: 'notice', reason_params: { amount: `20 ${request.currency}` } }])
  })

  test("a pipeline's action is carried out by the service, and the executor gets the link to send", async () => {
    const { provider, shop, asking } = await open()
    await shop.dialog.say(asking)
    await shop.service.settle()
    expect(shop.links()).toEqual(provider.made.map(provider.linkOf))
    expect(provider.made).toHaveLength(1)
    const actions = shop.plans().flatMap((plan) => plan.actions_to_execute.map(({ action_type }) => action_type))
    expect(actions).not.toContain('request_payment')
    const link = shop.plans().at(-1)
    expect(await shop.dialog.send('reply.ready', { plan_id: link.plan_id })).toMatchObject({
      send: true,
      text: link.approved_text,
    })
    await shop.hear(provider.pay(provider.made[0]))
    expect(shop.thanks()).toHaveLength(1)
  })

  test.each([
    ['operator.approve', 1],
    ['operator.reject', 0],
  ])('an action in a draft waits for the operator: %s makes %i', async (decision, count) => {
    const { provider, shop, asking } = await open()
    const { plan_id } = await shop.dialog.say({ ...asking, operator_mode: 'semi_auto' })
    await shop.service.settle()
    expect(provider.made).toEqual([])
    await shop.dialog.send(decision, { plan_id, text: 'Here is your link.' })
    await shop.service.settle()
    expect(provider.made).toHaveLength(count)
    expect(shop.links()).toHaveLength(count)
  })

  test('an action with no usable amount calls a person, and nothing reaches the provider', async () => {
    const { provider, shop, request } = await open()
    const action = { action_type: 'request_payment', action_config: { ...request, amount: 'a lot' } }
    await shop.dialog.say({ funnel: { actions: [action] } })
    await shop.service.settle()
    expect(provider.calls).toEqual([])
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining('amount: must be') }])
  })

  test('a lost answer makes no second payment, though the connection is edited before the retry', async () => {
    const { provider, shop } = await open()
    provider.faults.push('lose')
    await shop.ask(provider.money)
    expect(shop.links()).toEqual([])
    await shop.save(provider.otherPage)
    await shop.wait(120)
    expect(provider.made).toHaveLength(1)
    expect(shop.links()).toEqual(provider.made.map(provider.linkOf))
  })

  test('a refused key calls a person and marks the connection, and a new request works once it is put right', async () => {
    const { provider, shop } = await open({ config: { secret_key: 'sk_test_revoked' } })
    await shop.ask(provider.money)
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining('key was refused') }])
    expect(await shop.status()).toMatchObject({ ok: false })
    await shop.save({ secret_key: provider.config.secret_key })
    await shop.ask(provider.money)
    expect(shop.links()).toHaveLength(1)
    expect(await shop.status()).toMatchObject({ ok: true })
  })

  test('a link that expires ends the wait, and an operator is told once', async () => {
    const { provider, shop, payment } = await openWithLink()
    const sent = shop.plans().length
    const expired = provider.expire(payment)
    await shop.hear(expired, expired)
    expect(await shop.dialog.view()).toMatchObject({ payment: null, needs: [{ kind: 'notice' }] })
    expect(shop.plans().slice(sent)).toMatchObject([{ should_respond: false }])
    expect(await shop.status()).toMatchObject({ ok: true })
  })

  test('a failure is told to the client once', async () => {
    const { provider, shop, payment } = await openWithLink()
    const sent = shop.plans().length
    const events = provider.fail(payment)
    await shop.hear(...events.toReversed(), ...events)
    expect(shop.plans().slice(sent)).toMatchObject([{ should_respond: true, reason_code: 'payment_failed' }])
    expect(await shop.dialog.view()).toMatchObject({ payment: { payment_id: payment.id } })
  })

  test.each([
    [45, []],
    [40, [{ reason_code: 'payment_mismatch' }]],
  ])(
    "the shop's own payment of %i is found by its dialog_id, and compared with the 45 asked",
    async (amount, needs) => {
      const { provider, shop } = await open({ ids: { id: '1042' } })
      const payment = provider.makeOwn(amount, { dialog_id: ' 1042 ' })
      await shop.dialog.send('payment.requested', { payment_id: payment.id, ...provider.money })
      await shop.hear(provider.pay(payment))
      expect(await shop.dialog.view()).toMatchObject({ payment: null, needs })
      expect(shop.thanks()).toHaveLength(1 - needs.length)
    },
  )

  test("a payment and a refund that are not this bot's are ignored, and make no dialog", async () => {
    const { provider, shop } = await openWithLink()
    const before = await shop.dialog.history()
    const strangers = [
      undefined,
      { order: '7' },
      { dialog_id: 'unknown' },
      { dialog_id: 'x'.repeat(400) },
      { dialog_id: shop.dialog.id, tenant_id: 'another' },
    ]
    for (const metadata of strangers) {
      const payment = provider.makeOwn(45, metadata)
      await shop.hear(provider.pay(payment), ...provider.giveBack(payment, 45))
    }
    expect(await shop.dialog.history()).toEqual(before)
    expect((await shop.dialog.read('/dialogs')).items).toHaveLength(1)
  })
})
