// A prepared statement keeps the plan that it got while the tables were small, so that plan must hold when they are large.
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { HOT_STATEMENTS, query } from '../../src/store/store.js'
import { DATABASES, openTestService, startExecutor } from '../support/service.js'

const NARROWS = {
  dialogs_pk: /dialog_id/,
  dialogs_due: /due_at/,
  events_pk: /dialog_id.*seq/,
  events_message_key: /message_key/,
  events_request_key: /request_key/,
  receipts_pk: /dialog_id.*key/,
  marks_pk: /dialog_id/,
  outbox_pk: /dialog_id/,
  lanes_pk: /dialog_id/,
  lanes_due: /share/,
  connection_notes_pk: /key/,
  connection_tasks_pk: /dialog_id/,
  connection_tasks_due: /share/,
  tenants_pkey: /tenant_id/,
  api_keys_hash: /hash/,
}

function scansOf(node) {
  const own = node['Relation Name'] && /^(Seq|Index|Bitmap)/.test(node['Node Type']) ? [node] : []
  return [...own, ...(node.Plans ?? []).flatMap(scansOf)]
}

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  const wideScans = () =>
    service.runtime.store.db.transaction(async (tx) => {
      const wide = []
      await tx.execute(sql`set local plan_cache_mode = force_generic_plan`)
      for (const [name, { sql: text, params }] of HOT_STATEMENTS) {
        await tx.execute(sql.raw(`prepare explained as ${text}`))
        const [row] = await query(tx, sql.raw(`explain (format json) execute explained(${params.map(() => 'null')})`))
        await tx.execute(sql`deallocate explained`)
        const scans = scansOf(row['QUERY PLAN'][0].Plan)
        expect(scans, name).not.toEqual([])
        for (const { 'Index Name': index, 'Index Cond': condition, 'Relation Name': table } of scans) {
          if (!NARROWS[index]?.test(condition)) wide.push(`${name}: ${table} by ${index} where ${condition}`)
        }
      }
      return wide
    })

  test.each([
    ['new', null],
    ['known to be empty', 0],
    ['known to hold one dialog', 1],
    ['known to hold a few dialogs', 30],
  ])('hot statements only look rows up when the tables are %s', async (_name, dialogs) => {
    const { say } = await service.dialog({})
    for (let n = 0; n < dialogs; n++) await say({ dialog_id: n })
    if (dialogs !== null) await service.runtime.store.slowDb.execute(sql`vacuum analyze`)
    expect(await wideScans()).toEqual([])
  })
})
