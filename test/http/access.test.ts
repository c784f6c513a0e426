import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createApp } from '../../src/http/app.js'
import { ROUTES } from '../../src/http/routes/index.js'
import { query } from '../../src/store/store.js'
import { callerOf, dialogOn, ok, openTestService } from '../support/service.js'

const ADMIN_KEY = 'test-admin-key-0123456789'
const as = (key) => ({ authorization: `Bearer ${key}` })
let service
beforeAll(async () => {
  service = await openTestService(undefined, { adminKey: ADMIN_KEY })
})
afterAll(() => service.close())

async function makeKey(role, tenant_id, by = ADMIN_KEY) {
  const { status, body } = await service.call('POST', '/v1/keys', { name: `${role}-1`, role, tenant_id }, as(by))
  expect(status).toBe(201)
  return body
}

/** The status of each guarded route, called with the key for the tenant `shop`. */
async function statusesFor(key) {
  const statuses = {}
  for (const { method, path, body } of ROUTES.filter(({ access }) => Array.isArray(access))) {
    const filled = path.replace(':tenant_id', 'shop').replace(/:\w+(\{.*\})?/g, 'x')
    const message = { tenant_id: 'shop', dialog_id: 'x', text: 'Hello' }
    const response = await service.app.request(filled, {
      method,
      body: body && JSON.stringify(message),
      headers: key ? as(key) : {},
    })
    await response.body?.cancel()
    statuses[`${method} ${path.replace('/v1/tenants/:tenant_id', '…').replace('/webhook', '')}`] = response.status
  }
  return statuses
}

const refusedIn = (statuses) => Object.keys(statuses).filter((name) => statuses[name] === 403)

test('only health, the reference and the pages are public', () => {
  const open = ROUTES.filter(({ access }) => access === 'public')
  expect(open.filter(({ method }) => method !== 'GET')).toEqual([])
  expect(open.map(({ path }) => path).filter((path) => /^\/(v1|elo|webhook|metrics)/.test(path))).toEqual([
    '/v1/schemas/:file',
  ])
})

test.each([undefined, 'not-a-key'])('every other route is a 401 with the key %s', async (key) => {
  expect(new Set(Object.values(await statusesFor(key)))).toEqual(new Set([401]))
  expect((await service.call('GET', '/v1/unknown')).status).toBe(401)
})

test('each role is refused exactly the routes that are not its own', async () => {
  const planning = ['block3-planner', 'response-planner', 'action-planner', 'mode-router'].map(
    (name) => `POST /elo-${name}`,
  )
  const adminOnly = [
    'DELETE …/dialogs/:dialog_id',
    'POST …/deliveries/retry',
    'POST …/deliveries/:plan_id/retry',
    'DELETE …/deliveries/:plan_id',
    'GET …/settings',
    'PUT …/settings',
    'GET …/connections',
    'GET …/connections/:name',
    'PUT …/connections/:name',
    'DELETE …/connections/:name',
    'POST …/connections/:name/test',
    'POST …/replay',
    'GET …/action-plans',
    'GET …/action-plans/:name',
    'PUT …/action-plans/:name',
    'POST …/action-plans/:name/events',
    'POST …/action-plans/:name/author',
    'GET …/action-plans/:name/versions/:version',
    'GET …/action-plans/:name/chart',
    'POST /v1/keys',
    'GET /v1/keys',
    'DELETE /v1/keys/:id',
    'POST /v1/keys/:id/sign-in-link',
  ]
  const refused = async (role) => refusedIn(await statusesFor((await makeKey(role)).key)).sort()
  expect(await refused('admin')).toEqual([])
  expect(await refused('pipeline')).toEqual(adminOnly.toSorted())
  expect(await refused('operator')).toEqual(
    [...adminOnly, ...planning, 'POST …/loops/:loop_id/check', 'POST …/playground'].sort(),
  )
})

test("another tenant's admin key reaches nothing of this one", async () => {
  const statuses = await statusesFor((await makeKey('admin', 'other')).key)
  const aboutTenants = Object.keys(statuses).filter((name) => /…|elo-|metrics/.test(name))
  expect(refusedIn(statuses)).toEqual(aboutTenants)
})

test.each([
  ['operator.takeover', {}, 'operator'],
  ['mode.set', { mode: 'auto' }, 'operator'],
  ['vip.set', { is_vip: true }, 'operator'],
  ['payment.confirmed', { payment_id: 'p' }, 'pipeline'],
  ['callback.requested', { callback_id: 'c' }, 'pipeline'],
])('%s belongs to one role', async (type, fields, owner) => {
  const dialog = dialogOn(service.call)
  for (const role of ['operator', 'pipeline']) {
    expect((await dialog.attempt(type, fields, as((await makeKey(role)).key))).status).toBe(role === owner ? 200 : 403)
  }
})

