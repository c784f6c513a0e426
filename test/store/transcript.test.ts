import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { ESCALATING } from '../support/plans.js'
import { DATABASES, openTestService, startExecutor } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let service
  let executor
  const answerWith = (status) => {
    executor.respond = (_attempt, response) => response.writeHead(status).end()
  }
  const pageOf = (dialog, query = '') => dialog.read(`/dialogs/${dialog.id}/transcript${query}`)
  const transcript = async (dialog) => (await pageOf(dialog)).items
  const statuses = async (dialog) => (await transcript(dialog)).flatMap(({ status }) => status ?? [])
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
  })
  beforeEach(() => answerWith(200))
  afterAll(async () => {
    await service.close()
    executor.close()
  })

  async function conversation() {
    const dialog = await service.dialog()
    const { plan_id } = await dialog.say({ text: 'Open\u0000 today?' })
    await dialog.send('reply.ready', { plan_id, text: 'Until six.' })
    await dialog.send('reply.sent', { plan_id })
    const draft = await dialog.say({
      text: null,
      media: JSON.stringify({ type: 'voice', transcription: 'How much?' }),
      operator_mode: 'semi_auto',
    })
    await dialog.send('operator.approve', { plan_id: draft.plan_id, text: '90 euros.', operator_id: 'a' })
    await dialog.send('operator.note', { text: 'A regular', operator_id: 'a' })
    await dialog.send('operator.reply', {
      already_sent: true,
      media: ['https://files.example/1.png', 7],
      operator_id: 'b',
    })
    await dialog.say({ text: 5 })
    return dialog
  }

  test('it has both sides, the notes and the attachments', async () => {
    expect(await transcript(await conversation())).toMatchObject([
      { seq: 1, from: 'client', author: null, text: 'Open\u0000 today?', media: [], status: null },
      { seq: 1, from: 'bot', author: null, text: 'Until six.', status: 'sent' },
      { from: 'client', text: null, media: [{ type: 'voice', url: null, transcription: 'How much?' }] },
      { from: 'bot', author: 'a', text: '90 euros.', status: 'queued' },
      { from: 'note', author: 'a', text: 'A regular', status: null },
      { from: 'operator', author: 'b', text: null, media: [{ url: 'https://files.example/1.png' }], status: 'sent' },
      { from: 'client', text: '5' },
      { from: 'bot', text: null, status: 'queued' },
    ])
  })

  test('pages of any size, in either order, add up to it', async () => {
    const dialog = await conversation()
    const all = await transcript(dialog)
    for (const order of ['oldest', 'newest']) {
      for (const limit of [1, 2, 3, 8]) {
        const pages = []
        for (let cursor = ''; cursor !== null; ) {
          const page = await pageOf(dialog, `?order=${order}&limit=${limit}&cursor=${cursor}`)
          pages.push(page.items)
          cursor = page.next_cursor
        }
        expect(pages.flat()).toEqual(order === 'oldest' ? all : all.toReversed())
        expect(pages).toHaveLength(Math.ceil(all.length / limit))
      }
    }
  })

  test('a reply is queued, fails, is tried again and is confirmed', async () => {
    const dialog = await service.dialog({ operator_mode: 'manual' })
    await dialog.say()
    await service.deliver()
    const { plan_id } = (await dialog.send('operator.reply', { text: 'Hello' })).plan
    const seen = []
    for (const act of [
      () => answerWith(500) ?? service.deliver(),
      async () => answerWith(422) ?? (await service.pass(5)) ?? service.deliver(),
      () => service.call('POST', `${dialog.tenantPath}/deliveries/${plan_id}/retry`),
      () => answerWith(200) ?? service.deliver(),
      () => dialog.send('reply.sent', { plan_id }),
    ]) {
      await act()
      seen.push(...(await statuses(dialog)))
    }
    expect(seen).toEqual(['queued', 'failed', 'queued', 'unconfirmed', 'sent'])
  })

  test('a reply that a takeover mutes is not sent, and one that the executor lost has failed', async () => {
    const dialog = await service.dialog()
    const lost = await dialog.say()
    await service.deliver()
    await dialog.say()
    await dialog.send('operator.takeover')
    await dialog.send('delivery.failed', { plan_id: lost.plan_id })
    expect(await statuses(dialog)).toEqual(['failed', 'not_sent'])
    await service.deliver()
    expect(await statuses(dialog)).toEqual(['failed', 'not_sent'])
  })

  test('an echo is known by its id, whichever part of a long reply it is', async () => {
    const dialog = await service.dialog()
    const { plan_id } = await dialog.say()
    for (const external_id of [41, 42])
      await dialog.send('reply.sent', { plan_id, text: `Part ${external_id}`, external_id })
    const echo = async (external_id) =>
      (await dialog.send('operator.reply', { already_sent: true, external_id })).status
    expect([await echo('41'), await echo('42'), await echo('43'), await echo('43')]).toEqual([
      'duplicate',
      'duplicate',
      'applied',
      'duplicate',
    ])
  })

  test('a reply is sent, with all of its words, even if an echo brought its id first', async () => {
    const dialog = await service.dialog({ operator_mode: 'manual' })
    await dialog.say()
    const { plan_id } = (await dialog.send('operator.reply', { text: '**One** two' })).plan
    await dialog.send('operator.reply', { already_sent: true, text: 'One', external_id: 'x'.repeat(300) })
    for (const [text, external_id] of [
      ['One', 'x'.repeat(300)],
      ['two', 8],
      ['two', 8],
    ])
      await dialog.send('reply.sent', { plan_id, text, external_id })
    expect((await transcript(dialog))[1]).toMatchObject({ text: 'One\ntwo', status: 'sent' })
    expect((await dialog.send('reply.ready', { plan_id })).send).toBe(false)
    expect((await dialog.send('operator.reply', { already_sent: true, external_id: { odd: 1 } })).status).toBe(
      'applied',
    )
  })

  test.each([
    [['reply.sent', 'delivery.failed'], 'failed', ['answer']],
    [['delivery.failed', 'reply.sent'], 'sent', []],
  ])('after %j a reply is %s', async (types, status, needs) => {
    const dialog = await service.dialog()
    const { plan_id } = await dialog.say()
    for (const type of types) await dialog.send(type, { plan_id })
    expect([await statuses(dialog), (await dialog.view()).needs.map(({ kind }) => kind)]).toEqual([[status], needs])
  })

  test.each([
    [{}, 'answer', 'open'],
    [{ funnel: { actions: ['close_dialog'] } }, 'notice', 'closed'],
  ])('when a stricter mode mutes the reply to %j, its client is in the inbox', async (message, kind, status) => {
    const dialog = await service.dialog()
    await dialog.say(message)
    await dialog.configure({ operator_mode: 'manual' })
    await service.deliver()
    expect(await dialog.view()).toMatchObject({
      status,
      wait_for_event: null,
      needs: [{ kind, reason_code: 'reply_not_sent' }],
    })
    expect([await statuses(dialog), executor.attemptsFor(dialog).length]).toEqual([['not_sent'], 1])
  })

  test('reply.ready is decided afresh under the same Idempotency-Key', async () => {
    const dialog = await service.dialog()
    const { plan_id } = await dialog.say()
    const ask = async () =>
      (await dialog.attempt('reply.ready', { plan_id, text: 'Hello' }, { 'idempotency-key': 'k' })).body
    expect(await ask()).toMatchObject({ send: true, text: 'Hello' })
    await dialog.say(ESCALATING)
    expect(await ask()).toMatchObject({ send: false, text: null })
  })

  test('no note reaches the executor', async () => {
    const dialog = await service.dialog()
    await dialog.send('payment.requested', { payment_id: 'p' })
    await dialog.send('operator.note', { text: 'Private' })
    await dialog.send('operator.mark_paid', { note: 'Private' })
    await service.deliver()
    expect(executor.attemptsFor(dialog).map(({ raw, body }) => [body.event.type, raw.includes('Private')])).toEqual([
      ['operator.mark_paid', false],
    ])
  })

  test('a plan that keeps failing needs a person after a minute, until it goes out', async () => {
    const [dialog, other] = [await service.dialog(), await service.dialog()]
    const later = await service.dialog(undefined, { tenant: dialog.tenant })
    const kinds = async () => (await dialog.view()).needs.map(({ kind }) => kind)
    const listed = async (kind) => (await dialog.read(`/dialogs?needs=${kind}`)).items.map(({ dialog_id }) => dialog_id)
    answerWith(500)
    await dialog.say()
    await service.deliver()
    await service.pass(30)
    await later.say(ESCALATING)
    await service.pass(1)
    await dialog.send('payment.confirmed', { payment_id: 'p' })
    await service.pass(28)
    expect([await kinds(), await listed('any')]).toEqual([['notice'], [later.id, dialog.id]])
    await service.deliver()
    await service.pass(1)
    expect([await kinds(), await listed('any'), await listed('delivery')]).toEqual([
      ['delivery', 'notice'],
      [dialog.id, later.id],
      [dialog.id],
    ])
    expect((await dialog.send('operator.note', { text: 'A' })).dialog.needs).toHaveLength(2)
    expect([(await dialog.read('/inbox')).needs, (await other.read('/inbox')).needs.any]).toEqual([
      { any: 2, approval: 0, answer: 1, notice: 1, delivery: 1 },
      0,
    ])
    answerWith(200)
    await service.deliver()
    expect([await kinds(), await listed('delivery')]).toEqual([['notice'], []])
  })
})
