import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ok, openTestService } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

const ROUTE = '/elo-block3-planner'
const FUNNEL = {
  current_stage: 'intake',
  changed: true,
  behavior_type: 'COLLECT_REQUIRED',
  response: { type: 'ask_field', field: 'device' },
  actions: [{ action_type: 'send_template', action_config: { template_id: 'form' }, priority: 2 }],
}
const CLEAN = {
  tenant_id: 'shop',
  dialog_id: 'chat',
  trace_id: 'trace',
  text: 'Hello',
  channel_id: 1,
  is_new_client: false,
  is_new_dialog: true,
  operator_mode: 'semi_auto',
  context: { requires_escalation: false },
  extracted: { entities: [{ type: 'brand', value: 'Acme' }] },
  funnel: FUNNEL,
}

async function tryOut(body, headers) {
  const { plan, planner, ...rest } = await ok(service.call('POST', `${ROUTE}?dry_run=true`, body, headers))
  return { decided: { ...plan, plan_id: null, rules: planner.rules, held: planner.dialog.pending.held_actions }, rest }
}

describe('an ordinary variant plans as the clean body does', () => {
  test.each([
    ['booleans as strings', { is_new_client: 'false', is_new_dialog: ' TRUE' }],
    ['booleans as 0 and 1', { is_new_client: 0, is_new_dialog: '1' }],
    ['a number as a string', { channel_id: '1' }],
    ['a number as an id', { dialog_id: 42 }],
    [
      'objects as JSON strings',
      { funnel: JSON.stringify(FUNNEL), context: '{}', extracted: JSON.stringify(CLEAN.extracted) },
    ],
    ['a list as a JSON string', { funnel: { ...FUNNEL, actions: JSON.stringify(FUNNEL.actions) } }],
    [
      'a flat action alone, in capitals',
      { funnel: { ...FUNNEL, actions: { type: 'SEND-TEMPLATE', template_id: 'form', priority: '2' } } },
    ],
    [
      'a config of "null" beside flat fields',
      { funnel: { ...FUNNEL, actions: { type: 'send_template', action_config: 'null', template_id: 'form' } } },
    ],
    ['empty strings', { channel_account_id: '', is_new_client: '', channel_id: '', message_id: '', media: '' }],
    ['nulls', { channel_account_id: null, is_new_client: null, context: null, media: null }],
    [
      'letter case, spaces and dashes',
      { operator_mode: ' Semi-Auto', funnel: { ...FUNNEL, response: { type: 'ASK-FIELD ', field: 'device' } } },
    ],
    ['a wrapped extracted value', { context: { requires_escalation: { value: 'false', confidence: 0.9 } } }],
    ['context names that only governance reads', { context: { emotion: 'calm', trust_score: 'high', priority: 3 } }],
  ])('%s', async (_name, fields) => {
    const { decided, rest } = await tryOut({ ...CLEAN, ...fields })
    expect(decided).toEqual((await tryOut(CLEAN)).decided)
    expect(rest).toMatchObject(fields)
  })

  test.each([
    ['an array of one', [CLEAN]],
    ['a webhook node', { headers: { host: 'n8n' }, params: {}, query: {}, body: CLEAN }],
    ['a webhook node in an array, its body a string', [{ headers: {}, body: JSON.stringify(CLEAN) }]],
    ['an item', [{ json: CLEAN, pairedItem: { item: 0 } }]],
    ['one JSON string', JSON.stringify(JSON.stringify(CLEAN))],
    ['a byte-order mark and CRLF', `\uFEFF${JSON.stringify(CLEAN, null, 2).replaceAll('\n', '\r\n')}\r\n`],
  ])('%s, of which only the message passes through', async (_name, body) => {
    const { decided, rest } = await tryOut(body, { 'content-type': 'application/x-www-form-urlencoded' })
    expect(decided).toEqual((await tryOut(CLEAN)).decided)
    expect(rest).toEqual({ ...CLEAN, block3_duration_ms: expect.any(Number) })
  })
})

test("a message's own body and headers fields are no wrapper", async () => {
  const fields = { body: { a: 1 }, headers: { b: 2 } }
  expect((await tryOut({ ...CLEAN, ...fields })).rest).toMatchObject(fields)
})

