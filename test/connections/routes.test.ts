import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'drizzle-orm'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { createApp } from '../../src/http/app.js'
import { query } from '../../src/store/store.js'
import {
  callerOf,
  DATABASES,
  dialogOn,
  ok,
  openTestService,
  QUICKEST,
  SECRET,
  scratchFolder,
  startExecutor,
} from '../support/service.js'
import { started } from './shop.js'
import { startModel } from './stand-ins/model.js'
import { startStripe } from './stand-ins/stripe.js'

const STRIPE = {
  type: 'stripe',
  secret_key: 'sk_test_abcdef',
  webhook_secret: 'whsec_abcdef',
  success_url: 'https://shop.example/',
  api_url: 'http://127.0.0.1:9',
}
const ADMIN_KEY = 'test-admin-key-0123456789'

function connectionsOf(call) {
  const dialog = dialogOn(call)
  const at = (name) => `${dialog.tenantPath}/connections/${name}`
  return {
    dialog,
    put: (name, body) => call('PUT', at(name), body),
    get: (name) => call('GET', at(name)),
    remove: (name) => call('DELETE', at(name)),
    test: (name) => ok(call('POST', `${at(name)}/test`)),
  }
}

async function opened(...args) {
  const service = await openTestService(...args)
  onTestFinished(() => service.close())
  return service
}

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  test('a secret is neither answered nor stored in the clear, and what was answered can be saved again', async () => {
    const model = await started(startModel())
    const { put, get, test: tryOut, remove, dialog } = connectionsOf(service.call)
    const saved = await ok(put('writer', model.config))
    const status = { ok: true, last_error: null, last_event_at: null }
    expect(saved).toMatchObject({ name: 'writer', url: model.config.url, secrets: ['key'], hook_path: null, status })
    const rows = await query(service.runtime.store.db, sql`select c::text from planner.connections c`)
    expect(JSON.stringify([saved, rows, await dialog.read('/connections')])).not.toContain(model.config.key)
    expect(await ok(put('writer', saved))).toEqual(saved)
    expect(await tryOut('writer')).toMatchObject({ ok: true })
    expect((await remove('writer')).status).toBe(204)
    expect([(await get('writer')).status, (await remove('writer')).status]).toEqual([404, 404])
  })

  test('a secret never follows a new address', async () => {
    const [first, second] = [await started(startModel()), await started(startModel())]
    const { put, test: tryOut } = connectionsOf(service.call)
    await ok(put('writer', first.config))
    expect(await ok(put('writer', { ...second.config, key: undefined }))).toMatchObject({ secrets: [] })
    await tryOut('writer')
    expect(second.calls.map(({ headers }) => headers.authorization)).toEqual([undefined])

    await ok(put('pay', STRIPE))
    const { body } = await put('pay', { type: 'stripe', success_url: STRIPE.success_url, api_url: second.url })
    expect(body.detail).toContain('secret_key: must be given again, since the address has changed')
  })

  test('a blank secret is kept, and null removes it', async () => {
    const { put } = connectionsOf(service.call)
    const executor = { type: ' Executor ', url: 'http://127.0.0.1:9/' }
    await ok(put('own', { ...executor, secret: ` ${SECRET}\n` }))
    expect((await ok(put('own', { ...executor, secret: '' }))).secrets).toEqual(['secret'])
    expect((await ok(put('own', { ...executor, secret: null }))).secrets).toEqual([])
  })

  test('an error that quotes a secret is shown without it, until a call works', async () => {
    const model = await started(startModel())
    const { put, get, test: tryOut } = connectionsOf(service.call)
    await ok(put('writer', { ...model.config, key: 'sk-wrong-0123456789' }))
    const { error } = await tryOut('writer')
    expect(error).toContain('401')
    expect(error).not.toContain('sk-wrong')
    expect((await ok(get('writer'))).status).toMatchObject({ ok: false, last_error: error })
    expect((await ok(put('writer', model.config))).status.ok).toBe(true)
  })

  test('of two payment providers saved at once, one is refused', async () => {
    const { put } = connectionsOf(service.call)
    const answers = await Promise.all([put('one', STRIPE), put('two', STRIPE)])
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409])
  })

  test.each([
    ['a name with a colon', 'a:b', STRIPE, 'name: must be'],
    ['no type', 'pay', {}, 'type: is required'],
    ['a misspelt field', 'pay', { ...STRIPE, sucess_url: 'x' }, 'unknown key "sucess_url"'],
    ['a missing secret', 'pay', { ...STRIPE, secret_key: undefined }, 'secret_key'],
    [
      'a webhook with no PUBLIC_URL',
      'tg',
      { type: 'telegram', token: '1:a', receive: 'webhook', api_url: STRIPE.api_url },
      'PUBLIC_URL',
    ],
  ])('%s is refused by name, and nothing is saved', async (_name, name, body, cause) => {
    const { put, dialog } = connectionsOf(service.call)
    expect((await put(name, body)).body.detail).toContain(cause)
    expect((await dialog.read('/connections')).items).toEqual([])
  })

  test("a tenant's executor gets its plans, signed and with the password of its URL", async () => {
    const executor = await started(startExecutor())
    const { put, get, dialog } = connectionsOf(service.call)
    const saved = await ok(
      put('own', { type: 'executor', url: executor.url.replace('//', '//planner:p%40ss@'), secret: SECRET }),
    )
    expect(saved.url).toBe(executor.url.replace('//', '//planner@'))
    const { plan_id } = await dialog.say()
    await (await service.dialog()).say()
    await service.settle()
    const [{ raw, headers }, ...others] = executor.attempts
    expect(others).toEqual([])
    expect(headers.authorization).toBe(`Basic ${btoa('planner:p@ss')}`)
    expect(headers['webhook-signature']).toBe(new Webhook(SECRET).sign(plan_id, new Date(service.clock.nowMs), raw))
    expect((await ok(get('own'))).status.last_event_at).toBe(new Date(service.clock.nowMs).toISOString())
    expect((await ok(put('own', saved))).status.last_event_at).not.toBeNull()
    expect((await ok(put('own', { ...saved, password: 'another' }))).status.last_event_at).toBeNull()
  })

  test('a hook passes a tunnel with keys off, and only with its proof', async () => {
    const stripe = await started(startStripe())
    const { put, dialog } = connectionsOf(service.call)
    const { hook_path } = await ok(put('pay', stripe.config))
    await dialog.say()
    const event = stripe.pay(
      stripe.addSession({ amount_total: 100, currency: 'eur', metadata: { dialog_id: dialog.id } }),
    )
    const post = (path, secret) => {
      const [payload, headers] = stripe.hookOf(event, service.clock.nowMs, secret)
      return service.call('POST', `https://tunnel.example${path}`, payload, {
        ...headers,
        'x-forwarded-for': '192.0.2.1',
      })
    }
    expect((await post(hook_path, 'whsec_wrong')).body).toMatchObject({
      status: 401,
      detail: expect.stringContaining('webhook_secret'),
    })
    expect((await post(`${hook_path}2`)).status).toBe(404)
    expect((await post(`${dialog.tenantPath}/connections/pay/test`)).status).toBe(403)
    expect(await dialog.history()).toHaveLength(1)
    expect([await post(hook_path), await post(hook_path)]).toMatchObject(Array(2).fill({ status: 200, text: '' }))
    expect(await dialog.history()).toMatchObject([{}, { type: 'payment.confirmed', actor: 'connection:pay' }])
  })
})

