import { randomUUID } from 'node:crypto'
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { query } from '../../src/store/store.js'
import { DATABASES, ok, openTestService, startExecutor } from '../support/service.js'

const LARGE = { media: { data: 'x'.repeat(1_000_000) } }

describe.each(DATABASES)('messages of a megabyte on %s', (database) => {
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

  test('an entry of a few kilobytes keeps its ids and words in its row', async () => {
    const noise = Array.from({ length: 60 }, () => randomUUID()).join(' ')
    await (await service.dialog()).say({ text: noise })
    await service.deliver()
    executor.attempts.length = 0
    const outOfRow = sql`select pg_relation_size(reltoastrelid)::int as bytes from pg_class where oid = 'planner.elo_t_events'::regclass`
    expect(await query(service.runtime.store.db, outOfRow)).toEqual([{ bytes: 0 }])
  })

  test('only so many are delivered at a time, and small ones and another tenant pass them', async () => {
    const held = []
    executor.respond = (_attempt, response) => held.push(response)
    const [small, other] = [await service.dialog(), await service.dialog()]
    for (let n = 0; n < 19; n++) await small.say({ ...LARGE, dialog_id: n })
    await small.say()
    await service.runtime.dispatcher.round()
    await vi.waitFor(() => expect(held).toHaveLength(17), { timeout: 20_000 })
    await other.say(LARGE)
    await service.runtime.dispatcher.round()
    await vi.waitFor(() => expect(held).toHaveLength(18), { timeout: 20_000 })
    expect([small, other].map((dialog) => executor.attemptsFor(dialog).length)).toEqual([1, 1])
    await service.runtime.dispatcher.round()
    await service.pass(1)
    await service.runtime.dispatcher.round()
    expect(held).toHaveLength(18)

    executor.respond = (_attempt, response) => response.end()
    for (const response of held) response.end()
    await vi.waitFor(
      async () => {
        await service.pass(0.25)
        await service.deliver()
        expect(executor.attempts).toHaveLength(21)
      },
      { timeout: 20_000 },
    )
    expect(executor.attempts.filter(({ body }) => body.media?.data.length === 1_000_000)).toHaveLength(20)
  })

  test('a page of history ends early, and paging and replay still see every entry', async () => {
    const dialog = await service.dialog(undefined, { id: 'a' })
    for (let n = 0; n < 7; n++) await dialog.say(LARGE)
    await (await service.dialog(undefined, { tenant: dialog.tenant, id: 'b' })).say()
    const pagesOf = async (order, cursor = '') => {
      const { items, next_cursor } = await ok(
        service.call('GET', `${dialog.path}/events?order=${order}&cursor=${cursor}`),
      )
      return [items.map(({ seq }) => seq).join(' '), ...(next_cursor ? await pagesOf(order, next_cursor) : [])]
    }
    expect(await pagesOf('oldest')).toEqual(['1 2 3 4 5', '6 7'])
    expect(await pagesOf('newest')).toEqual(['7 6 5 4 3', '2 1'])
    const report = await ok(service.call('POST', `${dialog.tenantPath}/replay`, { settings: {} }))
    expect(report).toMatchObject({ dialogs: 2, inputs: 8, changed: 0, skipped: 0 })
  })
})