test("the service's own fields are replaced, and every other value keeps its exact text", async () => {
  const dialog = await service.dialog()
  const exact = '"n":[1.0,9007199254740993,1E5],"__proto__":{"x":1},"s":"\\u0000\\ud83d"'
  const forged = { plan: 'x', planner: 'x', event: 'x', operator_response: 'x', block3_duration_ms: 'x', trace_id: '' }
  const { text, body } = await service.call(
    'POST',
    ROUTE,
    JSON.stringify(dialog.message(forged)).replace(/}$/, `,${exact}}`),
  )
  expect(text).toContain(exact)
  expect(text).not.toContain('"x"}')
  expect(body).toMatchObject({ plan: { should_respond: true }, trace_id: expect.stringMatching(/^[0-9a-f-]{36}$/) })
  expect(Object.keys(body)).not.toContain('event')
  expect(Object.keys(body)).not.toContain('operator_response')
})

test('ids are opaque, except that UUIDs ignore letter case and numbers are their digits', async () => {
  const uuid = '987FCDEB-51A2-3BC4-D567-890123456789'
  const post = (idJson) => ok(service.call('POST', ROUTE, `{"tenant_id":"ids","dialog_id":${idJson},"text":"x"}`))
  const versionOf = async (id) => (await (await service.dialog(undefined, { tenant: 'ids', id })).view()).version
  const odd = ['a/b?c#d%41 é😀', "'; --", '😀'.repeat(128)]
  for (const id of [uuid, uuid.toLowerCase(), 'Chat', 'chat', '9007199254740993', ...odd])
    await post(JSON.stringify(id))
  await post('9007199254740993')
  expect(await Promise.all([uuid, 'Chat', '9007199254740993', ...odd].map(versionOf))).toEqual([2, 1, 2, 1, 1, 1])
})

describe('bad input names its field and changes nothing', () => {
  test.each([
    [{ operator_mode: 'semi' }, 'operator_mode', /auto, semi_auto, manual/],
    [{ dialog_id: undefined }, 'dialog_id', /required/],
    [{ text: null }, 'text', /text, media and funnel/],
    [{ client_id: 'x'.repeat(129) }, 'client_id', /128/],
    [{ trace_id: 'a\nb' }, 'trace_id', /control/],
    [{ message_id: '\ud83d' }, 'message_id', /id/],
    [{ is_new_dialog: 'maybe' }, 'is_new_dialog', /true or false/],
    [{ channel_id: `${'1'.repeat(200_000)}x` }, 'channel_id', /number/],
    [{ funnel: '{"current_stage":' }, 'funnel', /object/],
    [{ funnel: { masks: { complete: [] } } }, 'funnel.masks.complete', /true or false/],
    [{ funnel: { actions: [{ url: 'x' }] } }, 'funnel.actions.0', /action/],
    [{ extracted: { entities: [{ value: 1 }] } }, 'extracted.entities.0.type', /required/],
  ])('%j', async (fields, path, message) => {
    const dialog = await service.dialog()
    const { status, headers, body } = await dialog.post(fields)
    expect([status, headers.get('content-type')]).toEqual([422, 'application/problem+json'])
    expect(body).toMatchObject({
      status,
      code: 'invalid_input',
      errors: [{ path, message: expect.stringMatching(message) }],
    })
    expect((await service.call('GET', dialog.path)).status).toBe(404)
  })

  test.each([
    ['nothing', '', 400, 'not_json'],
    ['cut-off JSON', '{"text":', 400, 'not_json'],
    ['Latin-1', Buffer.from('{"text":"é"}', 'latin1'), 400, 'not_utf8'],
    ['two messages', [CLEAN, CLEAN], 422, 'invalid_input'],
    ['a number', '7', 422, 'invalid_input'],
  ])('%s', async (_name, body, status, code) => {
    expect(await service.call('POST', ROUTE, body)).toMatchObject({ status, body: { code } })
  })

  test.each([
    [{ type: 'operator.wave' }, 'type'],
    [{ type: 'operator.reply', text: ' ' }, 'text'],
    [{ type: 'mode.set' }, 'mode'],
    [{ type: 'payment.confirmed', payment_id: 'p', amount: '1,500' }, 'amount'],
    [{ type: 'payment.confirmed', payment_id: 'p', amount: '1,50,0.00' }, 'amount'],
    [{ type: 'payment.confirmed', payment_id: 'p', amount: -1 }, 'amount'],
  ])('the event %j', async ({ type, ...fields }, path) => {
    expect(await (await service.dialog()).attempt(type, fields)).toMatchObject({
      status: 422,
      body: { errors: [{ path }] },
    })
  })

  test.each(['limit=0', 'limit=ten', 'cursor=nonsense', 'wait_for_event=rain', `cursor=${btoa('[1e300,"a"]')}`])(
    'the query %s',
    async (query) => {
      const answer = await service.call('GET', `/v1/tenants/shop/dialogs?${query}`)
      expect(answer).toMatchObject({ status: 422, body: { errors: [{ path: query.split('=')[0] }] } })
    },
  )
})

