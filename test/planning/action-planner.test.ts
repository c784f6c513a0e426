import { expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING, responding, typesOf, withActions } from '../support/plans.js'

const planned = (message, settings) => new MemoryDialog(settings).say(message).actions_to_execute
const action = (action_type, priority, action_config = {}) => ({
  client_facing: /^(send_|close_dialog|schedule_reminder|notify_client)/.test(action_type),
  action_type,
  action_config,
  priority,
})

test.each([
  ['call_http', action('call_http', 5)],
  [{ type: 'call_http', url: 'u' }, action('call_http', 5, { url: 'u' })],
  [{ action_type: 'call_http', action_config: { url: 'u' }, priority: 9 }, action('call_http', 9, { url: 'u' })],
  [{ type: 'call_http', priority: 0 }, action('call_http', 0)],
  [{ type: 'send_template', priority: 'normal' }, action('send_template', 2, { priority: 'normal' })],
  [{ type: 'send_template', priority: 1.5 }, action('send_template', 2, { priority: 1.5 })],
  [' Send-Template', action('send_template', 2)],
  ['notify_operator_with_draft', action('notify_operator_with_draft', 1)],
  ['update_context', action('update_context', 3)],
  ['write_to_graph', action('write_to_graph', 4)],
  ['schedule_reminder', action('schedule_reminder', 6)],
  ['close_dialog', action('close_dialog', 7)],
  ['syncCRM', action('syncCRM', 5)],
  ['constructor', action('constructor', 5)],
])('the action %j is read', (written, expected) => {
  expect(planned(withActions(written))).toEqual([expected])
})

const STAGES = {
  pricing_action: 'price',
  stages: {
    old: { on_enter_actions: ['enter_old'], on_exit_actions: ['exit_old'] },
    new: { on_enter_actions: ['enter_new'], on_exit_actions: ['exit_new'] },
  },
}
const MOVE = { previous_stage: 'old', current_stage: 'new', actions: ['own'] }

test.each([
  [
    'ties keep the order of their sources',
    responding('send_promo', {}, { ...MOVE, changed: true }),
    ['own', 'exit_old', 'enter_new', 'price'],
  ],
  ['an unchanged stage adds nothing', { funnel: { ...MOVE, changed: false } }, ['own']],
  ['unknown stages add nothing', { funnel: { previous_stage: 'toString', current_stage: 'x', changed: true } }, []],
  [
    'priority comes first',
    withActions('close_dialog', 'b', 'a', 'send_template'),
    ['send_template', 'b', 'a', 'close_dialog'],
  ],
  ['an escalation notifies', ESCALATING, ['notify:escalation']],
])('%s', (_name, message, expected) => {
  expect(typesOf(planned(message, STAGES))).toEqual(expected)
})

test('a price needs no pricing action', () => {
  expect(planned(responding('send_promo'))).toEqual([])
})

test('entities update the context, and the graph when it is on', () => {
  const entities = [
    { type: 'device', value: { brand: 'Acme' } },
    { type: 'parts', value: ['screen'] },
    { type: '__proto__', value: 'x' },
  ]
  const update = action('update_context', 3, {
    fields: JSON.parse('{"device": {"brand": "Acme"}, "parts": ["screen"], "__proto__": "x"}'),
  })
  expect(planned({ extracted: { entities } })).toEqual([update])
  expect(planned({ extracted: { entities: [] } }, { graph_enabled: true })).toEqual([])
  expect(planned({ extracted: { entities } }, { graph_enabled: true })).toEqual([
    update,
    action('write_to_graph', 4, { node_type: 'device', properties: { brand: 'Acme' } }),
    action('write_to_graph', 4, { node_type: 'parts', properties: { value: ['screen'] } }),
    action('write_to_graph', 4, { node_type: '__proto__', properties: { value: 'x' } }),
  ])
})

test('a repeat appears once, whatever the order of its keys', () => {
  const actions = planned(
    withActions(
      { type: 'call_http', a: 1, b: { c: 2, d: 3 } },
      { action_type: 'call_http', action_config: { b: { d: 3, c: 2 }, a: 1 } },
      { type: 'call_http', a: '1', b: { c: 2, d: 3 } },
    ),
  )
  expect(actions.map(({ action_config: config }) => config.a)).toEqual([1, '1'])
})

test.each([
  [{}, {}, 'action_required'],
  [{ operator_mode: 'manual' }, {}, 'new_message'],
  [{}, ESCALATING, 'escalation'],
])('with %j and %j, notifications merge into one of type %s', (settings, message, type) => {
  const notices = withActions({ type: 'notify_operator', team: 'a' }, { type: 'notify_operator', note: 'b' })
  expect(planned({ ...notices, ...message }, settings)).toEqual([
    action('notify_operator', 1, { team: 'a', note: 'b', type }),
  ])
})

test('each source that gave an action is among the rules', () => {
  const dialog = new MemoryDialog({ ...STAGES, graph_enabled: true })
  dialog.say({
    ...responding('send_promo', {}, { ...MOVE, changed: true }),
    extracted: { entities: [{ type: 'a', value: 1 }] },
  })
  const sources = ['funnel', 'stage_exit', 'stage_enter', 'pricing', 'update_context', 'graph']
  expect(dialog.last.rules).toEqual(['response.promo', ...sources.map((name) => `actions.${name}`), 'route.auto'])
})
