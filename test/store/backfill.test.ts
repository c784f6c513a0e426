// Rows as the first release left them, met by a read, an input or the background work in any order.
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { backfill } from '../../src/engine/backfill.js'
import { DATABASES, openTestService } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  test('the client is there at once, and the lists fill in, those who wait first', async () => {
    const { db } = service.runtime.store
    const dialogs = await Promise.all(
      Array.from({ length: 230 }, (_, n) => service.dialog(undefined, { tenant: `shop-${n % 2}`, id: `chat-${n}` })),
    )
    await Promise.all(dialogs.map((dialog) => dialog.say({ client_name: 'Buyer', text: 'Cracked' })))
    await Promise.all(
      dialogs.map((dialog, n) =>
        dialog.say({ client_phone: 2_025_550_000 + n, operator_mode: n < 120 ? 'manual' : 'auto' }),
      ),
    )
    for (const text of [
      'update planner.elo_t_dialogs set contact = null',
      "update planner.elo_t_dialogs set state = 'damaged' where dialog_id = 'chat-1'",
      'update planner.elo_t_events set words = null',
      'truncate planner.dialog_marks, planner.search_queue, planner.search_terms',
      "insert into planner.backfills values (1, 'waiting_dialogs'), (2, 'words'), (3, 'all_dialogs')",
    ])
      await db.execute(sql.raw(text))
    const [first, , third] = dialogs
    const count = async (filter) => (await first.read(`/dialogs?limit=500&${filter}`)).items.length

    expect((await first.view()).client).toMatchObject({ name: 'Buyer', phone: '2025550000' })
    expect((await third.send('operator.note', { text: 'A' })).dialog.client.name).toBe('Buyer')
    expect([await count('needs=answer'), await count('q=buyer')]).toEqual([1, 1])
    await backfill(db)
    await backfill(db)
    expect([await count('needs=answer'), await count('q=buyer'), await count('q=cracked')]).toEqual([60, 60, 0])
    while (await backfill(db));
    expect([await count('needs=answer'), await count('q=buyer'), await count('q=cracked')]).toEqual([60, 115, 115])
    await first.send('operator.dismiss')
    expect(await count('needs=any')).toBe(59)
  })
})