test.each([1500, '1500.00', '01500.0', '1 500,00', '1,500.00', '1.500,00'])('the amount %j is 1500', async (amount) => {
  const { dialog } = await (await service.dialog()).send('payment.requested', {
    payment_id: 7,
    amount,
    currency: ' rub',
  })
  expect(dialog.payment).toEqual({ payment_id: '7', amount: '1500', currency: 'RUB' })
})

test('minor units pay an amount, and the history shows what they came to', async () => {
  const dialog = await service.dialog()
  await dialog.send('payment.requested', { payment_id: 'p', amount: 19.9 * 3, currency: 'EUR' })
  const { plan } = await dialog.send('payment.confirmed', { payment_id: 'p', amount_minor: 5970, currency: 'eur' })
  expect(plan.response_goal.type).toBe('confirm')
  const paid = (await dialog.history()).find(({ type }) => type === 'payment.confirmed')
  expect(paid.input).toMatchObject({ amount_minor: 5970, amount: '59.7' })
})

test('both sides of the depth limit', async () => {
  const dialog = await service.dialog()
  const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels))
  expect((await dialog.post({ extra: nested(63) })).status).toBe(200)
  expect(await dialog.post({ extra: nested(64) })).toMatchObject({ status: 422, body: { code: 'too_deep' } })
})

test.each([
  ['funnel.actions', (items) => ({ funnel: { actions: items } })],
  ['extracted.entities', (items) => ({ extracted: { entities: items } })],
])('both sides of the limit on %s', async (path, holding) => {
  const dialog = await service.dialog()
  expect((await dialog.post(holding(Array(1000).fill({ type: 'call_http' })))).status).toBe(200)
  expect((await dialog.post(holding(Array(1001).fill(0)))).body.errors).toEqual([
    { path, message: 'must have at most 1000 items', code: 'too_many_items', params: { max: 1000 } },
  ])
})

test.each([
  ['2028-02-29', 200],
  ['2026-02-29', 422],
  ['2026-04-31T10:00:00Z', 422],
  ['2026-13-01', 422],
])('since=%s gets %i', async (since, status) => {
  expect((await service.call('GET', `/v1/tenants/shop/stats?since=${since}`)).status).toBe(status)
})

test('an event sent as a dry run is refused, not applied', async () => {
  const dialog = await service.dialog()
  const send = (query) => service.call('POST', `${dialog.path}/events?${query}`, { type: 'operator.takeover' })
  expect(await send('dry_run=true')).toMatchObject({ status: 422, body: { errors: [{ path: 'dry_run' }] } })
  expect((await ok(send('dry_run=false'))).dialog.version).toBe(1)
})

test('a dry run asked for with no value is still a dry run', async () => {
  const dialog = await service.dialog()
  expect((await ok(service.call('POST', `${ROUTE}?dry_run`, dialog.message()))).planner.status).toBe('dry_run')
  expect((await ok(service.call('POST', `${ROUTE}?dry_run=false`, dialog.message()))).planner).toMatchObject({
    status: 'planned',
    dialog: { version: 1 },
  })
})

test('an unknown route is a 404, and a wrong method a 405', async () => {
  expect(await service.call('GET', '/v1/nothing')).toMatchObject({ status: 404, body: { code: 'not_found' } })
  const { status, headers } = await service.call('GET', ROUTE)
  expect([status, headers.get('allow')]).toEqual([405, 'POST'])
})
