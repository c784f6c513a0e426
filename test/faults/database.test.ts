import { randomUUID } from 'node:crypto'
import postgres from 'postgres'
import { expect, test } from 'vitest'
import { startCluster } from '../support/postgres.js'
import { logLinesOf, until } from '../support/process.js'
import { dialogOn, ok } from '../support/service.js'
import { startProxy, stopUnderLoad } from './database.js'
import { TENANT, TENANT_PATH } from './load.js'
import { describeFaults, expectSound, followStream, newDatabase, startFleet } from './scenario.js'

const ADMIN_KEY = 'admin-key-of-the-log-test'
/** The promise is 5 s. This is when collectors give up, which leaves room for a busy machine. */
const COLLECTOR_PATIENCE_MS = 10_000

function clusterFor({ onTestFinished }) {
  return startCluster().then((cluster) => {
    onTestFinished(cluster.destroy)
    return cluster
  })
}

async function surviveOutage(context, databaseUrl, begin, end) {
  const fleet = await startFleet(context, { databaseUrl })
  const [first, second] = fleet.instances
  const stream = followStream(context, second)
  const load = fleet.startLoad({ senders: 16, pauseMs: 10 })
  await load.more(150)
  const readStats = () => ok(first.call('GET', `${TENANT_PATH}/stats`))
  await readStats()

  await begin()
  const failedBefore = load.failures.length
  await until('refusals', () => load.failures.length >= failedBefore + 32)
  for (const { call } of fleet.instances) {
    const [alive, ready] = await Promise.all([call('GET', '/healthz'), call('GET', '/readyz')])
    expect([alive.status, ready.status]).toEqual([200, 503])
  }
  const scans = await Promise.all([1, 2, 3].map(() => first.call('GET', `${TENANT_PATH}/stats`)))
  expect(scans.map(({ status }) => status)).toEqual([503, 503, 503])
  await end()

  await load.more(100)
  await load.finish()
  for (const { call } of fleet.instances)
    await until('readiness', async () => (await call('GET', '/readyz')).status === 200)
  expect(new Set(load.failures.map(({ status }) => status))).toEqual(new Set([503]))
  expect(Math.max(...load.failures.map(({ tookMs }) => tookMs))).toBeLessThan(COLLECTOR_PATIENCE_MS)

  await readStats()
  const watched = dialogOn(first.call, { tenant: TENANT, id: 'watched' })
  const showsChange = async () => {
    await watched.post({ message_id: randomUUID() })
    return stream.events('dialog').some(({ dialog_id: id }) => id === watched.id)
  }
  await until("the stream to show the other instance's changes again", showsChange, 60_000, 500)
  await expectSound(fleet)
}

describeFaults('the database', () => {
  for (const mode of ['fast', 'immediate']) {
    test(`is stopped (${mode}) under load: 503 meanwhile, then recovery with nothing lost`, async (context) => {
      const cluster = await clusterFor(context)
      await surviveOutage(context, cluster.url, () => stopUnderLoad(cluster, mode), cluster.start)
    })
  }

  test('goes silent under load: 503 meanwhile, then recovery with nothing lost', async (context) => {
    const proxy = await startProxy(await newDatabase())
    context.onTestFinished(proxy.close)
    await surviveOutage(context, proxy.url, proxy.silence, proxy.restore)
  })

  test('fails, and the log names the trace but no client text or key', async (context) => {
    const cluster = await clusterFor(context)
    const databaseUrl = cluster.url.replace('planner@', 'planner:database-password@')
    const fleet = await startFleet(context, { size: 1, databaseUrl, env: { ADMIN_KEY, LOG_LEVEL: 'debug' } })
    const [instance] = fleet.instances
    const { key } = (await instance.call('POST', '/v1/keys', { name: 'collector', role: 'pipeline' })).body
    const dialog = dialogOn(instance.call)
    const post = (traceId, headers) => dialog.post({ text: 'private words', trace_id: traceId }, headers)

    // PostgreSQL quotes the whole row that a constraint refuses.
    const sql = postgres(cluster.url, { max: 1 })
    await sql`alter table planner.elo_t_events add check (trace_id <> 'refused')`
    await sql.end()
    expect((await post('refused')).status).toBe(500)
    await stopUnderLoad(cluster, 'immediate')
    expect((await post('away')).status).toBe(503)
    expect((await post('keyed', { authorization: `Bearer ${key}` })).status).toBe(503)

    const exit = await instance.stop()
    expect(exit.code).toBe(0)
    const failures = logLinesOf(exit).filter(({ level }) => level === 'error')
    expect(failures.map((line) => line.trace_id)).toEqual(expect.arrayContaining(['refused', 'away']))
    for (const secret of ['private words', ADMIN_KEY, key, 'database-password']) {
      expect(exit.stdout + exit.stderr).not.toContain(secret)
    }
  })
})
