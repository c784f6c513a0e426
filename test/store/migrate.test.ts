import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { describeError } from '../../src/store/errors.js'
import { migrate, shippedMigrations } from '../../src/store/migrate.js'
import { query } from '../../src/store/store.js'
import { vacuum } from '../../src/store/upkeep/vacuum.js'
import { DATABASES, openTestService } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  let db
  beforeAll(async () => {
    service = await openTestService(database)
    db = service.runtime.store.slowDb
  })
  afterAll(() => service.close())

  const appliedCount = async () => (await query(db, sql`select position from planner.migrations`)).length

  test('migrating again, even twice at once, changes nothing', async () => {
    const dialog = await service.dialog()
    await dialog.say()
    await Promise.all([migrate(db), migrate(db)])
    expect(await appliedCount()).toBe(shippedMigrations().length)
    expect(await dialog.history()).toHaveLength(1)
  })

  test('a database from a newer release is refused', async () => {
    await expect(migrate(db, shippedMigrations().slice(0, -1))).rejects.toThrow(/newer release/)
  })

  test('a migration that fails leaves nothing behind', async () => {
    const failing = { hash: 'h', sql: ['create table planner.half (a int)', 'select 1 / 0'] }
    await expect(migrate(db, [...shippedMigrations(), failing])).rejects.toThrow()
    expect(await query(db, sql`select to_regclass('planner.half')::text as half`)).toEqual([{ half: null }])
    expect(await appliedCount()).toBe(shippedMigrations().length)
  })

  test('every table is in the schema planner, and its key starts with the tenant', async () => {
    const rows = await query(
      db,
      sql`select c.relnamespace::regnamespace || '.' || c.relname as name from pg_index i join pg_class c on c.oid = i.indrelid
        join pg_attribute a on a.attrelid = c.oid and a.attnum = i.indkey[0]
        where i.indisprimary and a.attname <> 'tenant_id' and c.relnamespace::regnamespace::text !~ '^pg_' order by 1`,
    )
    expect(rows.map(({ name }) => name)).toEqual([
      'planner.api_keys',
      'planner.backfills',
      'planner.migrations',
      'planner.sign_ins',
    ])
  })

  test('vacuuming lets the table reuse its space', async () => {
    const dialog = await service.dialog()
    const churn = async () => {
      await db.execute(sql`insert into planner.outbox_lanes (tenant_id, dialog_id, queued, due_at)
        select ${dialog.tenant}, n::text, 1, now() from generate_series(1, 5000) n`)
      await db.execute(sql`delete from planner.outbox_lanes`)
      await vacuum(db)
      return (await query(db, sql`select pg_relation_size('planner.outbox_lanes')::int as bytes`))[0].bytes
    }
    const first = await churn()
    await churn()
    expect(await churn()).toBeLessThan(first * 2.5)
  })

  test("a failed query is described without the client's text", async () => {
    const error = await db.execute(sql`select ${'a private word'}::text::int`).catch((thrown) => thrown)
    expect(error.message).toContain('private')
    expect(describeError(error).code).toBe('22P02')
    expect(JSON.stringify(describeError(error))).not.toContain('private')
  })
})
