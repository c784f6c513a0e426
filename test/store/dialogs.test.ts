import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createApp } from '../../src/http/app.js'
import { Runtime } from '../../src/service/runtime.js'
import { query } from '../../src/store/store.js'
import {
  callerOf,
  DATABASES,
  dialogOn,
  inWaves,
  noConnections,
  ok,
  openTestService,
  startExecutor,
} from '../support/service.js'

const DAY = 86_400
const SEMI = { operator_mode: 'semi_auto' }
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)))

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  let db
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
    db = service.runtime.store.db
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  /** A second instance: its own runner and caches on the same database. */
  function otherInstance() {
    const { store, log, now } = service.runtime
    const runtime = new Runtime({ store, log, now, retentionDays: 90, connections: noConnections() })
    return { runtime, call: callerOf(createApp(runtime).request) }
  }

  async function rowsOf({ tenant }) {
    const tables = ['elo_t_dialogs', 'elo_t_events', 'receipts', 'outbox', 'outbox_lanes', 'escalations']
    const count = (table) =>
      query(db, sql`select count(*)::int from planner.${sql.identifier(table)} where tenant_id = ${tenant}`)
    return (await Promise.all(tables.map(count))).map(([row]) => row.count)
  }

  test('awkward text and big integers come back from state, history and delivery', async () => {
    const dialog = await service.dialog(SEMI)
    const text = 'a\u0000b \ud83d \\u0000 😀'
    const body = JSON.stringify(dialog.message({ text, funnel: { actions: [{ type: 'send_photo', id: 'BIG' }] } }))
    const { plan } = await ok(service.call('POST', '/elo-block3-planner', body.replace('"BIG"', '9007199254740993')))
    await dialog.send('operator.approve', { plan_id: plan.plan_id, text })
    await service.deliver()
    expect((await dialog.view()).last_message.text).toBe(text)
    const history = await service.call('GET', `${dialog.path}/events`)
    expect(history.body.items).toMatchObject([{ input: { text } }, { plan: { approved_text: text } }])
    const released = '"action_config":{"id":9007199254740993}'
    expect(history.text).toContain(released)
    expect(executor.attemptsFor(dialog)[1].raw).toContain(released)
  })

  test('a repeat is known by message_id, else by trace_id, text and media together', async () => {
    const dialog = await service.dialog()
    const statusOf = async (fields) => (await ok(dialog.post(fields))).planner.status
    const statuses = []
    for (const fields of [
      { message_id: 1 },
      { message_id: '1' },
      { message_id: 2, trace_id: 't' },
      { trace_id: 't', media: { a: 1, b: 2 } },
      { trace_id: 't', media: '{"b":2,"a":1}' },
      { trace_id: 't', media: { a: 2 } },
      { trace_id: null },
      { trace_id: null },
      { message_id: 1, dialog_id: 'another' },
    ]) {
      statuses.push(await statusOf(fields))
    }
    expect(statuses.map((status) => status[0]).join('')).toBe('pdppdpppp')
    expect(await dialog.history()).toHaveLength(6)
  })

  test('an Idempotency-Key holds within one batch and across batches', async () => {
    const dialog = await service.dialog()
    const post = (text) => dialog.post({ trace_id: null, text }, { 'idempotency-key': 'k' })
    const answers = [...(await Promise.all([post('a'), post('a'), post('b')])), await post('a'), await post('b')]
    expect(answers.map(({ body }) => body.planner?.status ?? body.code)).toEqual([
      'planned',
      'duplicate',
      'idempotency_key_reused',
      'duplicate',
      'idempotency_key_reused',
    ])
    expect(new Set(answers.flatMap(({ body }) => body.plan?.plan_id ?? [])).size).toBe(1)
  })

  test('a payment that comes many times at once, with its request, is confirmed once', async () => {
    const dialog = await service.dialog()
    await times(8, (n) => dialog.send(n === 3 ? 'payment.requested' : 'payment.confirmed', { payment_id: 'p' }))
    expect((await dialog.history()).map(({ plan }) => plan.response_goal?.type)).toEqual([undefined, 'confirm'])
  })

  test('two instances give a dialog one order, and one of their approvals wins', async () => {
    const dialog = await service.dialog(SEMI)
    const both = [dialog, dialogOn(otherInstance().call, dialog)]
    await times(30, (n) => both[n % 2].say({ message_id: n % 15 }))
    expect((await dialog.history()).map(({ seq }) => seq)).toEqual(Array.from({ length: 15 }, (_, n) => n + 1))
    const { plan_id } = (await dialog.view()).pending
    const answers = await times(6, (n) => both[n % 2].attempt('operator.approve', { plan_id }))
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409])
  })

  test('a change of settings holds on an instance that has the old ones cached', async () => {
    const dialog = await service.dialog(SEMI)
    const there = dialogOn(otherInstance().call, dialog)
    expect((await there.say()).operator_mode).toBe('semi_auto')
    await dialog.configure({ operator_mode: 'manual' })
    expect((await there.say()).operator_mode).toBe('manual')
  })

  test('a timer fires once, and not before its time', async () => {
    const dialog = await service.dialog(SEMI)
    await dialog.say()
    await service.pass(299.999)
    expect(await dialog.history()).toHaveLength(1)
    service.clock.nowMs += 1
    await Promise.all([service.runtime.fireTimers(), otherInstance().runtime.fireTimers()])
    await service.pass(5)
    expect((await dialog.history()).map(({ type }) => type)).toEqual(['message', 'timer.approval'])
  })

  test('an overdue timer is stored before a late event is refused, but not by a dry run', async () => {
    const dialog = await service.dialog(SEMI)
    const { plan_id } = await dialog.say()
    service.clock.nowMs += 301_000
    const { plan } = await ok(service.call('POST', '/elo-block3-planner?dry_run=true', dialog.message()))
    expect([plan.wait_for_event, (await dialog.view()).version]).toEqual(['operator_response', 1])
    expect((await dialog.attempt('operator.approve', { plan_id })).body.code).toBe('stale_plan')
    expect(await dialog.view()).toMatchObject({ wait_for_event: 'operator_response', version: 2 })
  })

  test('a row that the database refuses fails alone, and leaves nothing behind', async () => {
    await db.execute(sql`alter table planner.elo_t_events add constraint refuses check (trace_id <> 'refused')`)
    const dialogs = await times(7, () => service.dialog())
    const answers = await times(7, (n) => dialogs[n].post(n === 4 ? { trace_id: 'refused' } : {}))
    await db.execute(sql`alter table planner.elo_t_events drop constraint refuses`)
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200, 500, 200, 200])
    expect(await rowsOf(dialogs[4])).toEqual([0, 0, 0, 0, 0, 0])
  })

  test.each([
    ['is no JSON', sql`'{'`, /not a JSON object/],
    ['is from a newer release', sql`regexp_replace(state, '"format":[0-9]+', '"format":99')`, /format is 99/],
    ['names a removed state', sql`replace(state, '"payment":"idle"', '"payment":"gone"')`, /not a state/],
    ['lacks a region', sql`replace(state, '"payment":"idle",', '')`, /not a state/],
    ['lacks its draft', sql`replace(state, '"draft":', '"lost":')`, /draft and its state disagree/],
  ])('a dialog whose state %s fails alone, and can be erased', async (_name, damaged, detail) => {
    const broken = await service.dialog(SEMI)
    const sound = await service.dialog(undefined, { tenant: broken.tenant })
    await Promise.all([broken.say(), sound.say()])
    await db.execute(sql`update planner.elo_t_dialogs set state = ${damaged} where dialog_id = ${broken.id}`)
    const [failed, planned] = await Promise.all([broken.post(), sound.post()])
    expect([failed.status, planned.status]).toEqual([500, 200])
    expect(failed.body).toMatchObject({ code: 'unreadable_state', detail: expect.stringMatching(detail) })
    await service.pass(301)
    expect((await sound.read('/dialogs')).items).toMatchObject([
      { dialog_id: sound.id, wait_for_event: 'operator_response' },
    ])
    expect((await service.call('DELETE', broken.path)).status).toBe(204)
  })

  test('lists go longest waiting first, page by page, under each filter', async () => {
    const { tenant, read } = await service.dialog()
    const named = (id) => dialogOn(service.call, { tenant, id })
    for (const act of [
      () => named('pay').send('payment.requested', { payment_id: 'p' }),
      () => Promise.all(['draft-b', 'draft-a'].map((id) => named(id).say(SEMI))),
      () => named('claimed').send('operator.takeover', { operator_id: 'operator-1' }),
      () => named('manual').say({ operator_mode: 'manual' }),
      () => named('auto').say(),
      () => named('closed').say({ funnel: { actions: ['close_dialog'] } }),
      () => named('draft-a').say(SEMI),
    ]) {
      await act()
      service.clock.nowMs += 7
    }
    const idsOf = async (filter) => {
      const ids = []
      for (let cursor = ''; cursor !== null; ) {
        const { items, next_cursor } = await read(`/dialogs?limit=1&${filter}&cursor=${cursor}`)
        ids.push(...items.map((item) => item.dialog_id))
        cursor = next_cursor
      }
      return ids.join(' ')
    }
    expect(await idsOf('')).toBe('pay draft-a draft-b claimed manual auto closed')
    expect(await idsOf('waiting_for=any')).toBe('pay draft-a draft-b claimed manual')
    expect(await idsOf('wait_for_event=operator_approval&status=')).toBe('draft-a draft-b')
    expect(await idsOf('operator_mode=auto&status=open')).toBe('pay claimed auto')
    expect(await idsOf('assignee=operator-1')).toBe('claimed')
    expect(await idsOf('status=closed')).toBe('closed')
    expect((await read('/inbox')).counts).toEqual({
      operator_response: 1,
      operator_approval: 2,
      payment_confirmation: 1,
      external_callback: 0,
      unanswered: 1,
    })
  })

  test('the history pages in both directions', async () => {
    const dialog = await service.dialog()
    await times(3, () => dialog.say())
    const pagesOf = async (order) => {
      const first = await ok(service.call('GET', `${dialog.path}/events?limit=2&order=${order}`))
      const second = await ok(
        service.call('GET', `${dialog.path}/events?limit=2&order=${order}&cursor=${first.next_cursor}`),
      )
      return [...[...first.items, ...second.items].map(({ seq }) => seq), second.next_cursor]
    }
    expect([await pagesOf('oldest'), await pagesOf('newest')]).toEqual([
      [1, 2, 3, null],
      [3, 2, 1, null],
    ])
  })

  test('erasing leaves no row of the dialog, and the next message starts afresh', async () => {
    const dialog = await service.dialog({ governance: { enabled: true } })
    await dialog.send('payment.confirmed', { payment_id: 'p' })
    await dialog.say({ message_id: 1, context: { emotion: { valence: -1 } } })
    expect(await rowsOf(dialog)).toEqual([1, 2, 1, 2, 1, 1])
    expect((await service.call('DELETE', dialog.path)).status).toBe(204)
    expect(await rowsOf(dialog)).toEqual([0, 0, 0, 0, 0, 0])
    expect((await service.call('DELETE', dialog.path)).status).toBe(404)
    expect((await ok(dialog.post({ message_id: 1 }))).planner).toMatchObject({
      status: 'planned',
      dialog: { version: 1 },
    })
  })

  test('retention prunes old history, and spares waits, queued plans, early payments and the address', async () => {
    const quiet = await service.dialog({ payment: { timeout_seconds: null } })
    const [waiting, queued, busy] = await times(3, () => service.dialog(undefined, { tenant: quiet.tenant }))
    await quiet.say({ message_id: 1, external_chat_id: '42' })
    await quiet.send('payment.confirmed', { payment_id: 'early' })
    await waiting.send('payment.requested', { payment_id: 'p' })
    await inWaves(600, () => busy.send('vip.set', { is_vip: false }))
    await busy.say({ message_id: 1 })
    await service.deliver()
    await queued.say()
    await service.pass(89 * DAY)
    await service.runtime.prune()
    expect(await quiet.history()).toHaveLength(2)
    await busy.send('vip.set', { is_vip: false })
    await service.pass(2 * DAY)
    await service.runtime.prune()

    const seqsOf = async (dialog) => (await dialog.history()).map(({ seq }) => seq)
    expect(await Promise.all([quiet, waiting, queued, busy].map(seqsOf))).toEqual([[], [1], [1], [602]])
    expect((await ok(busy.post({ message_id: 1 }))).planner.status).toBe('planned')
    await quiet.send('payment.requested', { payment_id: 'early' })
    await service.deliver()
    expect(executor.attemptsFor(quiet).at(-1).body).toMatchObject({
      external_chat_id: '42',
      plan: { response_goal: { type: 'confirm' } },
    })
  })

  test('pruning an older message late does not lose the address', async () => {
    const dialog = await service.dialog()
    await dialog.say({ external_chat_id: 'old' })
    await dialog.say({ external_chat_id: 'new' })
    await service.deliver()
    // As if the first had been passed over while its dialog was locked.
    await db.execute(
      sql`update planner.elo_t_events set at = at + interval '2 days' where dialog_id = ${dialog.id} and seq = 1`,
    )
    for (const days of [91, 2]) {
      await service.pass(days * DAY)
      await service.runtime.prune()
    }
    expect(await dialog.history()).toEqual([])
    await dialog.send('escalation.requested', { reason: 'Late' })
    await service.deliver()
    expect(executor.attemptsFor(dialog).at(-1).body.external_chat_id).toBe('new')
  })
})
