import { readFileSync } from 'node:fs'
import { sql } from 'drizzle-orm'
import postgres from 'postgres'
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from 'vitest'
import { runMove } from '../../src/cli/move/run.js'
import { Vault } from '../../src/connections/vault.js'
import { hasRows } from '../../src/store/move/tables.js'
import { openPostgres } from '../../src/store/postgres.js'
import { connections } from '../../src/store/schema.js'
import { useScratch } from '../process/scratch.js'
import { createDatabase } from '../support/postgres.js'
import { dialogOn, ok, openTestService, SECRET, SECRET_KEY } from '../support/service.js'

const scratch = useScratch()
const dataDir = scratch.path('data')
const IDS = { tenant: 'shop', id: 'chat "1"' }
const EXECUTOR = { type: 'executor', url: 'http://127.0.0.1:9/plans', secret: SECRET }

describe.runIf(inject('postgresUrl'))('move', () => {
  const printed = []
  let before
  const newDatabase = () => createDatabase(inject('postgresUrl'))
  const move = async (to, flags) => {
    printed.length = 0
    await runMove({ to, dataDir, ...flags })
    return printed.join('\n')
  }
  const opened = async (url) => {
    const store = await openPostgres(url)
    onTestFinished(store.close)
    return store.db
  }
  const secretsIn = async (db, key) => (await db.select().from(connections)).map((row) => new Vault(key).open(row))

  beforeAll(async () => {
    for (const name of ['log', 'error']) vi.spyOn(console, name).mockImplementation((text) => printed.push(text))
    const service = await openTestService('PGlite', { dataDir, secretKey: undefined })
    const dialog = await service.dialog({ operator_mode: 'semi_auto' }, IDS)
    await ok(service.call('PUT', `${dialog.tenantPath}/connections/out`, EXECUTOR))
    for (let n = 0; n < 20; n++)
      await dialog.say({ message_id: `m-${n}`, text: `Привет 😀 \u0000 \\ '`, padding: 'x'.repeat(n * 10_000) })
    await service.runtime.store.db.execute(sql`
      insert into planner.escalations (tenant_id, loop_id, entry) select 'other', n::text, '{}' from generate_series(1, 3) n`)
    before = { view: await dialog.view(), history: await dialog.history() }
    await expect(move(await newDatabase())).rejects.toThrow('in use by another process')
    await service.close()
  })
  afterAll(() => vi.restoreAllMocks())

  test('carries dialogs, sequences and secrets over, and says which key to set', async () => {
    const databaseUrl = await newDatabase()
    const keyFile = scratch.path('data', 'secret-key')
    const secretKey = readFileSync(keyFile, 'utf8')
    const output = await move(databaseUrl)
    expect(output).toMatch(/ 20 {2}elo_t_events\n/)
    expect(output).toContain(`the contents of ${keyFile}`)
    expect(output).not.toContain(secretKey)
    expect(await move(databaseUrl)).toContain('Already moved')

    const service = await openTestService('PostgreSQL', { databaseUrl, secretKey })
    onTestFinished(service.close)
    const { db } = service.runtime.store
    const dialog = dialogOn(service.call, IDS)
    expect({ view: await dialog.view(), history: await dialog.history() }).toEqual(before)
    expect(await secretsIn(db, secretKey)).toEqual([{ secret: SECRET }])
    expect([...(await db.execute(sql`select nextval('planner.escalations_position_seq')::int as n`))]).toEqual([
      { n: 4 },
    ])

    await dialog.say()
    await expect(move(databaseUrl)).rejects.toThrow('already holds other data')
    expect(await dialog.history()).toHaveLength(before.history.length + 1)
  })

  test('keeps nothing of a copy that breaks off or differs, and can then be run again under a new key', async () => {
    const url = await newDatabase()
    const db = await opened(url)
    const admin = postgres(url, { max: 1 })
    onTestFinished(() => admin.end())
    const onInsert = (body) =>
      admin.unsafe(
        `create or replace function spoil() returns trigger language plpgsql as $$ begin ${body}; return new; end $$`,
      )
    await onInsert('perform pg_terminate_backend(pg_backend_pid())')
    await admin`create trigger spoil before insert on planner.escalations for each row execute function spoil()`
    expect(await move(url)).toContain('safe to run again')
    expect(process.exitCode).toBe(1)
    process.exitCode = undefined

    await onInsert("new.entry = '[]'")
    await expect(move(url)).rejects.toThrow('the copy of escalations differs')
    expect(await hasRows(db)).toBe(false)

    await admin`drop trigger spoil on planner.escalations`
    expect(await move(url, { secretKey: SECRET_KEY })).toContain('the one that this command was given')
    expect(await secretsIn(db, SECRET_KEY)).toEqual([{ secret: SECRET }])
  })

  test('refuses secrets that it cannot open, and a folder with no store', async () => {
    const service = await openTestService('PGlite', { dataDir })
    await ok(service.call('PUT', '/v1/tenants/other/connections/late', EXECUTOR))
    await service.close()
    const url = await newDatabase()
    await expect(move(url)).rejects.toThrow(/"late" of "other".*Set the SECRET_KEY/)
    await expect(move(url, { dataDir: scratch.path('typo') })).rejects.toThrow('holds no embedded store')
  })
})