test('a hook that meets an overload gets the 500 that every provider retries', async () => {
  const { runtime } = await opened(QUICKEST)
  const call = callerOf(createApp(runtime, { limits: { maxRequests: 0, maxBodyBytesHeld: 0 } }).request)
  expect(await call('POST', '/hooks/shop/desk', {})).toMatchObject({ status: 500, body: { code: 'overloaded' } })
})

describe("a tenant's own key", () => {
  async function asTenant(overrides) {
    const service = await opened(QUICKEST, { adminKey: ADMIN_KEY, ...overrides })
    let key = ADMIN_KEY
    const shop = connectionsOf((method, path, body) =>
      service.call(method, path, body, { authorization: `Bearer ${key}` }),
    )
    const wanted = { name: 'owner', role: 'admin', tenant_id: shop.dialog.tenant }
    key = (await service.call('POST', '/v1/keys', wanted, { authorization: `Bearer ${key}` })).body.key
    return { service, ...shop }
  }

  test('cannot save a private address', async () => {
    const { put } = await asTenant()
    for (const host of ['127.0.0.1', 'localhost', '[::1]', '2130706433', '[::ffff:127.0.0.1]'])
      expect((await put('own', { type: 'executor', url: `http://${host}:9/` })).body.detail, host).toContain(
        'ALLOW_PRIVATE_URLS',
      )
  })

  test('reaches a private address only while ALLOW_PRIVATE_URLS is set, by figures or by name', async () => {
    const [executor, model] = [await started(startExecutor()), await started(startModel())]
    const { service, put, dialog, test: tryOut } = await asTenant({ allowPrivateUrls: 'true' })
    await ok(put('own', { type: 'executor', url: executor.url }))
    await ok(put('writer', { ...model.config, url: model.config.url.replace('127.0.0.1', 'localhost') }))
    expect(await tryOut('writer')).toMatchObject({ ok: true })
    if (QUICKEST !== 'PostgreSQL') return

    const strict = await opened(QUICKEST, { databaseUrl: service.options.databaseUrl })
    await dialog.say()
    await strict.settle()
    const { error } = await ok(strict.call('POST', `${dialog.tenantPath}/connections/writer/test`))
    expect([error, (await dialog.read('/deliveries')).items[0].last_error]).toEqual(
      Array(2).fill(expect.stringContaining('ALLOW_PRIVATE_URLS')),
    )
    expect([executor.attempts.length, model.calls.length]).toEqual([0, 1])
  })
})

