import { describe, expect, test } from 'vitest'
import { usePaymentShops } from './payment-shop.js'
import { startYookassa } from './stand-ins/yookassa.js'

const openShop = usePaymentShops()
const RUB_1500 = { amount: 1500, currency: 'RUB' }
const WITH_RECEIPTS = { issuesReceipts: true }

async function open(options, account) {
  const kassa = await startYookassa(account)
  return { kassa, shop: await openShop(kassa, options) }
}

async function openWithLink(options, account) {
  const { kassa, shop } = await open(options, account)
  await shop.ask(RUB_1500)
  return { kassa, shop, payment: kassa.payments[0] }
}

describe('the connection', () => {
  test('names the shop, and says when its key is refused', async () => {
    const { shop } = await open({ config: { shop_id: 506751, vat_code: '' } })
    expect(await shop.test()).toEqual({ ok: true, error: null, found: 'YooKassa test shop 506751' })
    await shop.save({ secret_key: 'test_wrong' })
    expect(await shop.test()).toMatchObject({ ok: false, error: expect.stringContaining('the secret key was refused') })
  })

  test('of a shop that issues receipts asks for vat_code, at the test and at a payment', async () => {
    const { shop } = await openWithLink({}, WITH_RECEIPTS)
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining('needs vat_code') }])
    expect(await shop.test()).toMatchObject({ ok: false, error: expect.stringContaining('needs vat_code') })
    await shop.save({ vat_code: '11' })
    expect(await shop.test()).toMatchObject({ ok: true })
  })
})

describe('a payment', () => {
  test('is captured at once, has two decimals, and has its description cut', async () => {
    const { kassa, shop } = await open()
    await shop.ask({ amount: '1 500,5', currency: 'rub', description: `Замена\nэкрана ${'🙂'.repeat(100)}` })
    expect(JSON.parse(kassa.calls[0].raw)).toEqual({
      amount: { value: '1500.50', currency: 'RUB' },
      description: `Замена экрана ${'🙂'.repeat(56)}…`,
      capture: true,
      confirmation: { type: 'redirect', return_url: 'https://shop.example/thanks' },
      metadata: { dialog_id: shop.dialog.id, tenant_id: shop.dialog.tenant },
    })
    expect(shop.links()).toHaveLength(1)
  })

  test.each([
    [202, { type: 'processing', retry_after: 1800 }],
    [500, { type: 'error', code: 'internal_server_error' }],
    [429, { type: 'error', code: 'too_many_requests' }],
    [200, '<html>Maintenance</html>'],
  ])('is asked for again after a %i, with the same key and body', async (status, body) => {
    const { kassa, shop } = await open()
    kassa.faults.push([status, body])
    await shop.ask(RUB_1500)
    await shop.wait(120)
    const [first, ...later] = kassa.calls.map(({ headers, raw }) => [headers['idempotence-key'], raw])
    expect(later).toEqual([first])
    expect(shop.links()).toHaveLength(1)
  })

  test.each([
    ['45', 'EUR', 'Incorrect currency'],
    ['5.124', 'KWD', 'at most two decimals'],
  ])('of %s %s is not made: a person is told why, and the connection stays sound', async (amount, currency, why) => {
    const { shop } = await open()
    await shop.ask({ amount, currency })
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining(why) }])
    expect(await shop.status()).toMatchObject({ ok: true })
  })

  test('cannot be called off, so money that comes after the wait is told to an operator', async () => {
    const { kassa, shop, payment } = await openWithLink()
    await shop.wait(3600)
    await shop.hear(kassa.pay(payment))
    expect((await shop.dialog.history()).at(-1).rules).toContain('payment.unawaited')
    expect(await shop.status()).toMatchObject({ ok: true })
  })
})

