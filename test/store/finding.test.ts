// Lists by need, search, and the client that they go by.
import { randomUUID } from 'node:crypto'
import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { query } from '../../src/store/store.js'
import { ESCALATING, withActions } from '../support/plans.js'
import { DATABASES, openTestService } from '../support/service.js'

const DAY = 86_400

describe.each(DATABASES)('on %s', (database) => {
  let service
  beforeAll(async () => {
    service = await openTestService(database)
  })
  afterAll(() => service.close())

  /** A tenant with a dialog for each message, a second apart. */
  async function shopWith(messages, settings = { approval: { timeout_seconds: null } }) {
    const tenant = randomUUID()
    const dialogs = {}
    for (const [id, message] of Object.entries(messages)) {
      dialogs[id] = await service.dialog(settings, { tenant, id })
      await dialogs[id].say(message)
      await service.pass(1)
    }
    const { read } = Object.values(dialogs)[0]
    /** One at a time, so that every list's cursor is tried. */
    async function list(filter) {
      const ids = []
      for (let cursor = ''; cursor !== null; ) {
        const page = await read(`/dialogs?${new URLSearchParams({ ...filter, limit: 1, cursor })}`)
        ids.push(...page.items.map((view) => view.dialog_id))
        cursor = page.next_cursor
      }
      return ids
    }
    return { tenant, dialogs, read, list }
  }

  test('a dialog is in every list that fits, by its oldest need', async () => {
    const { dialogs, list, read } = await shopWith({
      z: { operator_mode: 'manual' },
      y: { operator_mode: 'semi_auto' },
      x: ESCALATING,
      w: ESCALATING,
      v: withActions('close_dialog'),
      u: {},
    })
    for (const id of ['x', 'z']) await dialogs[id].send('payment.requested', { payment_id: id })
    await dialogs.w.send('operator.reply', { text: 'Done', operator_id: 'a' })
    await dialogs.x.send('operator.takeover', { operator_id: 'a' })
    await service.pass(1)
    for (const id of ['v', 'y']) await dialogs[id].send('callback.received', { callback_id: 'c' })
    expect(await list({ needs: 'any' })).toEqual(['z', 'y', 'x', 'v'])
    expect(await list({ needs: 'answer' })).toEqual(['z', 'x'])
    expect(await list({ needs: 'notice' })).toEqual(['v', 'y'])
    expect(await list({ needs: 'notice', status: 'closed' })).toEqual(['v'])
    expect(await list({ needs: 'any', assignee: 'a' })).toEqual(['x'])
    expect(await list({ awaiting: 'payment_confirmation' })).toEqual(['x', 'z'])
    expect(await list({ needs: 'any', order: 'recent' })).toEqual(['y', 'v', 'z', 'x'])
    expect(await list({ assignee: 'a', order: 'recent' })).toEqual(['x', 'w'])
    expect(await list({ order: 'recent' })).toEqual(['y', 'v', 'z', 'x', 'w', 'u'])
    expect(await read('/inbox')).toMatchObject({
      needs: { any: 4, approval: 1, answer: 2, notice: 2, delivery: 0 },
      awaiting: { payment_confirmation: 2, external_callback: 0 },
    })
  })

  test('each part of the client is the latest known, from wherever it came', async () => {
    const dialog = await service.dialog()
    const clientAfter = async (message) => (await dialog.post(message)).body.planner.dialog.client
    const NOBODY = { id: null, name: null, phone: null, email: null, username: null }
    expect(await clientAfter({ client: ['odd'], client_name: { a: 1 }, context: { client: 7 } })).toEqual(NOBODY)
    expect(
      await clientAfter({ context: { owner: { label: 'Owner', phone: 1 }, client: '{"email": "a@b.example"}' } }),
    ).toEqual({ ...NOBODY, name: 'Owner', phone: '1', email: 'a@b.example' })
    expect(
      await clientAfter({
        client_id: 9,
        client: { name: ' ', username: 'u' },
        client_name: 'Flat',
        context: { client: { name: 'Context' } },
      }),
    ).toMatchObject({ id: '9', name: 'Flat', phone: '1', username: 'u' })
    await service.call('POST', '/elo-block3-planner?dry_run', dialog.message({ client: { phone: '2' } }))
    await dialog.say({ channel: 'telegram', client: { name: `\u0000\ud800${'я'.repeat(500)}` } })
    expect(await dialog.view()).toMatchObject({
      channel: 'telegram',
      client: { name: `\u0000\ud800${'я'.repeat(198)}`, phone: '1' },
    })
  })

  describe('search', () => {
    let shop
    beforeAll(async () => {
      await shopWith({ 'other-tenant': { client: { name: 'Тестовый Клиент' }, text: 'планшета' } })
      shop = await shopWith({
        'Chat-100%': {
          client_id: 'CRM-77',
          client: {
            name: 'Тёмный Клиент-Пример',
            phone: '8 (900) 555-01-43',
            email: 'Buyer@Shop.example',
            username: '@Some_Buyer',
          },
          text: 'Разбит ЭКРАН планшета',
        },
        'chat-2': {
          client: { name: 'Second Клиент Κώστας İpek Strauß', phone: 12025550199 },
          text: '',
          media: { caption: 'A cracked corner' },
        },
      })
    })

    test.each([
      ...[
        'CHAT-1',
        'chat-100%',
        'crm-7',
        'темный',
        'ПРИМЕР',
        'клиент тём',
        'buyer@shop.EXAMPLE',
        '@some_b',
        'some_buyer',
        '555 01 43',
        '+7 900 555-01-43',
        'экран',
        ' планшет  разбит! ',
      ].map((q) => [q, ['Chat-100%']]),
      ...['(202) 555-0199', 'cracked', 'ΚΏΣ', 'ipek', 'STRAUSS'].map((q) => [q, ['chat-2']]),
      ...['клиент', 'chat-'].map((q) => [q, ['chat-2', 'Chat-100%']]),
      ...['%', '_', 'chat_2', "' or 1=1", '550143', '9005550', 'second пример', 'кран', '\u0000', '\\'].map((q) => [
        q,
        [],
      ]),
    ])('for %j finds %j', async (q, found) => {
      expect(await shop.list({ q })).toEqual(found)
    })

    test('takes the other filters, and names its limit', async () => {
      await shop.dialogs['Chat-100%'].say(ESCALATING)
      expect(await shop.list({ q: 'клиент', needs: 'answer' })).toEqual(['Chat-100%'])
      expect(await shop.list({ q: 'клиент', order: 'oldest' })).toEqual(['Chat-100%', 'chat-2'])
      expect(
        (await service.call('GET', `/v1/tenants/${shop.tenant}/dialogs?q=${'x'.repeat(201)}`)).body.detail,
      ).toContain('q: must be at most 200')
    })

    test('follows a new name, and finds the bot’s words and the notes', async () => {
      const dialog = shop.dialogs['chat-2']
      const { plan_id } = await dialog.say({ client: { name: 'Renamed' } })
      await dialog.send('reply.ready', { plan_id, text: 'Warranty covers it' })
      await dialog.send('operator.note', { text: 'Wholesale' })
      const found = await Promise.all(['second', 'renamed', 'warranty', 'wholesale'].map((q) => shop.list({ q })))
      expect(found).toEqual([[], ['chat-2'], ['chat-2'], ['chat-2']])
    })
  })

  test('of a name that thousands share, a search still starts with the most recent', async () => {
    const { tenant, read } = await shopWith({ zz: { client: { name: 'Common' } }, zy: { client: { name: 'Rare' } } })
    await service.runtime.store.db.execute(
      sql`insert into planner.search_terms select ${tenant}, 'a' || n, 'ccommon' from generate_series(1, 2500) n`,
    )
    expect((await read('/dialogs?q=common')).items).toMatchObject([{ dialog_id: 'zz' }])
  })

  test('erasing leaves no row of the dialog in any table', async () => {
    const { tenant, dialogs, list } = await shopWith({ gone: { ...ESCALATING, client: { name: 'First' } } })
    await list({ q: 'first' })
    await dialogs.gone.say({ client: { name: 'Second' } })
    await service.call('DELETE', dialogs.gone.path)
    const { db } = service.runtime.store
    const tables = await query(
      db,
      sql`select table_name::text as name from information_schema.columns where table_schema = 'planner' and column_name = 'dialog_id'`,
    )
    expect(tables.length).toBeGreaterThan(8)
    for (const { name } of tables)
      expect(
        await query(db, sql`select 1 from planner.${sql.identifier(name)} where tenant_id = ${tenant}`),
        name,
      ).toEqual([])
  })

  test('retention takes the client with the last entry, and spares a dialog that waits', async () => {
    const client = { name: 'Buyer', phone: '2025550143' }
    const { dialogs, list } = await shopWith({
      first: { client },
      spared: { client },
      quiet: { client },
      active: { client },
    })
    for (const id of ['first', 'spared']) await dialogs[id].say({ operator_mode: 'manual' })
    await service.pass(1)
    await dialogs.quiet.say()
    expect(await list({ q: 'buyer' })).toHaveLength(4)
    await service.pass(80 * DAY)
    await dialogs.active.say()
    await service.pass(20 * DAY)
    await service.runtime.prune()
    expect([await list({ q: 'buyer' }), await list({ q: '5550143' }), await list({ q: 'qui' })]).toEqual([
      ['active', 'spared', 'first'],
      ['active', 'spared', 'first'],
      ['quiet'],
    ])
    expect([(await dialogs.quiet.view()).client.name, (await dialogs.spared.history()).length]).toEqual([null, 2])
    expect(await list({ order: 'recent' })).toEqual(['active', 'quiet', 'spared', 'first'])
  })
})
