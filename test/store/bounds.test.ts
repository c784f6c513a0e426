import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { query } from '../../src/store/store.js'
import { WeighedCache } from '../../src/tenants/weighed-cache.js'
import { withActions } from '../support/plans.js'
import { DATABASES, ok, openTestService } from '../support/service.js'

const DAY = 86_400
const keyed = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`s${n}`, value]))

test('a cache forgets its oldest by weight, and keeps its latest', () => {
  const map = new WeighedCache({ entries: 10, weight: 10 })
  for (const key of ['a', 'b', 'b', 'c']) map.keep(key, key, 4)
  expect(['a', 'b', 'c'].map((key) => map.get(key))).toEqual([undefined, 'b', 'c'])
  map.keep('d', 'd', 50)
  expect(['c', 'd'].map((key) => map.get(key))).toEqual([undefined, 'd'])
})

describe.each(DATABASES)('bounds on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  async function pagesOf(path, show, cursor = '') {
    const { items, next_cursor } = await ok(service.call('GET', `${path}&cursor=${cursor}`))
    return [items.map(show).join(' '), ...(next_cursor ? await pagesOf(path, show, next_cursor) : [])]
  }

  test('a page of dialogs ends early in every order, and paging misses none', async () => {
    const { tenant, tenantPath } = await service.dialog({ operator_mode: 'semi_auto' })
    for (const id of ['d1', 'd2', 'd3', 'd4', 'd5']) {
      await (await service.dialog(undefined, { tenant, id })).say(
        withActions({ type: 'send_file', data: 'x'.repeat(600_000) }),
      )
      await service.pass(1)
    }
    const listed = (filter) => pagesOf(`${tenantPath}/dialogs?${filter}`, (view) => view.dialog_id)
    for (const filter of ['', 'needs=any', 'waiting_for=any', 'q=hello&order=oldest'])
      expect(await listed(filter), filter).toEqual(['d1 d2', 'd3 d4', 'd5'])
    for (const filter of ['order=recent', 'order=recent&needs=any', 'q=hello'])
      expect(await listed(filter), filter).toEqual(['d5 d4', 'd3 d2', 'd1'])
    const report = await ok(service.call('POST', `${tenantPath}/replay`, { settings: { operator_mode: 'auto' } }))
    expect(report).toMatchObject({ dialogs: 5, changed: 5 })
  })

  test('a page of the escalation log ends early, and the export is whole', async () => {
    const { tenant, tenantPath, read } = await service.dialog()
    await service.runtime.store.db.execute(sql`
      insert into planner.escalations (tenant_id, loop_id, entry)
      select ${tenant}, 'loop', json_build_object('n', n, 'pad', repeat('x', 2200000))::text from generate_series(1, 3) n`)
    expect(await pagesOf(`${tenantPath}/escalations?order=newest`, ({ n }) => n)).toEqual(['3 2', '1'])
    expect((await read('/plan_escalation_log.json')).map(({ n }) => n)).toEqual([1, 2, 3])
  })

  test('of very many errors, the first are listed and the rest counted', async () => {
    const { tenantPath } = await service.dialog()
    const comparisons = [{ comparison_set_id: 's', loop_id: 'l', candidate_plans: Array(150_000).fill(0) }]
    const { status, body } = await service.call('POST', `${tenantPath}/loops/l/check`, { comparisons, rejections: [] })
    expect([status, body.errors.length, body.more_errors]).toEqual([422, 50, 149_950])
    expect(body.errors[49]).toMatchObject({ path: 'comparisons.0.candidate_plans.49', code: 'wrong_type' })
    const stages = await service.call('PUT', `${tenantPath}/settings`, { stages: keyed(60, { wait_for: 'x' }) })
    expect([stages.body.errors[0].path, stages.body.more_errors]).toEqual(['stages.s0.wait_for', 10])
  })

  test('settings that were saved can be saved back, and those that could not are refused', async () => {
    const { configure, read, tenantPath } = await service.dialog({ stages: keyed(9000, {}) })
    const saved = await read('/settings')
    expect(JSON.stringify(saved).length).toBeGreaterThan(2 ** 20)
    await configure(JSON.stringify(saved, null, 2))
    const { status, body } = await service.call('PUT', `${tenantPath}/settings`, { stages: keyed(35_000, {}) })
    expect([status, body.detail]).toEqual([413, expect.stringContaining('larger than 4 MiB')])
    expect(Object.keys((await read('/settings')).stages)).toHaveLength(9000)
  })

  test('an expired message is forgotten once a newer one addresses the dialog', async () => {
    const dialog = await service.dialog()
    const kept = async () => {
      await service.runtime.prune()
      const found = sql`select pruned_message from planner.elo_t_dialogs where dialog_id = ${dialog.id}`
      return (await query(service.runtime.store.db, found))[0].pruned_message
    }
    await dialog.say({ text: 'My passport' })
    await service.pass(91 * DAY)
    expect(await kept()).toContain('My passport')
    await dialog.say()
    expect(await kept()).toBeNull()
  })
})
