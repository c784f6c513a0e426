import { gunzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { openTestService, QUICKEST } from '../support/service.js'

let service = null
beforeAll(async () => {
  service = await openTestService(QUICKEST, { adminKey: 'an-admin-key-for-tests' })
})
afterAll(() => service.close())

it.each(['/', '/docs'])('serves %s and its files without a key, under a strict policy', async (path) => {
  const { status, headers, text } = await service.call('GET', path)
  expect(status, text).toBe(200)
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'.*frame-ancestors 'none'/)
  expect(headers.get('content-security-policy')).not.toContain('unsafe')
  expect(headers.get('cache-control')).toBe('no-cache')

  const files = [...text.matchAll(/(?:src|href)="\.(\/assets\/[^"]+)"/g)].map(([, file]) => file)
  expect(files.length).toBeGreaterThan(2)
  for (const file of files) {
    const plain = await service.call('GET', file, undefined, { 'accept-encoding': 'gzip;q=0' })
    expect(plain.headers.get('cache-control')).toContain('immutable')
    expect(plain.headers.get('x-content-type-options')).toBe('nosniff')
    const packed = await service.app.request(file, { headers: { 'accept-encoding': 'br, gzip' } })
    expect(gunzipSync(await packed.arrayBuffer()).toString()).toBe(plain.text)
  }
})

it.each(['missing.js', '..%2F..%2Fsrc%2Findex.js', '..%5Cindex.html', '%00.js', '.js', `${'a'.repeat(300)}.js`])(
  'has no asset named %s',
  async (name) => {
    expect((await service.call('GET', `/assets/${name}`)).status).toBe(404)
  },
)
