// What the step cannot show: how the store tells an edit from a repeat, and what reaches the executor and the transcript.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ESCALATING, typesOf } from '../support/plans.js'
import { DATABASES, ok, openTestService, startExecutor } from '../support/service.js'

describe.each(DATABASES)('on %s', (database) => {
  let executor
  let service
  beforeAll(async () => {
    executor = await startExecutor()
    service = await openTestService(database, { executorUrl: executor.url })
  })
  afterAll(async () => {
    await service.close()
    executor.close()
  })
  const transcriptOf = async (dialog) => (await dialog.read(`/dialogs/${dialog.id}/transcript`)).items

  test('a new text is an edit, and any earlier text or none a repeat, within one batch too', async () => {
    const dialog = await service.dialog({ operator_mode: 'manual' })
    const statusOf = async (message_id, text) => (await ok(dialog.post({ message_id, text, media: {} }))).planner.status
    const texts = ['é\nb', 'c', ' e\u0301\r\nb ', 'c', null]
    const expected = ['planned', 'planned', 'duplicate', 'duplicate', 'duplicate']
    expect(await Promise.all(texts.map((text) => statusOf(1, text)))).toEqual(expected)
    for (const [at, text] of texts.entries()) expect(await statusOf(2, text)).toBe(expected[at])
    expect((await dialog.say({ message_id: 1, text: 'Late' })).reason_code).toBe('message_edited')
    expect((await transcriptOf(dialog)).map(({ edited }) => edited)).toEqual([false, true, false, true, true])
    expect(
      await ok(service.call('POST', `${dialog.tenantPath}/replay`, { settings: { operator_mode: 'manual' } })),
    ).toMatchObject({ changed: 0, skipped: 0 })
  })

  test('a superseded reply goes out muted with no alarm, and the stats count each message once', async () => {
    const dialog = await service.dialog({ burst: { window_seconds: 2 } })
    const burst = async (...texts) => {
      for (const text of texts) await dialog.say({ text, funnel: { actions: ['call_http'] } })
      await service.pass(2)
      return (await dialog.history()).at(-1).plan
    }
    await dialog.send('reply.ready', { plan_id: (await burst('a')).plan_id, text: 'First' })
    const stale = await burst('b', 'c')
    await burst('d')
    await service.deliver()
    const sent = executor.attemptsFor(dialog).find(({ body }) => body.plan.plan_id === stale.plan_id).body.plan
    expect([sent.should_respond, typesOf(sent.actions_to_execute), (await dialog.view()).needs]).toEqual([
      false,
      [],
      [],
    ])
    expect((await transcriptOf(dialog)).flatMap(({ status }) => status ?? [])).toEqual([
      'unconfirmed',
      'not_sent',
      'unconfirmed',
    ])
    expect((await dialog.read('/stats')).messages).toMatchObject({ total: 4, answered_alone: 4 })
  })

  test('a notice is committed with its cause, and is in the transcript', async () => {
    const dialog = await service.dialog({ notices: { handover: 'One moment' } })
    expect((await ok(dialog.post(ESCALATING))).planner.dialog.version).toBe(2)
    expect((await transcriptOf(dialog))[1]).toMatchObject({
      from: 'bot',
      text: 'One moment',
      notice: 'handover',
      status: 'queued',
    })
  })
})
