import { expect, test } from 'vitest'
import { asking, ESCALATING, silentWith } from '../support/plans.js'
import { DATABASES, openTestService, QUICKEST, startExecutor } from '../support/service.js'

test.for(DATABASES)('the stats of a known history on %s', async (database, { onTestFinished }) => {
  const service = await openTestService(database)
  onTestFinished(service.close)
  const { tenant, read } = await service.dialog({
    governance: { enabled: true },
    escalation: { remind_after_seconds: null },
  })
  const fresh = () => service.dialog(null, { tenant })
  const SEMI = { operator_mode: 'semi_auto' }
  async function answerAfter(seconds, message, type, fields) {
    const dialog = await fresh()
    const { plan_id, wait_for_event: wait } = await dialog.say(message)
    if (wait === 'operator_approval') await dialog.send('draft.ready', { plan_id, text: 'Drafted' })
    await service.pass(seconds)
    return { dialog, ...(await dialog.send(type, { plan_id, ...fields })), send: dialog.send }
  }
  const NOTHING = {
    drafts: [],
    messages: { total: 0, answered_alone: 0, answered_alone_share: null },
    escalations: [],
    operator_wait: { count: 0, median_seconds: null, p90_seconds: null },
  }
  expect(await read('/stats')).toMatchObject(NOTHING)

  // Six waits, of 10 to 60 seconds. What an operator does next in the same dialog is no new wait.
  await answerAfter(10, SEMI, 'operator.approve')
  await answerAfter(20, SEMI, 'operator.approve', { text: 'Drafted' })
  await answerAfter(30, SEMI, 'operator.approve', { text: 'Edited' })
  const redrafted = await answerAfter(40, { ...SEMI, ...asking('phone') }, 'operator.reject', { then: 'redraft' })
  await redrafted.send('operator.approve', redrafted.plan)
  await (await answerAfter(50, ESCALATING, 'operator.takeover')).send('operator.reply', { text: 'Hello' })
  await answerAfter(60, { operator_mode: 'manual' }, 'operator.reply', { text: 'Hello' })

  await (await fresh()).say(SEMI)
  await service.pass(300)
  await (await fresh()).say({ context: { emotion: { valence: -1 } } })
  const plain = await fresh()
  for (const message of [{}, {}, {}, silentWith()]) await plain.say(message)
  await plain.send('escalation.requested', { reason: 'A refund' })
  await plain.send('escalation.requested', { reason: 'Still a refund' })
  await (await service.dialog()).say()

  expect(await read('/stats')).toEqual({
    since: new Date(service.clock.nowMs - 7 * 86_400_000).toISOString(),
    drafts: [
      { goal: 'ask_field', approved: 1, edited: 0, rejected: 1, timed_out: 0 },
      { goal: 'inform', approved: 2, edited: 1, rejected: 0, timed_out: 1 },
    ],
    suggestions: [],
    messages: { total: 12, answered_alone: 3, answered_alone_share: 0.25 },
    bot_replies: { planned: 3, unsent: 0 },
    escalations: ['approval_timeout', 'governance', 'message', 'requested'].map((cause) => ({ cause, count: 1 })),
    operator_wait: { count: 6, median_seconds: 35, p90_seconds: 55 },
    // The draft that timed out has waited 300 s, and two escalations have just begun.
    waits: { count: 9, running: 3, median_seconds: 30, p90_seconds: 300, longest_running_seconds: 300 },
  })
  expect(await read(`/stats?since=${new Date(service.clock.nowMs + 1).toISOString()}`)).toMatchObject(NOTHING)
})

test.for(DATABASES)(
  'a history of many reads is counted and listed whole on %s',
  async (database, { onTestFinished }) => {
    const service = await openTestService(database)
    onTestFinished(service.close)
    const { say, read } = await service.dialog({ governance: { enabled: true } })
    const angry = { client_name: 'Ann', context: { emotion: { valence: -0.9 } } }
    // Each round shares one millisecond, so a read would end within one.
    for (let round = 0; round < 4; round++) {
      service.clock.nowMs++
      for (let batch = 0; batch < 6; batch++)
        await Promise.all(
          Array.from({ length: 30 }, (_, n) => say({ dialog_id: `${round}-${batch}-${n}`, ...(batch === 0 && angry) })),
        )
    }
    expect(await read('/stats')).toMatchObject({
      messages: { total: 720, answered_alone: 600 },
      escalations: [{ cause: 'governance', count: 120 }],
      waits: { running: 120, longest_running_seconds: 0.003 },
    })
    const first = await read('/handovers')
    const rest = await read(`/handovers?cursor=${first.next_cursor}`)
    expect([new Set([...first.items, ...rest.items].map((row) => row.dialog_id)).size, rest.next_cursor]).toEqual([
      120,
      null,
    ])
    const details = { client: { name: 'Ann' }, breaches: [{ metric: 'emotion.valence', value: -0.9, threshold: -0.7 }] }
    expect(first.items[0]).toMatchObject({ cause: 'governance', ...details })
    expect((await read('/escalations?limit=1&details=true')).items).toMatchObject([details])
    expect((await read('/escalations?limit=1')).items[0]).not.toHaveProperty('client')
  },
)

test('a reply answers its message only once it has gone out', async ({ onTestFinished }) => {
  const executor = await startExecutor()
  const service = await openTestService(QUICKEST, { executorUrl: executor.url })
  onTestFinished(() => service.close().then(executor.close))
  const { tenant, read } = await service.dialog()
  const [sent, muted, failed, dead] = await Promise.all([1, 2, 3, 4].map(() => service.dialog(null, { tenant })))
  const answered = async () => {
    const { messages, bot_replies: replies } = await read('/stats')
    return [messages.answered_alone, replies.unsent]
  }
  executor.respond = ({ body }, response) => response.writeHead(body.dialog_id === dead.id ? 500 : 200).end()
  const [plan] = await Promise.all([failed, sent, muted, dead].map((dialog) => dialog.say()))
  expect(await answered()).toEqual([0, 4])
  await muted.send('operator.takeover')
  await service.deliver()
  expect(await answered()).toEqual([2, 2])
  await failed.send('delivery.failed', { plan_id: plan.plan_id })
  await service.pass(2 * 86_400)
  await service.deliver()
  expect((await read('/deliveries?status=dead')).items).toMatchObject([{ dialog_id: dead.id }])
  expect(await answered()).toEqual([1, 3])
})
