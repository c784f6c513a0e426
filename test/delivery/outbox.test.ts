import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest'
import { claimLanes } from '../../src/store/outbox/claim-lanes.js'
import { settleLanes } from '../../src/store/outbox/settle-lanes.js'
import { DATABASES, ok, openTestService, SECRET, startExecutor } from '../support/service.js'

const PROMO = { funnel: { behavior_type: 'SEND_PROMO', actions: ['send_template', 'call_http'] } }
const SEMI = { operator_mode: 'semi_auto' }
const typesOf = (plan) => plan.actions_to_execute.map((action) => action.action_type)

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  const answers = new Map()
  beforeAll(async () => {
    executor = await startExecutor()
    executor.respond = ({ body }, response) => (answers.get(body.dialog_id) ?? (() => response.end()))(response, body)
    service = await openTestService(
      database,
      { executorUrl: executor.url, executorSecret: SECRET },
      { nowMs: Date.now() },
    )
  })
  beforeEach(() => answers.clear())
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  const answerWith = (dialog, status, headers) =>
    answers.set(dialog.id, (response) => response.writeHead(status, headers).end())
  const bodiesOf = (dialog) => executor.attemptsFor(dialog).map(({ body }) => body)
  const idsOf = (dialog) => bodiesOf(dialog).map(({ plan }) => plan.plan_id)
  const deliverAfter = async (seconds) => {
    await service.pass(seconds)
    await service.deliver()
  }
  const retry = (dialog, plan) => service.call('POST', `${dialog.tenantPath}/deliveries/${plan.plan_id}/retry`)

  test('a delivery is the message with its plan, signed as a Standard Webhook', async () => {
    const dialog = await service.dialog()
    const message = dialog.message({ text: 'Привет', extra: [1] })
    const { plan } = await ok(service.call('POST', '/elo-block3-planner', message))
    await service.deliver()
    const [{ raw, headers }] = executor.attemptsFor(dialog)
    expect(new Webhook(SECRET).verify(raw, headers)).toEqual({
      ...message,
      plan,
      block3_duration_ms: expect.any(Number),
    })
    expect(headers['webhook-id']).toBe(plan.plan_id)
    expect((await dialog.read('/deliveries')).items).toEqual([])
  })

  test("another cause goes with its event, and with the latest message's fields as of then", async () => {
    const dialog = await service.dialog({ approval: { on_timeout: 'approve' } })
    await dialog.send('callback.received', { callback_id: 'c', data: { price: 9 } })
    await dialog.say({ external_chat_id: 'first', trace_id: 'm1' })
    await dialog.send('callback.requested', { callback_id: 'c', trace_id: 'e1' })
    await dialog.say({ external_chat_id: 'second', trace_id: 'm2', ...SEMI })
    await deliverAfter(300)
    expect(bodiesOf(dialog)).toMatchObject([
      { tenant_id: dialog.tenant, event: { type: 'callback.received' } },
      { external_chat_id: 'first' },
      { external_chat_id: 'first', trace_id: 'e1', event: { type: 'callback.received', data: { price: 9 } } },
      { external_chat_id: 'second' },
      {
        external_chat_id: 'second',
        trace_id: 'm2',
        event: { type: 'timer.approval' },
        operator_response: { approved: true, operator_id: null },
      },
    ])
  })

  test.each([500, 404, 302])('a %i is retried later, and holds back only its own dialog', async (status) => {
    const [failing, other] = [await service.dialog(), await service.dialog()]
    answerWith(failing, status, { location: executor.url })
    const plans = [await failing.say(), await failing.say(), await other.say()].map((plan) => plan.plan_id)
    await service.deliver()
    expect([idsOf(failing), idsOf(other)]).toEqual([[plans[0]], [plans[2]]])
    expect((await failing.read('/deliveries?status=pending')).items).toMatchObject([
      { plan_id: plans[0], attempts: 1, last_error: `HTTP ${status}` },
      { plan_id: plans[1], attempts: 0 },
    ])
    answers.clear()
    await deliverAfter(0.5)
    expect(idsOf(failing)).toEqual([plans[0], plans[0], plans[1]])
  })

  test('an executor that hangs on one dialog goes on getting the others', async () => {
    const [slow, other] = [await service.dialog(), await service.dialog()]
    const hanging = new Promise((resolve) => answers.set(slow.id, resolve))
    await slow.say()
    await service.runtime.dispatcher.round()
    const response = await hanging
    await Promise.all([slow.say(), other.say()])
    await service.runtime.dispatcher.round()
    await vi.waitFor(() => expect(idsOf(other)).toHaveLength(1), { timeout: 10_000 })
    expect(idsOf(slow)).toHaveLength(1)
    answers.clear()
    response.end()
    await vi.waitFor(async () => expect(await service.deliver().then(() => idsOf(slow))).toHaveLength(2), {
      timeout: 10_000,
    })
  })

  test('Retry-After is honoured, unless someone asks for a retry', async () => {
    const dialog = await service.dialog()
    answerWith(dialog, 429, { 'retry-after': '60' })
    const plan = await dialog.say()
    await service.deliver()
    await deliverAfter(59)
    expect(idsOf(dialog)).toHaveLength(1)
    await deliverAfter(1)
    expect(idsOf(dialog)).toHaveLength(2)
    answers.clear()
    await ok(retry(dialog, plan))
    await service.deliver()
    expect(idsOf(dialog)).toHaveLength(3)
    expect((await retry(dialog, plan)).status).toBe(404)
  })

  test('a lane is taken over when its lease runs out, and what the old holder then says changes nothing', async () => {
    const dialog = await service.dialog()
    const { db } = service.runtime.store
    const { nowMs } = service.clock
    const lease = '00000000-0000-4000-8000-000000000000'
    await dialog.say()
    await claimLanes(db, {
      nowMs,
      untilMs: nowMs + 25_000,
      lease,
      healthy: 100,
      failing: 0,
      most: 100,
      busy: '{}',
      hasDefault: true,
    })
    await deliverAfter(24)
    expect(idsOf(dialog)).toEqual([])
    answerWith(dialog, 500)
    await deliverAfter(1)
    await settleLanes(db, [
      {
        tenant_id: dialog.tenant,
        dialog_id: dialog.id,
        lane: 'main',
        lease,
        seq: 1,
        outcome: 'delivered',
        due_ms: nowMs,
      },
    ])
    expect((await dialog.read('/deliveries')).items).toMatchObject([{ attempts: 1 }])
  })

  test.each([
    ['a takeover', (dialog) => dialog.send('operator.takeover')],
    ['the tenant going manual', (dialog) => dialog.configure({ operator_mode: 'manual' })],
  ])('a queued reply goes out muted after %s', async (_name, stepIn) => {
    const dialog = await service.dialog()
    const { plan_id } = await dialog.say(PROMO)
    await stepIn(dialog)
    await service.deliver()
    const [{ plan }] = bodiesOf(dialog)
    expect(plan).toMatchObject({ plan_id, should_respond: false, skip_response: true })
    expect(typesOf(plan)).toEqual(['notify_operator', 'call_http'])
  })

  test('an action that was forbidden while its plan was queued does not go out', async () => {
    const dialog = await service.dialog()
    await dialog.say(PROMO)
    await dialog.configure({ governance: { enabled: true, invariants: { forbidden_actions: ['call_http'] } } })
    await service.deliver()
    expect(typesOf(bodiesOf(dialog)[0].plan)).toEqual(['send_template'])
  })

  test('a refused plan is dead at once and escalates, once, even if the alarm is refused too', async () => {
    const dialog = await service.dialog()
    answerWith(dialog, 422)
    await dialog.say()
    await service.deliver()
    expect((await dialog.history()).map(({ type, actor }) => [type, actor])).toEqual([
      ['message', 'client'],
      ['delivery.failed', 'outbox'],
    ])
    expect((await dialog.read('/dialogs?wait_for_event=operator_response')).items).toHaveLength(1)
    expect((await dialog.read('/deliveries?status=dead')).items).toMatchObject([{ seq: 1 }, { seq: 2 }])
    expect((await dialog.read('/deliveries?status=pending')).items).toEqual([])
  })

  test('a dead reply can be retried until a later reply has gone out', async () => {
    const dialog = await service.dialog({ operator_mode: 'manual' })
    await dialog.send('vip.set', { is_vip: false })
    const reply = async (text) => (await dialog.send('operator.reply', { text })).plan
    answerWith(dialog, 400)
    const [first, second] = [await reply('first'), await reply('second')]
    await service.deliver()
    expect([await dialog.maySend(first), await dialog.maySend(second)]).toEqual([true, true])
    answers.clear()
    await ok(retry(dialog, second))
    await service.deliver()
    expect(await dialog.maySend(first)).toBe(false)
    await ok(retry(dialog, first))
    await service.deliver()
    expect(bodiesOf(dialog).slice(-2)).toMatchObject([
      { plan: { plan_id: second.plan_id, approved_text: 'second' } },
      { plan: { plan_id: first.plan_id, should_respond: false, approved_text: null } },
    ])
    expect(await dialog.maySend(first)).toBe(false)
  })

  test('after a day of failures a plan is dead, and the next one goes on', async () => {
    const dialog = await service.dialog()
    const first = await dialog.say()
    answers.set(dialog.id, (response, { plan }) => response.writeHead(plan.plan_id === first.plan_id ? 500 : 200).end())
    const second = await dialog.say()
    await deliverAfter(86_399)
    expect(idsOf(dialog)).not.toContain(second.plan_id)
    await deliverAfter(1)
    expect(idsOf(dialog)).toContain(second.plan_id)
    expect((await dialog.read('/deliveries')).items).toMatchObject([{ plan_id: first.plan_id, status: 'dead' }])
  })
})

test('with no executor nothing is queued', async () => {
  const service = await openTestService()
  const dialog = await service.dialog()
  await dialog.say()
  expect((await dialog.read('/deliveries')).items).toEqual([])
  await service.close()
})