test("the key's name replaces the operator id, in the history too", async () => {
  const dialog = dialogOn(service.call)
  const headers = as((await makeKey('operator')).key)
  await ok(dialog.attempt('operator.takeover', { operator_id: 'someone-else' }, headers))
  const { items } = await ok(service.call('GET', `${dialog.path}/events`, undefined, headers))
  expect(items).toMatchObject([{ actor: 'operator-1', input: { operator_id: 'operator-1' } }])
})

test("a tenant's admin makes, sees and revokes only that tenant's keys", async () => {
  const { key } = await makeKey('admin', 'own')
  const foreign = await makeKey('operator', 'foreign')
  const made = await makeKey('operator', undefined, key)
  expect(made.tenant_id).toBe('own')
  expect(
    (await service.call('POST', '/v1/keys', { name: 'n', role: 'admin', tenant_id: 'foreign' }, as(key))).status,
  ).toBe(403)
  const listed = await service.call('GET', '/v1/keys', undefined, as(key))
  expect(listed.body.items.map((item) => item.tenant_id)).toEqual(['own', 'own'])
  expect(listed.text).not.toMatch(/dpk_|hash/)
  expect((await service.call('DELETE', `/v1/keys/${foreign.id}`, undefined, as(key))).status).toBe(404)
  expect((await service.call('DELETE', `/v1/keys/${made.id}`, undefined, as(key))).status).toBe(204)
  expect((await service.call('GET', '/v1/me', undefined, as(made.key))).status).toBe(401)
  expect((await ok(service.call('GET', '/v1/tenants', undefined, as(key)))).items).toEqual([{ tenant_id: 'own' }])
})

test.each([
  [{ tenant_id: '' }, 'tenant_id'],
  [{ tenant: 'shop' }, 'tenant'],
  [{ name: 'outbox' }, 'name'],
])('no key is made from %j', async (fields, path) => {
  const answer = await service.call('POST', '/v1/keys', { name: 'n', role: 'admin', ...fields }, as(ADMIN_KEY))
  expect(answer).toMatchObject({ status: 422, body: { errors: [{ path }] } })
})

test('only a hash of a key is stored', async () => {
  const { key, id } = await makeKey('pipeline')
  const [{ row }] = await query(
    service.runtime.store.db,
    sql`select k::text as row from planner.api_keys k where id = ${id}`,
  )
  expect(row).toContain('pipeline-1')
  expect(row).not.toContain(key.slice(4))
})

test('a stream ends when its key is revoked, before the next change is sent', async () => {
  const { key, id } = await makeKey('operator')
  const dialog = dialogOn(service.call)
  const response = await service.app.request(`${dialog.tenantPath}/stream`, { headers: as(key) })
  const received = response.text()
  await service.call('DELETE', `/v1/keys/${id}`, undefined, as(ADMIN_KEY))
  await ok(dialog.post({}, as(ADMIN_KEY)))
  await service.runtime.changes.publish()
  expect(await received).not.toContain(dialog.id)
})

describe('without keys', () => {
  test.each([
    [{ host: '127.0.0.1:3000' }, 200],
    [{ host: '[::1]:3000', origin: 'http://[::1]:3000' }, 200],
    [{ host: '127.0.0.1:3000', origin: 'http://localhost:3000' }, 200],
    [{ host: '127.0.0.1:3000', origin: 'http://localhost:5173' }, 403],
    [{ host: '127.0.0.1:3000', origin: 'https://shop.example' }, 403],
    [{ host: '127.0.0.1:3000', origin: 'null' }, 403],
    [{ host: 'shop.example' }, 403],
    [{ host: '127.0.0.1.shop.example:3000' }, 403],
    [{ host: 'localhost', forwarded: 'for=192.0.2.1' }, 403],
    [{ host: 'localhost', 'x-forwarded-host': 'shop.example' }, 403],
  ])('%j gets %i', async (headers, status) => {
    const call = callerOf(createApp(service.runtime).request)
    expect((await call('GET', '/v1/me', undefined, headers)).status).toBe(status)
  })

  test.each([
    ['127.0.0.1', 200],
    ['::1', 200],
    ['::ffff:127.0.0.1', 200],
    ['192.0.2.1', 403],
    ['::ffff:192.0.2.1', 403],
  ])('a peer at %s that names localhost gets %i', async (remoteAddress, status) => {
    const incoming = { headers: { host: 'localhost' }, socket: { remoteAddress } }
    expect((await createApp(service.runtime).request('/v1/me', {}, { incoming })).status).toBe(status)
  })
})
