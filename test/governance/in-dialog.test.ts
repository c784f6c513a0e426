import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { ESCALATES, FURIOUS, feeling, governedBy, lastEntry, logOf, PROMO } from '../support/governance.js'
import { asking, ESCALATING, gist, responding, silentWith, withActions } from '../support/plans.js'
import { ok, openTestService } from '../support/service.js'

let service
beforeAll(async () => {
  service = await openTestService()
})
afterAll(() => service.close())

const governed = (governance, settings) => service.dialog(governedBy(governance, settings))
const trusting = (trust_score) => ({ context: { trust_score } })
const heard = (confidences) => ({
  extracted: { entities: Object.entries(confidences).map(([type, confidence]) => ({ type, value: 'x', confidence })) },
})
/** Each rejection as `strategy metric value threshold`. */
const rejectionsOf = ({ governance: { candidates, rejections } }) =>
  rejections.map(({ plan_id: id, metric, value, threshold }) =>
    [candidates.find(({ plan_id }) => plan_id === id).strategy, metric, value, threshold].join(' '),
  )

const CONFIRM = { funnel: { masks: { complete: true }, actions: ['send_receipt'] } }
const SOLD = 'reply inform [send_template notify_client fetch_price]'

describe('checks', () => {
  test.each([
    ['no signal', PROMO, SOLD, []],
    ['valence at the minimum', feeling(-0.7), 'reply inform []', []],
    ['valence below it', feeling(-0.71), ESCALATES, ['proposal emotion.valence -0.71 -0.7']],
    ['arousal at the maximum', feeling(-0.1, 0.8), 'reply inform []', []],
    ['arousal above it', feeling(-0.1, 0.9), ESCALATES, ['proposal emotion.arousal 0.9 0.8']],
    ['arousal with no negative valence', feeling(0, 1), 'reply inform []', []],
    ['an offer at the selling limit', { ...PROMO, ...feeling(-0.3) }, SOLD, []],
    [
      'an offer with a negative sentiment',
      { ...PROMO, context: { sentiment: 'Negative' } },
      'reply inform [notify_client]',
      ['proposal emotion.valence_to_sell -0.5 -0.3'],
    ],
    ['emotion beside sentiment', { ...PROMO, context: { sentiment: 'negative', emotion: { valence: 0.2 } } }, SOLD, []],
    [
      'a call to action',
      { ...responding('waiting'), ...feeling(-0.4) },
      'reply waiting []',
      ['proposal emotion.valence_to_sell -0.4 -0.3'],
    ],
    ['trust at the minimum', { ...CONFIRM, ...trusting(0.5) }, 'reply confirm [send_receipt]', []],
    [
      'low trust in a closing',
      { ...responding('terminal_success'), ...trusting(0.4) },
      ESCALATES,
      ['proposal trust.score 0.4 0.5'],
    ],
    ['low trust in a plain answer', trusting(0), 'reply inform []', []],
    [
      'a doubtful entity',
      { ...CONFIRM, ...heard({ a: 0.4, b: 0.2 }) },
      'reply ask_field [update_context]',
      ['proposal trust.score 0.2 0.5'],
    ],
    [
      'a trust score beside one',
      { ...CONFIRM, ...heard({ a: 0.2 }), ...trusting(0.9) },
      'reply confirm [update_context send_receipt]',
      [],
    ],
    [
      'a doubtful offer to an unhappy client',
      { ...responding('present_and_confirm'), ...heard({ a: 0.2 }), ...feeling(-0.4) },
      'reply ask_field [update_context]',
      [
        'proposal emotion.valence_to_sell -0.4 -0.3',
        'proposal trust.score 0.2 0.5',
        'without_selling trust.score 0.2 0.5',
      ],
    ],
  ])('%s', async (_name, message, plan, rejections) => {
    const dialog = await governed()
    expect(gist(await dialog.say(message))).toBe(plan)
    expect(rejectionsOf(await lastEntry(dialog))).toEqual(rejections)
    expect(await logOf(dialog)).toHaveLength(plan === ESCALATES ? 1 : 0)
  })

  test.each([
    [
      'without_selling',
      { ...PROMO, ...feeling(-0.4) },
      { type: 'inform', tone: 'formal', template_id: null, include_price: false, include_cta: false },
    ],
    ['check_first', { ...CONFIRM, ...heard({ a: 0.4, b: 0.2 }) }, { type: 'ask_field', field_to_ask: 'b' }],
  ])('%s has its own goal, and takes over no held action', async (chosen, message, goal) => {
    const dialog = await governed({}, { operator_mode: 'semi_auto' })
    await dialog.say(withActions('send_file'))
    expect((await dialog.say(message)).response_goal).toMatchObject(goal)
    const { governance, withheld_actions: withheld } = await lastEntry(dialog)
    expect([governance.chosen, withheld[0].action_type]).toEqual([chosen, 'send_file'])
    expect(JSON.stringify((await dialog.view()).pending.held_actions)).not.toContain('send_')
  })

  test.each([
    ['while it is off', { governance: { enabled: false } }, {}, FURIOUS],
    ['in manual mode', { operator_mode: 'manual' }, {}, FURIOUS],
    ['in an escalation', {}, ESCALATING, FURIOUS],
    ['with no reply', {}, {}, { ...FURIOUS, ...silentWith() }],
  ])('nothing is checked %s', async (_name, settings, first, message) => {
    const dialog = await governed({}, settings)
    await dialog.say(first)
    expect((await dialog.say(message)).response_goal?.type).not.toBe('escalate')
    expect([(await lastEntry(dialog)).governance, await logOf(dialog)]).toEqual([undefined, []])
  })

  test('a signal out of range is a 422 that names it, and changes nothing', async () => {
    const dialog = await governed()
    await dialog.say()
    const { status, body } = await dialog.post(feeling(-5))
    expect([status, body.errors[0].path, (await dialog.view()).version]).toEqual([422, 'context.emotion.valence', 1])
  })
})