test('the embedded store makes its own key, which still opens its secrets once SECRET_KEY is set', async () => {
  const folder = scratchFolder()
  onTestFinished(folder.remove)
  const path = '/v1/tenants/shop/connections/pay'
  const first = await openTestService('PGlite', { dataDir: folder.path, secretKey: undefined })
  await ok(first.call('PUT', path, STRIPE))
  await first.close()
  const file = join(folder.path, 'secret-key')
  expect([statSync(file).mode & 0o777, readFileSync(file).length]).toEqual([0o600, 64])
  const second = await opened('PGlite', { dataDir: folder.path })
  expect(await ok(second.call('GET', path))).toMatchObject({
    secrets: ['secret_key', 'webhook_secret'],
    status: { ok: true },
  })
})

test.runIf(QUICKEST === 'PostgreSQL')('on PostgreSQL a secret needs SECRET_KEY, and the same one', async () => {
  const path = '/v1/tenants/shop/connections/pay'
  const keyless = await opened(QUICKEST, { secretKey: undefined })
  const { databaseUrl } = keyless.options
  expect((await keyless.call('PUT', path, STRIPE)).body).toMatchObject({
    code: 'secret_key_missing',
    detail: expect.stringContaining('SECRET_KEY'),
  })
  await ok((await opened(QUICKEST, { databaseUrl })).call('PUT', path, STRIPE))
  const other = await opened(QUICKEST, { databaseUrl, secretKey: 'o'.repeat(32) })
  expect((await ok(other.call('GET', path))).status).toMatchObject({
    ok: false,
    last_error: expect.stringContaining('another SECRET_KEY'),
  })
  expect((await ok(other.call('PUT', path, STRIPE))).status.ok).toBe(true)
})
