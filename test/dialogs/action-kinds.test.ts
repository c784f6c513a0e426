import { expect, test } from 'vitest'
import { readRecord } from '../../src/dialogs/record.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { gist, responding, typesOf, withActions } from '../support/plans.js'

const facing = (plan) =>
  Object.fromEntries(plan.actions_to_execute.map((action) => [action.action_type, action.client_facing]))

test('every action says whether the client would notice it', () => {
  const dialog = new MemoryDialog({ action_kinds: { ' Create-Intake': 'Client-Facing', send_to_crm: 'internal' } })
  const plan = dialog.say(
    withActions('send_file', 'send_to_crm', 'book_appointment', 'CREATE_INTAKE', 'call_http', 'constructor'),
  )
  expect(facing(plan)).toEqual({
    send_file: true,
    send_to_crm: false,
    book_appointment: true,
    CREATE_INTAKE: true,
    call_http: false,
    constructor: false,
  })
  dialog.send('operator.takeover')
  expect(facing(dialog.asSent(plan))).toEqual({
    notify_operator: false,
    send_to_crm: false,
    call_http: false,
    constructor: false,
  })
})

test.each([
  ['book_appointment', {}],
  ['create_intake', { create_intake: 'client_facing' }],
])('%s waits for approval', (type, action_kinds) => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto', action_kinds })
  expect(gist(dialog.say(withActions(type)))).toBe('reply inform [notify:draft] operator_approval')
  expect(facing(dialog.decide('operator.approve'))).toEqual({ [type]: true })
})

test.each([
  ['close_appeal', {}],
  ['archive', { archive: 'closes' }],
])('%s closes the dialog when it goes out, and is not passed to a newer draft', (type, action_kinds) => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto', action_kinds })
  dialog.say(withActions(type))
  dialog.say()
  expect(dialog.view.pending.held_actions).toEqual([])
  dialog.say(withActions(type))
  expect(dialog.view.status).toBe('open')
  expect(facing(dialog.decide('operator.approve'))).toEqual({ [type]: true })
  expect(dialog.view.status).toBe('closed')
})

test('an action that escalates goes at once, with no reply, offer or price', () => {
  const dialog = new MemoryDialog({ pricing_action: 'fetch_price' })
  const plan = dialog.say(responding('send_promo', {}, { actions: ['transfer_operator', 'send_file'] }))
  expect(gist(plan)).toBe('silent escalate [notify:escalation transfer_operator] operator_response')
  expect(typesOf(dialog.last.withheld_actions)).toEqual(['send_file'])
})

test('a stage’s action and the pricing action escalate too, but a forbidden one does not', () => {
  const stage = new MemoryDialog({ action_kinds: { page: 'escalates' }, stages: { a: { on_enter_actions: ['page'] } } })
  expect(stage.say({ funnel: { current_stage: 'a', changed: true } }).wait_for_event).toBe('operator_response')
  const pricing = new MemoryDialog({ pricing_action: 'transfer_operator' })
  expect(gist(pricing.say(responding('send_promo')))).toBe(
    'silent escalate [notify:escalation transfer_operator] operator_response',
  )
  const governance = { enabled: true, invariants: { forbidden_actions: ['transfer_operator'] } }
  expect(gist(new MemoryDialog({ governance }).say(withActions('transfer_operator')))).toBe('reply inform []')
})

test.each([
  [{ 'Notify-Operator': 'client_facing' }, 'action_kinds.notify_operator: an operator'],
  [{ notify_operator_with_draft: 'closes' }, 'action_kinds.notify_operator_with_draft: an operator'],
  [{ page: 'loud' }, 'action_kinds.page: must be one of internal, client_facing, closes, escalates'],
  [{ page: 'closes', PAGE: 'internal' }, 'action_kinds.PAGE: is given twice'],
])('the kinds %j are refused', (action_kinds, message) => {
  expect(() => new MemoryDialog({ action_kinds })).toThrow(message)
})

test('a draft says semi_auto in any mode, and the view keeps the true one', () => {
  const dialog = new MemoryDialog()
  dialog.say({ context: { priority: 'high' } })
  expect([dialog.say().operator_mode, dialog.view.operator_mode]).toEqual(['semi_auto', 'auto'])
  dialog.configure({ operator_mode: 'manual' })
  const redraft = dialog.decide('operator.reject', { then: 'redraft' })
  expect([redraft.operator_mode, dialog.view.operator_mode]).toEqual(['semi_auto', 'manual'])
})

test('a plan of the first release is marked as it was routed', () => {
  const actions_to_execute = ['send_file', 'book_appointment'].map((action_type) => ({ action_type }))
  const { plan } = readRecord(
    JSON.stringify({ plan: { operator_mode: 'auto', actions_to_execute }, rules: ['route.draft'] }),
  )
  expect([plan.operator_mode, facing(plan)]).toEqual(['semi_auto', { send_file: true, book_appointment: false }])
})

test('what closes the dialog runs last, unless it has a priority of its own', () => {
  const order = (close) => typesOf(new MemoryDialog().say(withActions(close, 'schedule_reminder')).actions_to_execute)
  expect(order('close_appeal')).toEqual(['schedule_reminder', 'close_appeal'])
  expect(order({ type: 'close_appeal', priority: 5 })).toEqual(['close_appeal', 'schedule_reminder'])
})

test('a reply that must not sell keeps a send that is internal', () => {
  const dialog = new MemoryDialog({ governance: { enabled: true }, action_kinds: { send_to_crm: 'internal' } })
  const offer = responding('send_promo', {}, { actions: ['send_to_crm', 'send_file'] })
  expect(gist(dialog.say({ ...offer, context: { emotion: { valence: -0.35 } } }))).toBe('reply inform [send_to_crm]')
})
