import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { createGzip } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { listen } from '../../src/http/server.js'
import { openTestService, QUICKEST, SECRET_KEY } from '../support/service.js'

const MODEL = { type: 'model', url: 'http://127.0.0.1:9/v1', model: 'first' }
const MARKS = {
  nginx: (tag) => `W/${tag}`,
  Apache: (tag) => tag.replace(/"$/, '-gzip"'),
  'Caddy behind nginx': (tag) => `W/${tag.replace(/"$/, '-zstd"')}`,
}
let service
let server
let proxy
let mark = MARKS.Apache

beforeAll(async () => {
  service = await openTestService(QUICKEST, { secretKey: SECRET_KEY })
  server = await listen(service.app, '127.0.0.1', 0)
  await service.runtime.start()
  // It compresses all that it may, and gzip holds small writes back until the end.
  proxy = createServer((asked, answer) => {
    const onward = request(server.url + asked.url, { method: asked.method, headers: asked.headers }, (upstream) => {
      const { 'content-length': _length, etag, ...headers } = upstream.headers
      if (headers['cache-control']?.includes('no-transform'))
        return upstream.pipe(answer.writeHead(upstream.statusCode, upstream.headers))
      answer.writeHead(upstream.statusCode, {
        ...headers,
        'content-encoding': 'gzip',
        ...(etag && { etag: mark(etag) }),
      })
      upstream.pipe(createGzip()).pipe(answer)
    })
    answer.on('close', () => onward.destroy())
    asked.pipe(onward)
  }).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
})
afterAll(async () => {
  proxy.close().closeAllConnections()
  service.runtime.beginStop()
  await server.close()
  await service.close()
})

const through = (path, options) => fetch(`http://127.0.0.1:${proxy.address().port}${path}`, options)
const put = (path, body, headers) => through(path, { method: 'PUT', body: JSON.stringify(body), headers })

test.each(Object.keys(MARKS))('a tag that %s has marked saves once', async (name) => {
  mark = MARKS[name]
  const shop = await service.dialog()
  await put(`${shop.tenantPath}/connections/writer`, MODEL)
  for (const [path, one, other] of [
    ['/settings', { tone: 'formal' }, { tone: 'casual' }],
    ['/connections/writer', { ...MODEL, model: 'second' }, { ...MODEL, model: 'third' }],
  ]) {
    const read = { 'if-match': (await through(shop.tenantPath + path)).headers.get('etag') }
    const saves = await Promise.all([one, other].map((body) => put(shop.tenantPath + path, body, read)))
    expect(saves.map(({ status }) => status).sort()).toEqual([200, 412])
    expect(await shop.read(path)).toMatchObject(saves[0].ok ? one : other)
  }
})

test('a connection is added only under a free name, and replaced only as it was read, secrets included', async () => {
  const shop = await service.dialog()
  const path = `${shop.tenantPath}/connections/writer`
  const codeOf = async (...save) => (await (await put(path, ...save)).json()).code
  expect(await codeOf(MODEL, { 'if-match': '*' })).toBe('connection_changed')
  const added = await put(path, { ...MODEL, key: 'one' }, { 'if-none-match': '*' })
  expect(await codeOf({ ...MODEL, model: 'second' }, { 'if-none-match': '*' })).toBe('connection_exists')
  expect((await put(path, { ...MODEL, key: 'two' })).status).toBe(200)
  expect(await codeOf(MODEL, { 'if-match': added.headers.get('etag') })).toBe('connection_changed')
  expect((await shop.read('/connections/writer')).model).toBe('first')
})

test('streams are not held back', async () => {
  const shop = await service.dialog()
  const stream = await through(`${shop.tenantPath}/stream`)
  const replay = await through(`${shop.tenantPath}/replay`, {
    method: 'POST',
    body: '{"settings":{}}',
    headers: { accept: 'application/x-ndjson' },
  })
  for (const { headers } of [stream, replay])
    expect([headers.get('content-encoding'), headers.get('x-accel-buffering')]).toEqual([null, 'no'])
  await shop.say()
  let text = ''
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    text += chunk
    if (text.includes(shop.id)) break
  }
  expect(text).toContain('event: dialog')
})
