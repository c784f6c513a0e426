import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { networkAddresses } from '../../src/http/addresses.js'
import { createApp } from '../../src/http/app.js'
import { query } from '../../src/store/store.js'
import { callerOf, DATABASES, dialogOn, ok, openTestService } from '../support/service.js'

const ADMIN_KEY = 'test-admin-key-0123456789'
const PUBLIC_URL = 'https://bot.shop.example'
const as = (key) => ({ authorization: `Bearer ${key}` })

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database, { adminKey: ADMIN_KEY, publicUrl: PUBLIC_URL })
  })
  afterAll(() => service.close())

  const makeKey = async (role = 'operator', tenant_id = 'shop') =>
    (await service.call('POST', '/v1/keys', { name: 'Оля', role, tenant_id }, as(ADMIN_KEY))).body
  const askLink = ({ id }, by = ADMIN_KEY) => service.call('POST', `/v1/keys/${id}/sign-in-link`, undefined, as(by))
  const codeFor = async (key) => (await askLink(key)).body.code
  const spend = (code) => service.call('POST', '/v1/sign-in', { code })
  const check = (code) => service.call('POST', '/v1/sign-in/check', { code })
  const me = (key) => service.call('GET', '/v1/me', undefined, as(key))
  const listed = async ({ id }, by = ADMIN_KEY) =>
    (await ok(service.call('GET', '/v1/keys', undefined, as(by)))).items.find((key) => key.id === id)

  test('a code is no key, survives being checked, and signs in only one of those who race for it', async () => {
    const holder = { name: 'Оля', role: 'operator', tenant_id: 'shop' }
    const { code, addresses } = (await askLink(await makeKey())).body
    expect(addresses).toEqual([PUBLIC_URL])
    expect((await me(code)).status).toBe(401)
    expect(await ok(check(` ${code}\n`))).toEqual(holder)

    const answers = await Promise.all([1, 2, 3, 4].map(() => spend(code)))
    expect(answers.map(({ body }) => body.code).sort()).toEqual(['link_used', 'link_used', 'link_used', undefined])
    const { key } = answers.find(({ status }) => status === 200).body
    expect(await ok(me(key))).toEqual(holder)
    expect((await check(code)).body.code).toBe('link_used')
    const stored = JSON.stringify(await query(service.runtime.store.db, sql`select * from planner.sign_ins`))
    for (const secret of [code, key]) expect(stored).not.toContain(secret.slice(4))
  })

  test('a code lasts 30 minutes, and the browser that it signed in lasts until the key is revoked', async () => {
    const made = await makeKey()
    const first = await codeFor(made)
    service.clock.nowMs += 30 * 60_000 - 1
    const { key } = await ok(spend(first))
    const late = await codeFor(made)
    service.clock.nowMs += 30 * 60_000
    expect(await spend(late)).toMatchObject({ status: 410, body: { code: 'link_expired' } })
    for (const secret of [key, made.key]) await ok(me(secret))

    const unused = await codeFor(made)
    await service.call('DELETE', `/v1/keys/${made.id}`, undefined, as(ADMIN_KEY))
    expect((await me(key)).status).toBe(401)
    expect((await spend(unused)).body.code).toBe('link_unknown')
  })

  test('a new code withdraws the unused one', async () => {
    const made = await makeKey()
    const [astray, next] = [await codeFor(made), await codeFor(made)]
    expect((await spend(astray)).body.code).toBe('link_unknown')
    await ok(spend(next))
  })

  test("a tenant's admin gets no link for a key that reaches further", async () => {
    const { key } = await makeKey('admin')
    for (const made of [await makeKey('admin', null), await makeKey('operator', 'other'), { id: 'none' }])
      expect((await askLink(made, key)).status).toBe(404)
    expect((await askLink(await makeKey(), key)).status).toBe(201)
  })

  test('no link is made while keys are off', async () => {
    const { id } = await makeKey()
    const answer = await callerOf(createApp(service.runtime).request)('POST', `/v1/keys/${id}/sign-in-link`)
    expect(answer).toMatchObject({ status: 409, body: { code: 'keys_off' } })
  })

  test("a key's use is written once in five minutes, and a browser's counts as its key's", async () => {
    const made = await makeKey('admin')
    const lastUse = async () => Date.parse((await listed(made)).last_used_at)
    expect(await listed(made)).toMatchObject({ last_used_at: null, is_current: false })
    const startMs = Math.ceil(service.clock.nowMs / 300_000) * 300_000
    service.clock.nowMs = startMs
    const post = () => ok(dialogOn(service.call, { tenant: 'shop' }).post({}, as(made.key)))
    await post()
    await expect.poll(lastUse).toBe(startMs)
    service.clock.nowMs += 299_000
    await post()
    expect(await lastUse()).toBe(startMs)

    service.clock.nowMs += 1000
    const { key } = await ok(spend(await codeFor(made)))
    expect((await listed(made, key)).is_current).toBe(true)
    await expect.poll(lastUse).toBe(startMs + 300_000)
  })
})

test.each([
  ['127.0.0.1', []],
  ['localhost', []],
  ['0.0.0.0', ['http://192.0.2.7:3000']],
  ['::', ['http://192.0.2.7:3000']],
  ['198.51.100.1', ['http://198.51.100.1:3000']],
  ['2001:db8::1', ['http://[2001:db8::1]:3000']],
])('a server on %s is offered to other devices at %j', (host, expected) => {
  const interfaces = {
    lo: [{ family: 'IPv4', internal: true, address: '127.0.0.1' }],
    wlan: [
      { family: 'IPv4', internal: false, address: '192.0.2.7' },
      { family: 'IPv6', internal: false, address: 'fe80::1' },
    ],
  }
  expect(networkAddresses(host, 3000, interfaces)).toEqual(expected)
})
