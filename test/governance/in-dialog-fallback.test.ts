import Ajv from 'ajv'
import addFormats from 'ajv-formats'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ESCALATES, FURIOUS, governedBy, lastEntry, logOf, PROMO } from '../support/governance.js'
import { asking, gist } from '../support/plans.js'
import { ok, openTestService } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

const governed = (governance, settings) => service.dialog(governedBy(governance, settings))
const FALLBACK = { fallback: { enabled: true } }

describe('the fallback', () => {
  const HOLDS = 'reply inform [notify:draft] operator_approval'

  test('is a holding reply that an operator can approve, even in auto', async () => {
    const dialog = await governed({}, FALLBACK)
    const draft = await dialog.say({ ...PROMO, ...FURIOUS })
    expect(gist(draft)).toBe(HOLDS)
    expect(draft.response_goal).toMatchObject({ tone: 'formal', include_price: false, template_id: null })
    expect(draft.response_goal.prompt_override).toMatch(/apologise/i)
    expect(await logOf(dialog)).toMatchObject([
      {
        recommended_action: 'trigger_fallback_procedure',
        fallback_triggered: true,
        operator_alert_flag: false,
        governance_summary: { total_plans_considered: 2, total_plans_rejected: 2 },
      },
    ])
    const { plan } = await dialog.send('operator.approve', { plan_id: draft.plan_id })
    expect([gist(plan), plan.response_goal, await dialog.maySend(plan)]).toEqual([
      'reply inform []',
      draft.response_goal,
      true,
    ])
  })

  test('for a repeated question asks in other words', async () => {
    const dialog = await governed({ invariants: { max_field_attempts: 1 } }, FALLBACK)
    await dialog.say(asking('phone'))
    expect((await dialog.say(asking('phone'))).response_goal.prompt_override).toMatch(/other words/)
  })

  test('is never approved by the timer', async () => {
    const dialog = await governed({}, { ...FALLBACK, approval: { on_timeout: 'approve' } })
    await dialog.say(FURIOUS)
    await service.pass(300)
    expect(gist((await lastEntry(dialog)).plan)).toBe(ESCALATES)
  })

  test('is bound by the invariants', async () => {
    const dialog = await governed({ invariants: { max_consecutive_auto_reply: 1 } }, FALLBACK)
    await dialog.say()
    expect(gist(await dialog.say())).toBe(ESCALATES)
    expect(await logOf(dialog)).toMatchObject([{ fallback_triggered: false, operator_alert_flag: true }])
  })

  test.each([
    [0, [FURIOUS], [ESCALATES]],
    [1, [FURIOUS, FURIOUS], [HOLDS, ESCALATES]],
    [1, [FURIOUS, {}, FURIOUS], [HOLDS, HOLDS, HOLDS]],
    [2, [FURIOUS, FURIOUS, FURIOUS], [HOLDS, HOLDS, ESCALATES]],
  ])('with max_attempts %i is counted in a row (%#)', async (max_attempts, messages, expected) => {
    const dialog = await governed({}, { fallback: { enabled: true, max_attempts } })
    for (const message of messages) await dialog.say(message)
    expect((await dialog.history()).map(({ plan }) => gist(plan))).toEqual(expected)
  })
})

test('the log has one valid entry for each loop that failed, in the list and in the file', async () => {
  const dialog = await governed({}, { ...FALLBACK, approval: { max_redrafts: 1 } })
  const other = await service.dialog(null, { tenant: dialog.tenant })
  await ok(service.call('POST', '/elo-block3-planner?dry_run=true', dialog.message(FURIOUS)))
  for (const trace_id of ['falls-back', 'escalates', 'escalates']) await dialog.say({ ...PROMO, ...FURIOUS, trace_id })
  const drafts = [await other.say({ operator_mode: 'semi_auto', trace_id: 'redrafted' })]
  const sendBack = () => other.send('operator.reject', { plan_id: drafts.at(-1).plan_id, then: 'redraft' })
  drafts.push((await sendBack()).plan)
  expect(gist((await sendBack()).plan)).toBe(ESCALATES)

  const entries = await logOf(dialog)
  const review = {
    recommended_action: 'operator_review_required',
    operator_alert_flag: true,
    fallback_triggered: false,
  }
  expect(entries).toMatchObject([
    { loop_id: 'falls-back', dialog_id: dialog.id, fallback_details: expect.any(String) },
    {
      ...review,
      loop_id: 'escalates',
      escalation_reason: expect.stringContaining('emotion.valence'),
      rejected_plan_ids: (await lastEntry(dialog)).governance.candidates.map(({ plan_id }) => plan_id),
      timestamp: new Date(service.clock.nowMs).toISOString(),
    },
    { ...review, loop_id: 'redrafted', dialog_id: other.id, rejected_plan_ids: drafts.map(({ plan_id }) => plan_id) },
  ])
  expect(await dialog.read('/plan_escalation_log.json')).toEqual(entries)
  expect((await dialog.read('/escalations?loop_id=escalates')).items).toEqual([entries[1]])
  expect((await dialog.read(`/escalations?dialog_id=${other.id}`)).items).toEqual([entries[2]])

  const isValid = addFormats(new Ajv()).compile(
    await ok(service.call('GET', '/v1/schemas/plan_escalation_log.schema.json')),
  )
  expect(isValid(entries), JSON.stringify(isValid.errors)).toBe(true)
  expect(isValid([{ ...entries[0], log_entry_id: 'no uuid' }])).toBe(false)
})
