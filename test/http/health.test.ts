import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { faultCodeOf } from '../../src/connections/fault-code.js'
import { DATABASES, ok, openTestService, startExecutor } from '../support/service.js'

const executor = await startExecutor()
afterAll(() => executor.close())
const answerWith = (status) => {
  executor.respond = (_attempt, response) => response.writeHead(status).end()
}
beforeEach(() => answerWith(200))

describe.each(DATABASES)('with EXECUTOR_URL, on %s', async (database) => {
  const service = await openTestService(database, { executorUrl: executor.url.replace('//', '//shop:hunter2@') })
  afterAll(() => service.close())
  const now = () => new Date(service.clock.nowMs).toISOString()

  test('an outage shows from its first failure to its end, to its tenant alone', async () => {
    const first = await service.dialog({ operator_mode: 'auto' })
    const [second, refused] = await Promise.all([1, 2].map(() => service.dialog(undefined, { tenant: first.tenant })))
    answerWith(422)
    await refused.say()
    await service.deliver()
    answerWith(503)
    await first.say()
    await first.say()
    await service.deliver()
    const since = now()
    await service.pass(60)
    await service.deliver()
    await second.say()

    // The refused plan is dead, and so is the one that called an operator.
    expect(await first.read('/health')).toEqual({
      sending: { is_set_up: true, executor: 'default', channels: [], has_model: false, is_reported: false },
      failing: [{ connection: null, type: 'executor', since, code: 'server_error', error: 'HTTP 503' }],
      deliveries: { pending: 3, failing: 2, dead: 2, count_limit: 1000 },
    })
    expect(await (await service.dialog()).read('/health')).toMatchObject({ failing: [], deliveries: { pending: 0 } })
    answerWith(200)
    await service.pass(60)
    await service.deliver()
    expect(await first.read('/health')).toMatchObject({ failing: [], deliveries: { pending: 0, failing: 0, dead: 2 } })
  })

  test("a tenant's own executor is named once, with the time of its first failure", async () => {
    const dialog = await service.dialog({ operator_mode: 'auto' })
    await ok(service.call('PUT', `${dialog.tenantPath}/connections/n8n`, { type: 'executor', url: executor.url }))
    answerWith(401)
    await dialog.say()
    await service.deliver()
    const since = now()
    await service.pass(60)
    await service.deliver()
    expect(await dialog.read('/health')).toMatchObject({
      sending: { executor: 'own' },
      failing: [{ connection: 'n8n', since, code: 'unauthorized' }],
    })
  })
})

test('with nothing set up, a pipeline that reports its replies is recognised', async ({ onTestFinished }) => {
  const service = await openTestService()
  onTestFinished(() => service.close())
  const dialog = await service.dialog({ operator_mode: 'auto' })
  const { plan_id } = await dialog.say()
  await dialog.send('reply.ready', { plan_id, text: 'Hi' })
  expect((await dialog.read('/health')).sending).toMatchObject({ is_set_up: false, executor: null, is_reported: false })
  await dialog.send('reply.sent', { plan_id })
  expect((await dialog.read('/health')).sending).toMatchObject({ is_set_up: false, is_reported: true })
})

test.each([
  ['ECONNRESET', 'unreachable'],
  ['tg: api.telegram.org: ENOTFOUND', 'unreachable'],
  ['no answer in 15 s', 'timeout'],
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'certificate'],
  ['HTTP 302', 'wrong_address'],
  ['HTTP 422', 'refused'],
  ['Telegram answered getUpdates with 401: Unauthorized', 'unauthorized'],
  ['Stripe answered 429', 'rate_limited'],
  ["The model's account is out of credit (HTTP 429)", 'out_of_credit'],
  ["The model's answer was empty", 'other'],
])('%s is %s', (error, code) => expect(faultCodeOf(error)).toBe(code))
