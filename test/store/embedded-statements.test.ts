import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { claimLanes } from '../../src/store/outbox/claim-lanes.js'
import { query } from '../../src/store/store.js'
import { openTestService } from '../support/service.js'

let service
let db
beforeAll(async () => {
  service = await openTestService('PGlite')
  db = service.runtime.store.db
})
afterAll(() => service.close())

test('a hot statement stays prepared, also after the database has refused its values', async () => {
  const claim = { nowMs: 0, untilMs: 0, healthy: 1, failing: 1, most: 1, busy: '{}', hasDefault: true }
  await expect(claimLanes(db, { ...claim, lease: 'not a uuid' })).rejects.toMatchObject({ cause: { code: '22P02' } })
  expect(await claimLanes(db, { ...claim, lease: crypto.randomUUID() })).toEqual([])
  expect(await query(db, sql`select name from pg_prepared_statements`)).toContainEqual({ name: 'claim_lanes' })
})

test("a commit is no part of another's transaction, which may be rolled back", async () => {
  const dialog = await service.dialog()
  let saying
  const rolledBack = db.transaction(async (tx) => {
    saying = dialog.say()
    for (let turn = 0; turn < 50; turn++) await tx.execute(sql`select 1`).then(() => new Promise(setImmediate))
    tx.rollback()
  })
  await expect(rolledBack).rejects.toThrow()
  await saying
  expect(await dialog.history()).toHaveLength(1)
})
