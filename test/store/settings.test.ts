import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { DATABASES, ok, openTestService } from '../support/service.js'

describe.each(DATABASES)('settings on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  const freshPath = async () => `${(await service.dialog()).tenantPath}/settings`

  test('a tenant starts with the defaults, and PUT replaces the whole document', async () => {
    const path = await freshPath()
    const defaults = await ok(service.call('GET', path))
    expect(defaults).toMatchObject({
      operator_mode: 'auto',
      approval: { timeout_seconds: 300 },
      governance: { enabled: false },
    })
    await ok(
      service.call('PUT', path, {
        tone: 'formal',
        prompts: { a: 'b' },
        stages: { s: {} },
        channel_accounts: { c: {} },
      }),
    )
    await ok(service.call('PUT', path, {}))
    expect(await ok(service.call('GET', path))).toEqual(defaults)
  })

  test('what PUT answered is what GET reads, and it can be PUT again', async () => {
    const path = await freshPath()
    const written = {
      operator_mode: 'Semi-Auto',
      prompts: { constructor: 'a\u0000\ud83d', 'device.brand': 'Какая марка?' },
      stages: { intake: { on_enter_actions: ['create_intake', { type: 'call_http', chat: 'BIG' }] } },
      channel_accounts: { 'AAAAAAAA-0000-0000-0000-000000000000': { operator_mode: 'manual' } },
      approval: { timeout_seconds: null, max_redrafts: '1' },
      payment: { timeout_seconds: '0.5' },
    }
    const put = await service.call('PUT', path, JSON.stringify(written).replace('"BIG"', '9007199254740993'))
    const get = await service.call('GET', path)
    expect(get.body).toEqual(put.body)
    expect(get.text).toContain('"chat":9007199254740993')
    expect(get.body).toMatchObject({
      operator_mode: 'semi_auto',
      prompts: written.prompts,
      channel_accounts: { 'aaaaaaaa-0000-0000-0000-000000000000': { operator_mode: 'manual' } },
      approval: { timeout_seconds: null, on_timeout: 'escalate', max_redrafts: 1 },
      payment: { timeout_seconds: 0.5 },
    })
    const etags = [put, get, await service.call('PUT', path, get.text)].map(({ headers }) => headers.get('etag'))
    expect(new Set(etags).size).toBe(1)
  })

  test('of two PUTs with the same If-Match, one gets a 412', async () => {
    const path = await freshPath()
    const headers = { 'if-match': (await service.call('GET', path)).headers.get('etag') }
    const answers = await Promise.all(['formal', 'casual'].map((tone) => service.call('PUT', path, { tone }, headers)))
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 412])
    expect((await ok(service.call('GET', path))).tone).toBe(answers.find(({ status }) => status === 200).body.tone)
  })

  test('thousands of prompts are stored', async () => {
    const path = await freshPath()
    const prompts = Object.fromEntries(Array.from({ length: 25_000 }, (_, n) => [`p${n}`, 'x']))
    await ok(service.call('PUT', path, { prompts }))
    expect((await ok(service.call('GET', path))).prompts).toEqual(prompts)
  })

  test.each([
    [{ operater_mode: 'manual' }, 'operater_mode'],
    [{ stages: { a: { wait: 'x' } } }, 'stages.a.wait'],
    [{ stages: { a: { wait_for: 'operator_approval' } } }, 'stages.a.wait_for'],
    [{ approval: { timeout_seconds: 0 } }, 'approval.timeout_seconds'],
    [{ escalation: { max_reminders: 1.5 } }, 'escalation.max_reminders'],
    ['{"prompts":{"__proto__":"x"}}', 'prompts.__proto__'],
    [{ prompts: { 'a\u0000': 'x' } }, 'prompts.a\u0000'],
    [
      { governance: { invariants: { forbidden_actions: ['Notify-Operator'] } } },
      'governance.invariants.forbidden_actions.0',
    ],
    [{ channel_accounts: { shop: { action_plan: 'desk' } } }, 'channel_accounts.shop.action_plan'],
  ])('%j is refused by name, and the old settings stay', async (settings, field) => {
    const path = await freshPath()
    await ok(service.call('PUT', path, { tone: 'formal' }))
    expect(await service.call('PUT', path, settings)).toMatchObject({
      status: 422,
      body: { errors: [{ path: field }] },
    })
    expect((await ok(service.call('GET', path))).tone).toBe('formal')
  })
})
