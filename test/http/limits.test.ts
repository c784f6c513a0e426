import { once } from 'node:events'
import { request } from 'node:http'
import { connect } from 'node:net'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { createApp } from '../../src/http/app.js'
import { listen } from '../../src/http/server.js'
import { callerOf, dialogOn, openTestService } from '../support/service.js'

const MIB = 1024 * 1024
let service
let server
let call
beforeAll(async () => {
  service = await openTestService()
  server = await listen(
    createApp(service.runtime, { limits: { maxRequests: 3, maxBodyBytesHeld: 1.5 * MIB } }),
    '127.0.0.1',
    0,
  )
  call = callerOf(fetch, server.url)
})
afterAll(async () => {
  await server.close()
  await service.close()
})

function bodyOf(bytes) {
  const empty = JSON.stringify(dialogOn(call).message({ text: '' }))
  return empty.replace('"text":""', `"text":"${'x'.repeat(bytes - empty.length)}"`)
}

/** A chunked upload that stays open. */
function beginUpload(text) {
  const upload = request(`${server.url}/elo-block3-planner`, { method: 'POST' }).on('error', () => {})
  upload.write(text)
  return upload
}

const statusBecomes = (status, send) =>
  vi.waitFor(async () => expect((await send()).status).toBe(status), { timeout: 20_000 })

test('a connection whose upload was refused early serves its next request, however late the rest comes', async () => {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {})
  let heard = ''
  socket.on('data', (chunk) => (heard += chunk))
  const head = (bytes) => `POST /elo-block3-planner HTTP/1.1\r\nhost: localhost\r\ncontent-length: ${bytes}\r\n\r\n`
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  try {
    socket.write(head(MIB + 1))
    await once(socket, 'data')
    vi.advanceTimersByTime(5000)
  } finally {
    vi.useRealTimers()
  }
  socket.write(bodyOf(MIB + 1) + head(1000) + bodyOf(1000))
  await vi.waitFor(() => expect(socket.destroyed || heard.includes('"plan"')).toBe(true), { timeout: 20_000 })
  socket.destroy()
  expect(heard.match(/HTTP\/1.1 \d+/g)).toEqual(['HTTP/1.1 413', 'HTTP/1.1 200'])
})

test.each([
  [MIB, 200],
  [MIB + 1, 413],
])('a body of %i bytes gets %i, declared or streamed', async (bytes, status) => {
  expect((await call('POST', '/elo-block3-planner', bodyOf(bytes))).status).toBe(status)
  expect((await service.call('POST', '/elo-block3-planner', bodyOf(bytes))).status).toBe(status)
  const [response] = await once(beginUpload(bodyOf(bytes)).end(), 'response')
  expect(response.resume().statusCode).toBe(status)
})

test('past the bound on requests the answer is 503, health still answers, and it recovers', async () => {
  const uploads = [1, 2, 3].map(() => beginUpload('{'))
  await statusBecomes(503, () => call('GET', '/v1/me'))
  const dialog = dialogOn(call)
  const { body, headers } = await dialog.post()
  expect([body.code, headers.get('retry-after')]).toEqual(['overloaded', '1'])
  expect((await call('GET', '/healthz')).status).toBe(200)
  for (const upload of uploads) upload.destroy()
  await statusBecomes(404, () => call('GET', dialog.path))
})

test('past the bound on held bytes the answer is 503, and it recovers', async () => {
  let upload
  // If the two bodies arrive together, it may be the upload that is refused.
  const begin = () => (upload = beginUpload(bodyOf(MIB)).on('response', begin))
  begin()
  const send = () => call('POST', '/elo-response-planner', bodyOf(0.6 * MIB))
  await statusBecomes(503, send)
  upload.destroy()
  await statusBecomes(200, send)
})

test('past the bound on reads of stats the answer is 503, and it recovers', async () => {
  const read = async () => (await service.call('GET', '/v1/tenants/shop/stats')).status
  expect((await Promise.all(Array.from({ length: 9 }, read))).sort()).toEqual([...Array(8).fill(200), 503])
  expect(await read()).toBe(200)
})
