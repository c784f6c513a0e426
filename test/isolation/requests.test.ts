// No tenant takes more than its share of uploads, reads and streams.
import { request } from 'node:http'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { createApp } from '../../src/http/app.js'
import { FeedReader, MAX_UNREAD_BYTES } from '../../src/http/feed-reader.js'
import { listen } from '../../src/http/server.js'
import { Slots } from '../../src/http/slots.js'
import { callerOf, dialogOn, openTestService } from '../support/service.js'
import { loseAnswerOf } from './lost-answer.js'

const ADMIN_KEY = 'a'.repeat(24)
const KIB = 1024
const until = (check) => vi.waitFor(check, { timeout: 20_000 })

let service
let server
beforeAll(async () => {
  service = await openTestService()
  const limits = { maxRequests: 16, maxBodyBytesHeld: 1024 * KIB }
  server = await listen(createApp(service.runtime, { adminKey: ADMIN_KEY, limits }), '127.0.0.1', 0)
})
afterAll(async () => {
  await server.close()
  await service.close()
})

async function tenantWithKey() {
  const send = callerOf(fetch, server.url)
  const headers = { authorization: `Bearer ${ADMIN_KEY}` }
  const dialog = dialogOn((method, path, body) => send(method, path, body, headers))
  const made = await send('POST', '/v1/keys', { name: 'bot', role: 'pipeline', tenant_id: dialog.tenant }, headers)
  headers.authorization = `Bearer ${made.body.key}`
  const stall = (bytes) => {
    const upload = request(`${server.url}/elo-block3-planner`, { method: 'POST', headers }).on('error', () => {})
    upload.write('x'.repeat(bytes))
    onTestFinished(() => upload.destroy())
  }
  return { ...dialog, stall }
}

test.each([
  ['bytes', 1, 1020 * KIB],
  ['requests', 20, 1],
])("stalled uploads use up their own tenant's %s, and no other's", async (_what, uploads, bytes) => {
  const [noisy, quiet] = [await tenantWithKey(), await tenantWithKey()]
  const message = { media: { data: 'x'.repeat(40 * KIB) } }
  await until(async () => {
    if ((await noisy.post(message)).status === 503) return
    for (let n = 0; n < uploads; n++) noisy.stall(bytes)
    throw new Error('there is still room')
  })
  await until(async () => expect((await quiet.post(message)).status).toBe(200))
  expect((await noisy.post(message)).status).toBe(503)
})

test("a tenant's reads take turns, and another's goes ahead of those that wait", async () => {
  const [noisy, quiet] = [await service.dialog(), await service.dialog()]
  const { connections } = service.runtime
  const list = connections.list.bind(connections)
  let open
  const gate = new Promise((resolve) => (open = resolve))
  const begun = vi
    .spyOn(connections, 'list')
    .mockImplementation((id) => (id === noisy.tenant ? gate.then(() => list(id)) : list(id)))
  onTestFinished(() => begun.mockRestore())
  const reads = Array.from({ length: 10 }, () => noisy.read('/connections'))
  await quiet.read('/connections')
  await noisy.send('mode.set', { mode: 'manual' })
  expect(begun.mock.calls.flat().sort()).toEqual([...Array(4).fill(noisy.tenant), quiet.tenant].sort())
  open()
  expect(await Promise.all(reads)).toHaveLength(10)
})

test("one tenant's costly reads run one at a time, and cannot take the last slot", async () => {
  const slots = new Slots(4, 'searches')
  const begun = []
  const search = (tenant) => slots.run(tenant, () => new Promise(() => begun.push(tenant)))
  for (let n = 0; n < 4; n++) void search('noisy')
  await expect(search('noisy')).rejects.toMatchObject({ status: 503 })
  void search('quiet')
  expect(begun).toEqual(['noisy', 'quiet'])
})

test("exports that nobody reads use up their tenant's slots until they are closed, and no other's", async () => {
  const begin = (tenant) => service.app.request(`/v1/tenants/${tenant}/plan_escalation_log.json`)
  const open = []
  for (let n = 0; n < 32; n++) open.push(await begin('noisy'))
  expect((await begin('noisy')).status).toBe(503)
  expect(await (await begin('quiet')).json()).toEqual([])
  await Promise.all([open.pop().text(), open.pop().body.cancel()])
  open.push(await begin('noisy'), await begin('noisy'))
  expect(await Promise.all(open.map((response) => response.json()))).toEqual(Array(32).fill([]))
})

async function openStream(dialog) {
  const reader = (await service.app.request(`${dialog.tenantPath}/stream`)).body.getReader()
  onTestFinished(() => reader.cancel())
  await reader.read()
  return async () => (await reader.read()).value
}

test("a tenant's streams share one rendering, and go on when one of them leaves", async () => {
  const dialog = await service.dialog()
  const streams = await Promise.all(Array.from({ length: 20 }, () => openStream(dialog)))
  await (await service.app.request(`${dialog.tenantPath}/stream`)).body.cancel()
  await dialog.say()
  await service.runtime.changes.publish()
  const chunks = new Set(await Promise.all(streams.map((next) => next())))
  expect([...chunks].map(String)).toEqual([expect.stringContaining(dialog.id)])
})

test('a stream shows a draft whose commit was never acknowledged', async () => {
  const dialog = await service.dialog({ operator_mode: 'semi_auto' })
  const next = await openStream(dialog)
  loseAnswerOf(service.runtime.store.db, /^commit/)
  expect((await dialog.post()).status).toBe(503)
  await service.runtime.changes.publish()
  expect(String(await next())).toContain('operator_approval')
})

test('a reader that falls behind holds a bounded queue, and is then told to read afresh', async () => {
  const reader = new FeedReader('', async () => true)
  const chunk = Buffer.alloc(KIB)
  for (let n = 0; n < 1000; n++) reader.write(chunk)
  let bytes = 0
  for await (const read of reader.body) {
    if (String(read).startsWith('event: resync')) break
    if (read === chunk) bytes += read.length
  }
  expect(bytes).toBe(MAX_UNREAD_BYTES)
})
