import { expect, test } from 'vitest'
import { asking, ESCALATING, silentWith } from '../support/plans.js'
import { DATABASES, openTestService } from '../support/service.js'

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
    escalations: ['approval_timeout', 'governance', 'message', 'requested'].map((cause) => ({ cause, count: 1 })),
    operator_wait: { count: 6, median_seconds: 35, p90_seconds: 55 },
  })
  expect(await read(`/stats?since=${new Date(service.clock.nowMs + 1).toISOString()}`)).toMatchObject(NOTHING)
})
