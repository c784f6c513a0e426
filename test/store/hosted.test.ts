// PostgreSQL as people have it, and an instance whose database or clock goes wrong.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { sql } from 'drizzle-orm'
import postgres from 'postgres'
import { describe, expect, inject, onTestFinished, test, vi } from 'vitest'
import { DatabaseClock } from '../../src/engine/database-clock.js'
import { serviceOptionsSchema } from '../../src/service/options.js'
import { openService } from '../../src/service/service.js'
import { openPostgres } from '../../src/store/postgres.js'
import { query } from '../../src/store/store.js'
import { startProxy } from '../faults/database.js'
import { createDatabase } from '../support/postgres.js'
import { until } from '../support/process.js'
import { callerOf, dialogOn, ok, openTestService, START_MS } from '../support/service.js'

async function newDatabase(...settings) {
  const url = await createDatabase(inject('postgresUrl'))
  const name = url.split('/').at(-1)
  const admin = postgres(url, { max: 1, onnotice: () => {} })
  onTestFinished(() => admin.end())
  await admin`select 1`
  const set = (setting) => admin.unsafe(`alter database ${name} set ${setting}`)
  for (const setting of settings) await set(setting)
  return { url, name, admin, set }
}

async function serviceOn(databaseUrl, options) {
  const service = await openTestService('PostgreSQL', { databaseUrl, ...options })
  onTestFinished(service.close)
  return service
}

