// The lanes beside a dialog's replies, and each connection's share of the attempts.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { until } from '../support/process.js'
import { DATABASES, inWaves, ok, openTestService, startExecutor } from '../support/service.js'
import { CLIENT, connector, openShop, started } from './shop.js'
import { startStripe } from './stand-ins/stripe.js'

const SCREEN = { amount: '45', currency: 'EUR', description: 'Screen' }
const PAY = { action_type: 'request_payment', action_config: SCREEN }
const ACTIONS = ['call_http', 'book_appointment', 'notify_operator']

const typesIn = ({ body }) => body.plan.actions_to_execute.map((action) => action.action_type)

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  const attemptsFor = ({ tenant }) => executor.attempts.filter(({ body }) => body.tenant_id === tenant)

  async function withOwnExecutor(connect, status) {
    const own = await started(startExecutor())
    own.respond = (_attempt, response) => own.status && response.writeHead(own.status).end()
    await connect('own', { type: 'executor', url: own.url })
    return Object.assign(own, { status })
  }

  async function pipelineWithStripe(settings = {}) {
    const dialog = await service.dialog(settings)
    const stripe = await started(startStripe())
    await connector(service, dialog.tenantPath)('pay', stripe.config)
    return { dialog, stripe }
  }

  test("a channel's other actions go to the executor in a plan with no reply", async () => {
    const shop = await openShop(service)
    const { plan_id } = await shop.plan(ACTIONS)
    await service.settle()
    const [attempt, ...others] = attemptsFor(shop.dialog)
    expect([typesIn(attempt), others]).toEqual([['call_http', 'book_appointment'], []])
    expect(attempt.body.plan).toMatchObject({ plan_id, should_respond: false, skip_response: true })
    expect(shop.received()).toHaveLength(1)
  })

  test('a booking does not run when its reply was stopped, and internal actions do', async () => {
    const shop = await openShop(service)
    shop.model.next({ reply: '', handover: 'Unsure' })
    await shop.plan(ACTIONS)
    await service.settle()
    expect(attemptsFor(shop.dialog).map(typesIn)).toEqual([['call_http']])
  })

  test('a booking whose reply a rule caught runs once, after approval', async () => {
    const shop = await openShop(service, { approval: { required_for: { prices: true } } })
    shop.model.next({ reply: 'Booked, for €45.' })
    await shop.plan(['book_appointment'])
    await service.settle()
    expect(attemptsFor(shop.dialog)).toEqual([])
    await shop.dialog.send('operator.approve', { plan_id: (await shop.dialog.view()).pending.plan_id })
    await service.settle()
    expect(attemptsFor(shop.dialog).map(typesIn)).toEqual([['book_appointment']])
    expect(shop.received()).toEqual(['Booked, for €45.'])
  })

  test('a failing executor holds up no reply, and its dialog is listed once', async () => {
    const shop = await openShop(service)
    const own = await withOwnExecutor(shop.connect, 503)
    await shop.plan(['call_http'])
    await shop.ask('And another thing')
    expect(shop.received()).toHaveLength(2)
    expect(await shop.deliveries()).toMatchObject([{ lane: 'actions', last_error: 'HTTP 503' }])
    shop.bot.fail('sendMessage', { status: 429, parameters: { retry_after: 100 } })
    await shop.ask('Hello?')
    await shop.after(61)
    for (const needs of ['delivery', 'any'])
      expect((await shop.dialog.read(`/dialogs?needs=${needs}`)).items).toHaveLength(1)
    own.status = 200
    await shop.after(300)
    expect([await shop.deliveries(), await shop.needs(), attemptsFor(shop.dialog)]).toEqual([[], [], []])
  })

  test('actions that the executor refuses call a person, and can be tried again', async () => {
    const shop = await openShop(service)
    const own = await withOwnExecutor(shop.connect, 422)
    const { plan_id } = await shop.plan(['book_appointment'])
    await service.settle()
    expect(await shop.needs()).toEqual([
      expect.stringContaining('the executor did not take book_appointment (HTTP 422)'),
    ])
    expect(await shop.statuses()).toEqual(['sent'])
    own.status = 200
    await ok(service.call('POST', `${shop.dialog.tenantPath}/deliveries/${plan_id}/retry`))
    await service.settle()
    expect([own.attempts.length, shop.received().length, await shop.deliveries()]).toEqual([2, 1, []])
  })

  test('with no provider, request_payment passes through', async () => {
    const dialog = await service.dialog()
    await dialog.say({ funnel: { actions: [PAY] } })
    await service.settle()
    expect(attemptsFor(dialog).map(typesIn)).toEqual([['request_payment']])
  })

  test("with one, a pipeline's executor is given the link and never the action", async () => {
    const { dialog, stripe } = await pipelineWithStripe()
    const { plan_id } = await dialog.say({ funnel: { actions: [PAY] } })
    expect(await dialog.send('reply.ready', { plan_id, text: 'Here it is' })).toMatchObject({ send: true, actions: [] })
    await service.settle()
    const attempts = attemptsFor(dialog)
    expect(attempts.map(typesIn)).toEqual([[], []])
    expect(stripe.sessions.map(({ url }) => url)).toEqual([attempts[1].body.plan.approved_text])
  })

  test('no payment is made while a rule may yet catch the reply that asks for it', async () => {
    const { dialog, stripe } = await pipelineWithStripe({ approval: { required_for: { prices: true } } })
    const { plan_id } = await dialog.say({ funnel: { actions: [PAY] } })
    await service.settle()
    const { dialog: caught } = await dialog.send('reply.ready', { plan_id, text: 'That is €45' })
    await service.pass(1)
    await service.settle()
    expect(stripe.sessions).toEqual([])
    await dialog.send('operator.approve', { plan_id: caught.pending.plan_id })
    await service.pass(200)
    await service.settle()
    expect(stripe.sessions).toHaveLength(1)
  })

  test('a link ends with its wait, and a paid one is left alone', async () => {
    const { dialog, stripe } = await pipelineWithStripe()
    await dialog.say()
    for (const amount of ['45', '50']) {
      await dialog.send('operator.request_payment', { ...SCREEN, amount })
      await service.settle()
    }
    expect(stripe.sessions.map(({ status }) => status)).toEqual(['expired', 'open'])
    await dialog.send('payment.confirmed', { payment_id: stripe.sessions[1].id })
    await service.settle()
    expect(stripe.calls.filter(({ path }) => path.endsWith('/expire'))).toHaveLength(1)
  })

  test('a dialog that is closed while its payment is being made stays closed, and the link is ended', async () => {
    const { dialog, stripe } = await pipelineWithStripe()
    stripe.faults.push('lose')
    await dialog.say()
    await dialog.send('operator.request_payment', SCREEN)
    await service.settle()
    await dialog.send('operator.close')
    await service.pass(1)
    await service.settle()
    expect([(await dialog.view()).status, stripe.sessions.map(({ status }) => status)]).toEqual(['closed', ['expired']])
  })

  test('a queued call to pay gives way to a plain answer once the payment is in', async () => {
    const shop = await openShop(service, { stages: { pay: { wait_for: 'payment_confirmation' } } })
    shop.bot.join(CLIENT)
    await shop.dialog.say({
      funnel: { current_stage: 'pay', changed: true, response: { type: 'waiting' }, actions: ['send_invoice'] },
    })
    await shop.dialog.send('payment.confirmed', { payment_id: 'p' })
    await service.settle()
    const goals = (await shop.dialog.history()).flatMap(({ plan }) => plan?.response_goal.type ?? [])
    expect([goals, await shop.statuses()]).toEqual([
      ['waiting', 'confirm', 'inform'],
      ['not_sent', 'sent', 'sent'],
    ])
    expect([attemptsFor(shop.dialog), await shop.needs()]).toEqual([[], []])
  })

  test('a request that nobody could pay calls a person', async () => {
    const { dialog } = await pipelineWithStripe()
    await dialog.say({ funnel: { actions: [{ ...PAY, action_config: { ...SCREEN, amount: '0' } }] } })
    await service.settle()
    expect((await dialog.view()).needs).toMatchObject([
      { reason: expect.stringContaining('amount: must be more than 0') },
    ])
  })

  test('a connection that hangs uses up its own share and no other', async () => {
    const crowded = await service.dialog()
    const hanging = await withOwnExecutor(connector(service, crowded.tenantPath), null)
    await inWaves(300, (dialog_id) => crowded.say({ dialog_id }))
    const { dispatcher } = service.runtime
    await dispatcher.round()
    await until('its attempts to arrive', () => hanging.attempts.length === 256)
    expect(await dispatcher.round()).toBe(false)

    const [shop, pipeline] = [await openShop(service), await service.dialog()]
    await Promise.all([shop.hear('Hello'), pipeline.say()])
    await dispatcher.round()
    await until('the others to be served', () => shop.received().length + attemptsFor(pipeline).length === 2)
    expect(hanging.attempts).toHaveLength(256)
    hanging.close()
  })
})
