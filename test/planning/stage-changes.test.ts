import { describe, expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { gist } from '../support/plans.js'

const SETTINGS = {
  stages: {
    intake: { behavior_type: 'COLLECT_REQUIRED', fields: ['device.brand', 'symptom.description'] },
    offer: { behavior_type: 'SEND_PROMO', template_id: 'price_offer', fields: ['phone'] },
    agreement: { behavior_type: ' cta-wait ', fields: ['phone'] },
    handover: { behavior_type: 'TRANSFER_TO_OPERATOR' },
  },
  prompts: { 'device.brand': 'Ask who made it' },
}

/** As a funnel sends it: the behaviour, its config and the masks are those of the stage that was left. */
const entering = (stage, left = 'COLLECT_REQUIRED') => ({
  funnel: {
    previous_stage: 'earlier',
    current_stage: stage,
    changed: true,
    behavior_type: left,
    behavior_config: { template_id: 'of_the_stage_left' },
    masks: { complete: true },
    response: { type: 'stage_complete', next_stage: stage },
  },
})
const planOf = (message, settings = SETTINGS) => new MemoryDialog(settings).say(message)
const PLAIN = { field_to_ask: null, template_id: null, include_price: false, include_cta: false }

describe.each(['COLLECT_REQUIRED', 'SEND_PROMO', 'CTA_WAIT', 'ESCALATE'])('after a stage that was %s', (left) => {
  test.each([
    ['handover', { type: 'escalate' }],
    ['OFFER', { type: 'inform', include_price: true, template_id: 'price_offer' }],
    ['Confirmation', { type: 'confirm', include_cta: true }],
    ['agreement', { type: 'waiting', include_cta: true }],
    ['intake', { type: 'ask_field', field_to_ask: 'device.brand', prompt_override: 'Ask who made it' }],
    ['no-settings', { type: 'inform' }],
  ])('entering %s decides the goal', (stage, goal) => {
    expect(planOf(entering(stage, left)).response_goal).toMatchObject({ ...PLAIN, ...goal })
  })
})

test.each([
  ['CTA_WAIT', 'confirm'],
  ['COLLECT_REQUIRED', 'confirm'],
  ['SEND_PROMO', 'inform'],
  ['ESCALATE', 'escalate'],
])('a confirmation stage that is %s has the goal %s', (behavior_type, type) => {
  const settings = { stages: { confirmation: { behavior_type, fields: ['phone'] } } }
  expect(planOf(entering('confirmation'), settings).response_goal.type).toBe(type)
})

test('a request for a person comes first, and a new client is greeted otherwise', () => {
  const isNew = { is_new_client: true, is_new_dialog: true }
  expect(planOf({ ...entering('offer'), ...isNew, context: { requires_escalation: true } }).response_goal.type).toBe(
    'escalate',
  )
  expect(planOf({ ...entering('intake'), ...isNew }).response_goal).toMatchObject({
    type: 'greeting',
    field_to_ask: 'device.brand',
  })
})

test('with no change of stage, the message’s own facts decide', () => {
  const { funnel } = entering('confirmation')
  expect(gist(planOf({ funnel: { ...funnel, changed: false } }))).toBe('reply closing []')
})

const entities = (...list) => ({ extracted: { entities: list } })

test.each([
  ['nested', { context: { device: { brand: 'Apple' } } }],
  ['false', { context: { device: { brand: false } } }],
  ['under its dotted name', { context: { 'device.brand': 'Apple' } }],
  ['in JSON text', { context: JSON.stringify({ device: '{"brand": "Apple"}' }) }],
  ['wrapped', { context: { device: { value: { brand: { value: 'Apple', confidence: 1 } } } } }],
  ['an entity of its own', entities({ type: 'device.brand', value: 'Apple' })],
  ['in an entity’s value', entities({ type: 'device', value: { brand: 'Apple' } })],
  ['on an entity', entities({ type: 'Device', brand: 'Apple' })],
])('a field that is %s is not asked for', (_form, known) => {
  expect(planOf({ ...entering('intake'), ...known }).response_goal.field_to_ask).toBe('symptom.description')
})

test.each([
  ['null', { context: { device: { brand: null } } }],
  ['empty', { context: { device: { brand: '' } } }],
  ['an empty wrapper', { context: { device: { brand: { value: null, confidence: 0 } } } }],
  ['only a word for its parent', { context: { device: 'a phone' } }],
  ['missing from its entity', entities({ type: 'device', value: { model: 'X' } })],
])('a field that is %s is asked for', (_form, known) => {
  expect(planOf({ ...entering('intake'), ...known }).response_goal.field_to_ask).toBe('device.brand')
})

test('with every field known, the bot just answers', () => {
  const context = { device: { brand: 'Apple' }, symptom: { description: 'Cracked' } }
  expect(gist(planOf({ ...entering('intake'), context }))).toBe('reply inform []')
})

test.each([[['a.b', ' c ']], ['["a.b", "c"]'], ['a.b, c,'], ['a.b\r\nc']])(
  'fields written as %j are read',
  (fields) => {
    expect(new MemoryDialog({ stages: { intake: { fields } } }).settings.stages.intake.fields).toEqual(['a.b', 'c'])
  },
)

test.each([
  ['device.type', entities({ type: 'device', value: { brand: 'Apple' }, confidence: 1 }), 'ask_field'],
  ['device.confidence', entities({ type: 'device', value: { brand: 'Apple' }, confidence: 1 }), 'ask_field'],
  ['device.type', entities({ type: 'device', value: { type: 'phone' } }), 'inform'],
  ['devices.0.brand', { context: { devices: [{ brand: 'Apple' }] } }, 'inform'],
  ['device', { context: { device: { brand: 'Apple', value: null } } }, 'inform'],
])('the field %s with %j gives %s', (field, known, type) => {
  expect(planOf({ ...entering('a'), ...known }, { stages: { a: { fields: [field] } } }).response_goal.type).toBe(type)
})