describe('a receipt', () => {
  const withClient = (client, config) =>
    openWithLink({ config: { vat_code: 11, ...config }, message: { client } }, WITH_RECEIPTS)

  test('has one item, of the kind that the shop sells', async () => {
    const { payment } = await withClient({ email: 'client@example.ru' }, { payment_subject: 'Service' })
    expect(payment.receipt.items).toEqual([
      {
        description: 'Screen repair',
        quantity: 1,
        amount: { value: '1500.00', currency: 'RUB' },
        vat_code: 11,
        payment_subject: 'service',
        payment_mode: 'full_payment',
      },
    ])
  })

  test.each([
    [{ email: ' client@example.ru ', phone: '+79001234567' }, { email: 'client@example.ru' }],
    [{ email: 'none', phone: '+7 (900) 123-45-67' }, { phone: '79001234567' }],
    [{ phone: 79001234567 }, { phone: '79001234567' }],
    [{ phone: '89001234567' }, { phone: '79001234567' }],
    [{ phone: '900 123 45 67' }, { phone: '79001234567' }],
    [{ phone: '8 (495) 123–45–67' }, { phone: '74951234567' }],
    [{ phone: '+84 912 345 678' }, { phone: '84912345678' }],
  ])('for the client %o goes to %o', async (client, customer) => {
    const { payment } = await withClient(client)
    expect(payment.receipt.customer).toEqual(customer)
  })

  test.each([
    [{ name: 'A client' }, 'this dialog has neither'],
    [{ phone: '123-45-67', email: 'a@b' }, 'not a valid one'],
  ])('for the client %o stops the payment, until the dialog has a contact', async (client, why) => {
    const { kassa, shop } = await withClient(client)
    expect(kassa.calls).toEqual([])
    expect(await shop.needs()).toMatchObject([{ reason: expect.stringContaining(why) }])
    await shop.dialog.say({ client: { email: 'client@example.ru' } })
    await shop.ask(RUB_1500)
    expect(shop.links()).toHaveLength(1)
  })

  test('stays as it was on a retry, though the client has given an email since', async () => {
    const options = { config: { vat_code: 1 }, message: { client: { phone: '+79001234567' } } }
    const { kassa, shop } = await open(options, WITH_RECEIPTS)
    kassa.faults.push('lose')
    await shop.ask(RUB_1500)
    await shop.dialog.say({ client: { email: 'client@example.ru' } })
    await shop.wait(120)
    expect(kassa.payments).toMatchObject([{ receipt: { customer: { phone: '79001234567' } } }])
    expect(shop.links()).toHaveLength(1)
  })
})

describe('a notification', () => {
  test('is refused unless the API confirms it', async () => {
    const { kassa, shop, payment } = await openWithLink()
    const before = await shop.dialog.history()
    const claim = (event, fields) => ({ type: 'notification', event, object: { ...payment, ...fields } })
    const unproven = [
      claim('payment.succeeded', { status: 'succeeded', paid: true }),
      claim('payment.canceled', { status: 'canceled' }),
      claim('payment.succeeded', { id: 'unknown' }),
      claim('payment.succeeded', { id: '../me' }),
      claim('refund.succeeded', { payment_id: payment.id }),
      kassa.refund(payment, '1500.00', 'pending'),
      {},
    ]
    for (const hook of unproven) expect((await shop.hook(hook)).status, JSON.stringify(hook)).toBe(401)
    expect((await shop.post('not JSON')).status).toBe(401)
    expect(await shop.dialog.history()).toEqual(before)
    expect(await shop.status()).toMatchObject({ ok: true })
  })

  test('is read from the API, whatever its own body says of the money or the dialog', async () => {
    const { kassa, shop, payment } = await openWithLink()
    const notification = kassa.pay(payment)
    Object.assign(notification.object, { amount: { value: '1.00', currency: 'USD' }, metadata: { dialog_id: 'other' } })
    await shop.hear(notification)
    expect(await shop.inputs('payment.confirmed')).toMatchObject([{ amount: '1500.00', currency: 'RUB' }])
  })

  test.each([[[500, '']], [[429, '']], [[401, '']], ['lose']])(
    'fails while the API gives %o, and counts when it comes again',
    async (fault) => {
      const { kassa, shop, payment } = await openWithLink()
      const notification = kassa.pay(payment)
      kassa.faults.push(fault)
      expect((await shop.hook(notification)).status).toBe(500)
      expect(await shop.status()).toMatchObject({ ok: false })
      await shop.hear(notification)
      expect(shop.thanks()).toHaveLength(1)
      expect(await shop.status()).toMatchObject({ ok: true })
    },
  )

  test('of money that is only held confirms nothing', async () => {
    const { kassa, shop, payment } = await openWithLink()
    await shop.hear(kassa.pay(Object.assign(payment, { capture: false })))
    expect(await shop.inputs('payment.confirmed')).toEqual([])
  })

  test('of test money confirms nothing under a live key', async () => {
    const { kassa, shop, payment } = await openWithLink({}, { test: false })
    await shop.hear(kassa.pay(kassa.addPayment({ amount: payment.amount, metadata: payment.metadata, test: true })))
    expect(await shop.inputs('payment.confirmed')).toEqual([])
    await shop.hear(kassa.pay(payment))
    expect(shop.thanks()).toHaveLength(1)
  })

  test('of each refund counts once, before its payment too', async () => {
    const { kassa, shop, payment } = await openWithLink()
    const paid = kassa.pay(payment)
    const refunds = [kassa.refund(payment, '500.00'), kassa.refund(payment, '500.00')]
    await shop.hear(...refunds, paid, ...refunds)
    expect(await shop.inputs('payment.refunded')).toMatchObject(
      refunds.map(({ object }) => ({ payment_id: payment.id, refund_id: object.id, amount: '500.00' })),
    )
  })
})
