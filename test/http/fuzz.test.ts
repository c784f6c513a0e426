import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { eventSchema } from '../../src/contract/events.js'
import { DEFAULT_SETTINGS } from '../../src/contract/settings.js'
import { ROUTES } from '../../src/http/routes/index.js'
import { openTestService } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService()
  const dialog = await service.dialog(
    { governance: { enabled: true }, graph_enabled: true },
    { tenant: 'shop', id: 'chat' },
  )
  await dialog.say()
})
afterAll(() => service.close())

const BIG = '<big integer>'
const awkward = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    '\u0000',
    '\ud83d',
    '__proto__',
    'constructor',
    'true',
    '1e999',
    '{',
    '[]',
    '{"value":1}',
    'null',
    BIG,
  ),
  fc.constantFrom(
    null,
    true,
    0,
    -1,
    0.5,
    1e308,
    1e-320,
    2 ** 31,
    [],
    {},
    [[]],
    [null],
    { value: {} },
    { toJSON: 1, toString: 1 },
  ),
  fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
)

const MESSAGE = {
  tenant_id: 'shop',
  dialog_id: 'chat',
  trace_id: null,
  message_id: null,
  channel_account_id: 'account',
  text: 'Hello',
  media: { id: 1 },
  operator_mode: 'semi_auto',
  context: {
    priority: 'high',
    requires_escalation: false,
    emotion: { valence: 0, arousal: 0 },
    sentiment: 'neutral',
    trust_score: 1,
  },
  extracted: { entities: [{ type: 'brand', value: 'Acme', confidence: 1 }] },
  funnel: {
    current_stage: 'a',
    previous_stage: 'b',
    changed: true,
    masks: { complete: true },
    response: { type: 'cta_detected', action: 'book', field: 'x', template_id: 't' },
    actions: [{ type: 'send_template', priority: 1, action_config: { a: 1 } }],
  },
  response_goal: { type: 'inform', tone: 'formal' },
  actions_to_execute: ['close_dialog'],
}
const EVENT = {
  plan_id: 'p',
  text: 't',
  reason: 'r',
  operator_id: 'o',
  force: true,
  mode: null,
  is_vip: false,
  to: 'A',
  data: {},
}
const MONEY = { payment_id: 'p', callback_id: 'c', amount: 1, currency: 'RUB', trace_id: 't' }
const SETTINGS = {
  ...DEFAULT_SETTINGS,
  stages: { a: { on_enter_actions: ['x'], wait_for: null } },
  prompts: { a: 'b' },
  channel_accounts: { a: { operator_mode: 'auto' } },
}
const LOOP = {
  comparisons: [
    {
      comparison_set_id: 's',
      loop_id: 'l',
      timestamp: '2026-01-04',
      candidate_plans: [{ plan_id: 'a' }],
      evaluation_parameters: { trust_weight: 1 },
    },
  ],
  rejections: [{ loop_id: 'l', plan_id: 'a', triggering_metric: 'trust', rejection_reason: 'r' }],
}
const REQUESTS = [
  ...['block3-planner', 'response-planner', 'action-planner', 'mode-router'].map((name) => [
    'POST',
    `/elo-${name}`,
    MESSAGE,
  ]),
  ['POST', '/v1/tenants/shop/loops/l/check', LOOP],
  ['PUT', '/v1/tenants/other/settings', SETTINGS],
  ['POST', '/v1/tenants/other/replay', { settings: SETTINGS, since: '2026-01-01', max_dialogs: 5 }],
  ['POST', '/v1/keys', { name: 'n', role: 'admin', tenant_id: 't' }],
  ['POST', '/v1/tenants/shop/action-plans/desk/events', { type: 'interview.done', requirements: 'r' }],
]
const EVENTS = eventSchema.options.map(({ shape }) => [
  'POST',
  '/v1/tenants/shop/dialogs/chat/events',
  { type: shape.type.value, ...EVENT, ...MONEY },
])

function places(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
}

function expectNoCrash({ status, body, text }) {
  expect(status, text).toBeLessThan(500)
  if (status >= 400) expect(body).toMatchObject({ status, code: expect.any(String) })
}

test.each([
  ['requests', REQUESTS],
  ['events', EVENTS],
])('%s with awkward values are never a 500', async (_name, samples) => {
  const statuses = new Set()
  const edits = fc.array(fc.tuple(fc.nat(), awkward), { minLength: 1, maxLength: 2 })
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), edits, async ([method, path, sample], changes) => {
      const body = structuredClone(sample)
      for (const [index, value] of changes) {
        const all = places(body)
        const [parent, key] = all[index % all.length]
        parent[key] = structuredClone(value)
      }
      const answer = await service.call(
        method,
        path,
        JSON.stringify(body).replaceAll(`"${BIG}"`, '123456789012345678901'),
      )
      statuses.add(answer.status)
      expectNoCrash(answer)
    }),
    { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 600) },
  )
  expect([...statuses]).toEqual(expect.arrayContaining([200, 422]))
})

test('damaged bytes are never a 500', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.nat(3), fc.uint8Array({ maxLength: 3 }), async (at, cut, inserted) => {
      const clean = Buffer.from(JSON.stringify(MESSAGE))
      const start = at % clean.length
      const body = Buffer.concat([clean.subarray(0, start), inserted, clean.subarray(start + cut)])
      expectNoCrash(await service.call('POST', '/elo-block3-planner', body))
    }),
    { seed: 6, numRuns: 400 },
  )
})

test('awkward paths and queries are never a 500', async () => {
  const routes = ROUTES.filter(({ path, body }) => !body && path.startsWith('/v1/') && !path.endsWith('/stream'))
  const cursor = awkward.map((value) => Buffer.from(JSON.stringify(value)).toString('base64url'))
  const part = fc.oneof(
    fc.constantFrom('%00', '%ff', '%', 'shop', 'chat', '-1', '1e99', '0000-00-00', '9999-12-31', '%F0%9F%98%80'),
    cursor,
  )
  const name = fc.constantFrom('cursor', 'limit', 'since', 'assignee', 'loop_id', 'status', 'order')
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...routes), part, name, part, async ({ method, path }, param, key, value) => {
      const filled = path.replace(':tenant_id', 'shop').replace(/:\w+(\{.*\})?/g, param)
      expectNoCrash(await service.call(method, `${filled}?${key}=${value}`))
    }),
    { seed: 7, numRuns: 600 },
  )
})
