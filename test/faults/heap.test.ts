// The largest legal bodies, many at once, against a real process with a small heap.
import { afterAll, beforeAll, expect, inject, test } from 'vitest'
import { createDatabase } from '../support/postgres.js'
import { START_TIMEOUT_MS, startInstance } from '../support/process.js'
import { scratchFolder } from '../support/service.js'

const AT_ONCE = 24
const TENANT = '/v1/tenants/shop'
/** Each is nearly a megabyte as JSON. */
const FILLERS = {
  'a long string': () => `я${'x'.repeat(1_000_000)}`,
  'many objects': () => Array(330_000).fill({}),
}

const folder = scratchFolder()
let service
beforeAll(async () => {
  const postgresUrl = inject('postgresUrl')
  const store = postgresUrl ? { DATABASE_URL: await createDatabase(postgresUrl) } : {}
  service = await startInstance({ ...store, DATA_DIR: folder.path, NODE_OPTIONS: '--max-old-space-size=256' })
}, START_TIMEOUT_MS)
afterAll(async () => {
  await service.stop('SIGKILL')
  folder.remove()
})

async function atOnce(request) {
  const statuses = await Promise.all(Array.from({ length: AT_ONCE }, async (_, n) => (await request(n)).status))
  expect(statuses.filter((status) => status !== 200 && status !== 503)).toEqual([])
}

test.each(Object.keys(FILLERS))(
  'it lives through drafts that hold %s',
  async (name) => {
    const funnel = { actions: [{ type: 'send_file', data: FILLERS[name]() }] }
    const say = (n, fields) =>
      service.call('POST', '/elo-block3-planner', {
        tenant_id: 'shop',
        dialog_id: `${name} ${n}`,
        operator_mode: 'semi_auto',
        text: 'Hi',
        ...fields,
      })
    expect((await say(0, { funnel })).status).toBe(200)
    await atOnce((n) => say(n, { funnel }))
    await atOnce(() => service.call('GET', `${TENANT}/dialogs?limit=500`))
    await atOnce(() => service.call('GET', `${TENANT}/dialogs/${encodeURIComponent(name)}%200/transcript`))
    expect((await service.call('GET', '/healthz')).status).toBe(200)
    expect(service.hasEnded, service.stderr).toBe(false)
  },
  120_000,
)
