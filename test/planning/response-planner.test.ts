import { describe, expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, responding } from '../support/plans.js'

const SETTINGS = {
  tone: 'urgent',
  ctas: { buy: { goal: 'closing' }, later: { goal: 'none' }, human: { goal: 'escalate' }, plain: {} },
}
const NEWCOMER = { is_new_client: true, is_new_dialog: true }
const COMPLETE = { masks: { complete: true } }
const behaving = (behavior_type, funnel) => ({ funnel: { behavior_type, ...funnel } })
const choosing = (action, funnel) => responding('cta_detected', { action }, funnel)
const goal = (type, fields) => ({
  type,
  field_to_ask: null,
  template_id: null,
  prompt_override: null,
  tone: 'urgent',
  include_price: false,
  include_cta: false,
  ...fields,
})
const OFFER = { include_price: true, template_id: 't' }

// The message, the rule that must fire, and its goal.
const ROWS = [
  [{ context: { requires_escalation: true } }, 'escalate', goal('escalate')],
  [{ context: { requires_escalation: { value: 'true' } } }, 'escalate', goal('escalate')],
  [behaving('ESCALATE'), 'escalate', goal('escalate')],
  [behaving('call_Operator_now'), 'escalate', goal('escalate')],
  [responding('escalate'), 'escalate', goal('escalate')],
  [choosing('human'), 'escalate', goal('escalate')],
  [{ funnel: { current_stage: 'confirmation', ...COMPLETE } }, 'closing', goal('closing')],
  [responding('terminal_success'), 'closing', goal('closing')],
  [responding(' Terminal-Cancelled'), 'closing', goal('closing')],
  [behaving('SEND_PROMO', { behavior_config: { template_id: 't' } }), 'promo', goal('inform', OFFER)],
  [responding('send_promo', { template_id: 't' }), 'promo', goal('inform', OFFER)],
  [choosing('buy'), 'cta_detected', goal('closing')],
  [choosing('plain'), 'cta_detected', goal('confirm')],
  [choosing('constructor'), 'cta_detected', goal('confirm')],
  [choosing('later'), 'cta_detected', null],
  [behaving('CTA_WAIT'), 'waiting', goal('waiting', { include_cta: true })],
  [responding('waiting'), 'waiting', goal('waiting', { include_cta: true })],
  [asking('device.brand'), 'ask_field', goal('ask_field', { field_to_ask: 'device.brand' })],
  [
    responding('ask_optional', { field: 'a' }),
    'ask_optional',
    goal('ask_field', { field_to_ask: 'a', tone: 'casual' }),
  ],
  [responding('skip'), 'skip', null],
  [responding('present_and_confirm', { template_id: 't' }), 'present_and_confirm', goal('confirm', OFFER)],
  [{ funnel: COMPLETE }, 'complete', goal('confirm')],
  [{ funnel: { current_stage: 'confirmation', masks: { complete: false } } }, 'default', goal('inform')],
  [behaving('collect_iterative', { response: null, masks: {} }), 'default', goal('inform')],
  [responding('stage_complete'), 'default', goal('inform')],
  [{}, 'default', goal('inform')],
]

describe.each(ROWS)('given %j', (message, rule, expected) => {
  test(`the rule is response.${rule}`, () => {
    const dialog = new MemoryDialog(SETTINGS)
    const plan = dialog.say(message)
    const replies = expected !== null && expected.type !== 'escalate'
    expect(plan.response_goal).toEqual(expected)
    expect([plan.should_respond, plan.skip_response]).toEqual([replies, !replies])
    expect(dialog.last.rules[0]).toBe(`response.${rule}`)
  })

  test('a newcomer is greeted with the same fields, unless it escalates or closes', () => {
    const plan = new MemoryDialog(SETTINGS).say({ ...message, ...NEWCOMER })
    const isGreeted = rule !== 'escalate' && rule !== 'closing'
    expect(plan.response_goal).toEqual(isGreeted ? { ...(expected ?? goal()), type: 'greeting' } : expected)
    expect(plan.should_respond).toBe(rule !== 'escalate')
  })
})

test.each([
  ['escalate', responding('terminal_success', {}, { behavior_type: 'escalate' })],
  ['escalate', choosing('human', { current_stage: 'confirmation', ...COMPLETE })],
  ['closing', responding('terminal_success', {}, { behavior_type: 'send_promo' })],
  ['promo', choosing('buy', { behavior_type: 'send_promo' })],
  ['cta_detected', choosing('buy', { behavior_type: 'cta_wait' })],
  ['waiting', responding('ask_field', { field: 'a' }, { behavior_type: 'cta_wait' })],
  ['ask_field', responding('ask_field', { field: 'a' }, COMPLETE)],
  ['skip', responding('skip', {}, COMPLETE)],
])('response.%s comes before the other rule that fits %j', (rule, message) => {
  const dialog = new MemoryDialog(SETTINGS)
  dialog.say(message)
  expect(dialog.last.rules[0]).toBe(`response.${rule}`)
})

test.each([{ is_new_client: true }, { is_new_dialog: true }, { ...NEWCOMER, is_new_dialog: 'false' }])(
  '%j is not greeted',
  (message) => expect(new MemoryDialog().say(message).response_goal.type).toBe('inform'),
)

test('the reason names the field', () => {
  expect(new MemoryDialog().say(asking('device.brand')).reason).toBe('Stage requires device.brand field')
})

test.each([
  ['response', { template_id: 'response' }, { behavior_config: { template_id: 'behavior' } }],
  ['behavior', {}, { behavior_config: { template_id: 'behavior' } }],
  ['stage', {}, {}],
  [null, {}, { current_stage: 'other' }],
])('the template is %s', (expected, response, funnel) => {
  const dialog = new MemoryDialog({ stages: { offer: { template_id: 'stage' } } })
  const plan = dialog.say(responding('send_promo', response, { current_stage: 'offer', ...funnel }))
  expect(plan.response_goal.template_id).toBe(expected)
})

const UUID = 'ABCDEF01-2345-6789-ABCD-EF0123456789'

test.each([
  [{ t: 'template', inform: 'goal' }, responding('send_promo', { template_id: 't' }), 'template'],
  [{ inform: 'goal' }, responding('send_promo', { template_id: 't' }), 'goal'],
  [{ phone: 'field', ask_field: 'goal' }, asking('phone'), 'field'],
  [{ phone: 'field', greeting: 'goal' }, { ...asking('phone'), ...NEWCOMER }, 'field'],
  [{ ask_field: 'asks', greeting: 'greets' }, { ...asking('phone'), ...NEWCOMER }, 'greets'],
  [{ [UUID]: 'template' }, responding('send_promo', { template_id: UUID }), 'template'],
  [{}, asking('constructor'), null],
  [{}, responding('ask_field', { field: 'phone', prompt: "the collector's own" }), null],
])('with prompts %j, %j has the prompt %s', (prompts, message, expected) => {
  expect(new MemoryDialog({ prompts }).say(message).response_goal.prompt_override).toBe(expected)
})
