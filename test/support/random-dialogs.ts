// Random settings and random things that happen to a dialog, for property tests.
import fc from 'fast-check'
import { documentOf, member } from '../action-plans/documents.js'
import { asking, responding, silentWith, withActions } from './plans.js'

const pick = fc.constantFrom
const sometimes = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, arbitrary)
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const mode = pick('auto', 'auto', 'auto', 'semi_auto', 'semi_auto', 'manual')
const seconds = pick(30, 30, 100, 0.5, null)

export const TEAM_DOCUMENT = documentOf(
  {
    pattern: 'Organic',
    agents: [
      member('A', { max_consecutive_auto_reply: 2 }),
      member('B', { human_interaction: 'approval' }),
      member('C', { human_interaction: 'single' }),
    ],
  },
  { pattern: 'Escalation', agents: [member('A', { human_interaction: 'feedback', max_consecutive_auto_reply: 1 })] },
)

export const randomSettings = fc.record({
  operator_mode: mode,
  graph_enabled: fc.boolean(),
  pricing_action: pick(null, 'fetch_price'),
  channel_accounts: fc.record({ shop: fc.record({ operator_mode: mode }) }),
  stages: fc.constant({
    pay: { wait_for: 'payment_confirmation', on_enter_actions: ['send_invoice'] },
    call: { wait_for: 'external_callback' },
  }),
  approval: fc.record({
    timeout_seconds: seconds,
    on_timeout: pick('escalate', 'approve', 'drop'),
    max_redrafts: pick(0, 1, 2),
  }),
  escalation: fc.record({
    remind_after_seconds: seconds,
    max_reminders: pick(0, 2),
    release_after_idle_seconds: seconds,
  }),
  payment: fc.record({ timeout_seconds: seconds }),
  callback: fc.record({ timeout_seconds: seconds }),
  governance: fc.record({
    enabled: fc.boolean(),
    invariants: fc.record({
      max_field_attempts: pick(1, 3),
      max_consecutive_auto_reply: pick(null, null, 2),
      forbidden_actions: fc.subarray(['send_file', 'close_dialog', 'update_context']),
    }),
  }),
  fallback: fc.record({ enabled: fc.boolean(), max_attempts: pick(1, 2) }),
})

const funnel = pick(
  {},
  {},
  asking('phone'),
  asking('phone'),
  responding('send_promo', {}, { actions: ['send_file'] }),
  responding('present_and_confirm'),
  responding('terminal_success', {}, { actions: ['close_dialog'] }),
  responding('escalate'),
  silentWith('call_http'),
  silentWith('send_file'),
  withActions('notify_client', 'notify_operator'),
  { funnel: { current_stage: 'pay', changed: true } },
  { funnel: { current_stage: 'call', changed: true } },
)
const message = fc
  .tuple(
    funnel,
    fc.record({
      text: pick('Hello', 'Привет 🙂', '\u0000\ud800'),
      operator_mode: sometimes(mode),
      channel_account_id: sometimes(pick('shop', 'other')),
      context: fc.option(pick({ priority: 'high' }, { sentiment: 'negative' }, { emotion: { valence: -0.9 } }), {
        freq: 2,
      }),
      extracted: sometimes(
        pick(0.2, 0.9).map((confidence) => ({ entities: [{ type: 'phone', value: 1, confidence }] })),
      ),
    }),
  )
  .map(([first, second]) => ({ say: { ...first, ...second } }))

/** `back` picks the plan that an event names: 0 is the pending or latest one, and n is n plans before the latest. */
const event = (type, fields = {}) =>
  fc.record({ type: fc.constant(type), fields: fc.record(fields), back: pick(0, 0, 0, 0, 1, 2) })
const operator = { operator_id: sometimes(fc.constant('operator-2')), force: sometimes(fc.constant(true)) }
const payment = { payment_id: pick('p', 'p', 'q'), amount: pick(10, '10.00', undefined, 11) }
const callback = { callback_id: pick('c', 'c', 'd') }
const text = pick('One', 'Two')

export const randomMove = weighted(
  [16, message],
  [6, fc.record({ wait: pick(0.5, 10, 30, 30, 100, 1000) })],
  [2, event('draft.ready', { text })],
  [4, event('operator.approve', { text: sometimes(text) })],
  [3, event('operator.reject', { then: pick('drop', 'takeover', 'redraft', 'redraft') })],
  [1, event('operator.reply', { text, already_sent: fc.boolean(), ...operator })],
  [1, event('operator.takeover', operator)],
  [6, event('operator.release', { answer: sometimes(fc.constant(true)), ...operator })],
  [3, fc.oneof(event('reply.ready', { text }), event('reply.ready', { text }), event('reply.sent'))],
  [1, fc.oneof(event('operator.dismiss', operator), event('operator.note', { text }))],
  [
    1,
    fc.oneof(
      event('operator.mark_paid', operator),
      event('operator.cancel_wait', { wait: pick('payment_confirmation', 'external_callback') }),
    ),
  ],
  [1, event('operator.close', operator)],
  [2, event('mode.set', { mode: fc.option(mode, { freq: 2 }) })],
  [1, event('vip.set', { is_vip: fc.boolean() })],
  [1, fc.oneof(event('escalation.requested', { reason: text }), event('delivery.failed'))],
  [2, event('payment.requested', payment)],
  [3, event('payment.confirmed', payment)],
  [1, fc.oneof(event('payment.failed', payment), event('payment.cancelled', payment))],
  [2, fc.oneof(event('callback.requested', callback), event('callback.received', callback))],
  [3, event('agent.handoff', { to: pick('A', 'B', 'C', 'operator') })],
  [1, event('agent.done')],
)

export function namedPlanId({ back }, planIds, view) {
  return (back === 0 && view?.pending?.plan_id) || (planIds.at(-1 - back) ?? 'none')
}