describe.runIf(inject('postgresUrl'))('a database', () => {
  test('with German dates and serializable transactions takes two instances that start together', async () => {
    const { url } = await newDatabase("datestyle = 'German, DMY'", "default_transaction_isolation = 'serializable'")
    const adminKey = 'k'.repeat(16)
    const services = await Promise.all([1, 2].map(() => serviceOn(`${url}?schema=public&supa=x`, { adminKey })))
    const calls = services.map(
      ({ call }) =>
        (method, path, body) =>
          call(method, path, body, { authorization: `Bearer ${adminKey}` }),
    )
    await ok(calls[0]('GET', '/v1/keys'))
    await calls[0]('POST', '/v1/keys', { name: 'collector', role: 'pipeline' })
    expect((await ok(calls[1]('GET', '/v1/keys'))).items[0].created_at).toBe(new Date(START_MS).toISOString())
    const { db, slowDb } = services[0].runtime.store
    for (const pool of [db, slowDb])
      expect((await query(pool, sql`show transaction_isolation`))[0].transaction_isolation).toBe('read committed')
  })

  test('that is not in UTF8 is refused before anything is made in it', async () => {
    const { url, name, admin } = await newDatabase()
    await admin.unsafe(`create database ${name}_1251 encoding 'WIN1251' template template0`)
    await expect(openPostgres(`${url}_1251`)).rejects.toThrow(/encoding is WIN1251.*needs UTF8/)
  })

  test('in SQL_ASCII, as initdb makes it where no locale is set, keeps and finds any text', async () => {
    const { url, name, admin } = await newDatabase()
    await admin.unsafe(`create database ${name}_ascii encoding 'SQL_ASCII' template template0`)
    const service = await serviceOn(`${url}_ascii`)
    const dialog = await service.dialog({ operator_mode: 'semi_auto' }, { tenant: 'лавка', id: 'чат 🙂' })
    const text = 'Привет 🙂 \u0001'
    await dialog.say({ text, client: { name: 'Ёжик' } })
    expect((await dialog.history())[0].input.text).toBe(text)
    for (const word of ['ёжи', 'привет'])
      expect((await dialog.read(`/dialogs?q=${encodeURIComponent(word)}`)).items).toMatchObject([
        { dialog_id: dialog.id },
      ])
    await dialog.read('/stats')
  })

  test('with nothing to migrate needs no right to create, and is not ready without the right to write', async () => {
    const { url, name, admin } = await newDatabase()
    await (await openPostgres(url)).close()
    await admin.unsafe(`create role ${name} login; grant usage on schema planner to ${name};
      grant select, insert, update, delete on all tables in schema planner to ${name}`)
    const service = await serviceOn(url.replace('planner@', `${name}:p/a@s#s@`))
    await (await service.dialog()).say()
    await ok(service.call('GET', '/readyz'))
    await admin.unsafe(`revoke update on all tables in schema planner from ${name}`)
    expect((await service.call('GET', '/readyz')).status).toBe(503)
  })

  test('that is slow to wake is waited for as long as connect_timeout says', async () => {
    const { url } = await newDatabase()
    const { port } = new URL(url)
    let awake
    const server = createServer(async (client) => {
      awake ??= new Promise((done) => setTimeout(done, 3300))
      client.on('error', () => {})
      await awake
      client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close())
    const sleepy = url.replace(`:${port}/`, `:${server.address().port}/`)
    await expect(openPostgres(`${sleepy}?connect_timeout=0.05`)).rejects.toThrow('CONNECT_TIMEOUT')
    await (await openPostgres(`${sleepy}?connect_timeout=20`)).close()
  })

  test.each(['sslmode=require', 'channel_binding=require'])('that cannot meet %s is not used', async (demand) => {
    await expect(openPostgres(`${inject('postgresUrl')}?${demand}`)).rejects.toThrow(/SSL|channel_binding/)
  })

  test('that is read-only fails /readyz, and its connections are replaced until one can write', async () => {
    const { url, set } = await newDatabase()
    await (await openPostgres(url)).close()
    await set('default_transaction_read_only = on')
    const service = await serviceOn(url)
    const dialog = await service.dialog()
    expect((await service.call('GET', '/readyz')).body).toMatchObject({
      status: 503,
      detail: expect.stringContaining('refuses writes'),
    })
    expect((await dialog.post()).status).toBe(503)
    // Only new connections see this, as only they would reach a new primary.
    await set('default_transaction_read_only = off')
    await until('a write', async () => (await dialog.post()).status === 200)
    await ok(service.call('GET', '/readyz'))
  })

  test('whose disk is full fails /readyz for a while after each refused write', async () => {
    const { url, admin } = await newDatabase()
    const service = await serviceOn(url)
    await admin.unsafe(`create function refuse() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
      create trigger refuse before insert on planner.elo_t_events for each row execute function refuse()`)
    expect((await (await service.dialog()).post()).status).toBe(503)
    expect((await service.call('GET', '/readyz')).body.detail).toContain('disk is full')
    await service.runtime.readiness.assertReady(performance.now() + 20_000)
  })

  test('that hangs ends the scans in progress, and serves new ones once it is back', async () => {
    const proxy = await startProxy((await newDatabase()).url)
    const service = await serviceOn(proxy.url)
    onTestFinished(proxy.close)
    const readStats = () => service.call('GET', '/v1/tenants/shop/stats')
    await ok(readStats())
    proxy.silence()
    const hung = readStats()
    await Promise.allSettled([1, 2].map(() => service.runtime.readiness.watch()))
    expect((await hung).status).toBe(503)
    proxy.restore()
    await ok(readStats())
  })

  test('whose timers cannot be claimed fails /readyz once that has lasted', async () => {
    const { url, admin } = await newDatabase()
    const { runtime } = await serviceOn(url)
    await admin`alter table planner.elo_t_dialogs rename due_at to mislaid`
    await runtime.start()
    const startedMs = performance.now()
    await runtime.readiness.assertReady()
    await expect(runtime.readiness.assertReady(startedMs + 30_101)).rejects.toThrow(/stuck: timers/)
    await admin`alter table planner.elo_t_dialogs rename mislaid to due_at`
    const isReady = () =>
      runtime.readiness.assertReady(startedMs + 30_101).then(
        () => true,
        () => false,
      )
    await until('readiness', isReady)
  })

  test('gives its time to an instance whose clock is an hour ahead, which says so once', async () => {
    const options = serviceOptionsSchema.parse({ databaseUrl: (await newDatabase()).url, logLevel: 'silent' })
    const open = async () => {
      const service = await openService(options)
      onTestFinished(service.close)
      return service
    }
    const dialog = dialogOn(callerOf((await open()).app.request))
    await dialog.configure({ operator_mode: 'semi_auto', approval: { timeout_seconds: 300, on_timeout: 'approve' } })
    await dialog.say()

    const trueNow = Date.now
    const skewed = vi.spyOn(Date, 'now').mockImplementation(() => trueNow() + 3_600_000)
    onTestFinished(() => skewed.mockRestore())
    const { runtime } = await open()
    await runtime.fireTimers()
    expect((await dialog.history()).map(({ type }) => type)).toEqual(['message'])
    expect(Math.abs(runtime.now() - trueNow())).toBeLessThan(60_000)

    const log = { warn: vi.fn() }
    const clock = new DatabaseClock(runtime.store.db, log)
    await clock.sync()
    await clock.sync()
    expect(log.warn.mock.calls).toEqual([
      [{ ahead_seconds: expect.closeTo(3600, -2) }, expect.stringContaining('clock')],
    ])
  })
})