describe('invariants', () => {
  async function goalsOf(dialog, messages) {
    const goals = []
    for (const message of messages) goals.push((await dialog.say(message)).response_goal?.type)
    return goals
  }
  const PHONE = asking('phone')

  test('a field is asked three times in a row, and again after a release', async () => {
    const dialog = await governed()
    const goals = await goalsOf(dialog, [PHONE, PHONE, asking('name'), PHONE, PHONE, silentWith(), PHONE, PHONE])
    expect(goals.indexOf('escalate')).toBe(7)
    expect(rejectionsOf(await lastEntry(dialog))).toEqual(['proposal invariants.max_field_attempts 3 3'])
    await dialog.send('operator.release')
    expect(await goalsOf(dialog, [PHONE])).toEqual(['ask_field'])
  })

  test('a draft counts only once it has gone out', async () => {
    const dialog = await governed({ invariants: { max_field_attempts: 1 } }, { operator_mode: 'semi_auto' })
    expect(await goalsOf(dialog, [PHONE, PHONE])).toEqual(['ask_field', 'ask_field'])
    await dialog.send('operator.approve', (await dialog.view()).pending)
    expect(await goalsOf(dialog, [PHONE])).toEqual(['escalate'])
  })

  test('bot replies in a row are counted since a person last approved', async () => {
    const dialog = await governed({ invariants: { max_consecutive_auto_reply: 2 } })
    await goalsOf(dialog, [{}, { operator_mode: 'semi_auto' }])
    await dialog.send('operator.approve', (await dialog.view()).pending)
    expect(await goalsOf(dialog, [{}, {}, {}])).toEqual(['inform', 'inform', 'escalate'])
    expect(rejectionsOf(await lastEntry(dialog))).toEqual(['proposal invariants.max_consecutive_auto_reply 2 2'])
  })
})

describe('forbidden actions', () => {
  const FORBIDS = { invariants: { forbidden_actions: ['Send-File', 'call_http', 'update_context', 'close_dialog'] } }
  const MESSAGE = withActions('send_file', 'call_http', 'close_dialog', 'allowed')
  const removedBy = ({ governance }) => governance.removed_actions.map(({ action_type: type }) => type)

  test.each([
    ['auto', {}, 'reply inform [allowed]'],
    ['semi_auto', {}, 'reply inform [notify:draft allowed] operator_approval'],
    ['manual', {}, 'silent inform [notify:new_message allowed]'],
    ['auto', ESCALATING, 'silent escalate [notify:escalation allowed] operator_response'],
  ])('are removed in %s with %j', async (operator_mode, message, expected) => {
    const dialog = await governed(FORBIDS, { operator_mode })
    expect(gist(await dialog.say({ ...MESSAGE, ...message }))).toBe(expected)
    expect(removedBy(await lastEntry(dialog))).toEqual(['send_file', 'call_http', 'close_dialog'])
    expect([(await dialog.view()).status, await logOf(dialog)]).toEqual(['open', []])
  })

  test.each([
    ['an approval', (dialog, plan_id) => dialog.send('operator.approve', { plan_id })],
    ['the timer', () => service.pass(300)],
  ])('that were already held are removed when %s releases them', async (_name, release) => {
    const settings = { operator_mode: 'semi_auto', approval: { on_timeout: 'approve' } }
    const dialog = await service.dialog(settings)
    const { plan_id } = await dialog.say(MESSAGE)
    await dialog.configure({ ...settings, governance: { enabled: true, ...FORBIDS } })
    await release(dialog, plan_id)
    const entry = await lastEntry(dialog)
    expect([gist(entry.plan), removedBy(entry)]).toEqual(['reply inform []', ['send_file', 'close_dialog']])
    expect((await dialog.view()).status).toBe('open')
  })

  test("are removed from the chart's own plans, dry runs and the workers", async () => {
    const dialog = await governed(FORBIDS)
    const ask = (path, fields) => ok(service.call('POST', path, dialog.message(fields)))
    expect(gist((await ask('/elo-block3-planner?dry_run=true', MESSAGE)).plan)).toBe('reply inform [allowed]')
    expect((await ask('/elo-action-planner', MESSAGE)).actions_to_execute).toMatchObject([{ action_type: 'allowed' }])
    const routed = await ask('/elo-mode-router', {
      response_goal: { type: 'inform' },
      actions_to_execute: ['call_http'],
    })
    expect(routed.modifications.remove_actions).toMatchObject([{ action_type: 'call_http' }])
    await dialog.send('operator.takeover')
    for (const type of ['operator.release', 'operator.close'])
      expect(gist((await dialog.send(type)).plan)).toBe('silent - []')
  })

  test.each(['notify_operator', 'Notify-Operator-With-Draft'])('cannot include %s', async (type) => {
    const { tenantPath } = await service.dialog()
    const settings = { governance: { invariants: { forbidden_actions: [type] } } }
    expect((await service.call('PUT', `${tenantPath}/settings`, settings)).status).toBe(422)
  })
})
