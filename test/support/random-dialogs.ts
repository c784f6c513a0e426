// Random settings and random things that happen to a dialog, for property tests.
import fc from 'fast-check'
import { documentOf, member } from '../action-plans/documents.js'
import { HOURS } from './hours.js'
import { asking, responding, silentWith, withActions } from './plans.js'

const pick = fc.constantFrom
const sometimes = (arbitrary) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, arbitrary)
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })))
const mode = pick('auto', 'auto', 'auto', 'semi_auto', 'semi_auto', 'manual')
const seconds = pick(30, 30, 100, 0.5, null)
const goals = fc.subarray(['inform', 'ask_field', 'confirm', 'waiting'], { maxLength: 3 })
const halfTheTime = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary)
const followUps = fc.record({
  after_seconds: pick([], [20], [5, 25, 60], [5, 25, 60]),
  close_after_seconds: pick(null, 15, 200),
})

/** What the executor writes, and the rule of `required_for` that should catch it. */
export const WRITTEN = new Map([
  ['One', null],
  ['We open at 9', null],
  ['That is €12', 'prices'],
  ['OK, 3000 for you', 'prices'],
  ['Будет СКИДКА', 'words'],
])
export const ASKS_FOR_PERSON = 'A HUMAN, please!'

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
  stages: fc.record({
    pay: fc.constant({ wait_for: 'payment_confirmation', on_enter_actions: ['send_invoice'] }),
    call: fc.record({ wait_for: fc.constant('external_callback'), follow_ups: sometimes(followUps) }),
  }),
  approval: fc.record({
    timeout_seconds: seconds,
    on_timeout: pick('escalate', 'approve', 'drop'),
    max_redrafts: pick(0, 1, 2),
    required_for: halfTheTime(
      fc.record({
        goals: sometimes(goals),
        stages: sometimes(pick(['pay'], ['call'])),
        prices: pick(true, true, false),
        words: pick([], ['скидка']),
      }),
    ),
    waived_for: halfTheTime(fc.record({ goals, spot_check_share: pick(0, 0.3, 1) })),
  }),
  escalation: fc.record({
    remind_after_seconds: seconds,
    max_reminders: pick(0, 2),
    release_after_idle_seconds: seconds,
    on_phrases: pick([], ['human']),
  }),
  burst: halfTheTime(fc.record({ window_seconds: pick(1, 5, 5), max_wait_seconds: pick(3, 20) })),
  hours: halfTheTime(pick(...HOURS)),
  notices: fc.record({ handover: pick(null, 'One moment'), away: pick(null, 'Back {opens_at}') }),
  follow_ups: followUps,
  payment: fc.record({ timeout_seconds: seconds, remind_after_seconds: pick(null, 8, 8, 40) }),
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

const PAYING = { funnel: { current_stage: 'pay', changed: true, actions: ['send_link', 'book_appointment'] } }
const CALLING_TO_PAY = responding('waiting', {}, PAYING.funnel)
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
  PAYING,
  CALLING_TO_PAY,
  { funnel: { current_stage: 'pay', changed: true, actions: ['send_link'] } },
  { funnel: { current_stage: 'call', changed: true } },
)
const message = fc
  .tuple(
    funnel,
    fc.record({
      text: weighted([12, pick('Hello', 'Привет 🙂', '\u0000\ud800', 'How humane')], [1, pick(ASKS_FOR_PERSON)]),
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
/** `edits` picks the message that this is a new version of: 0 is the latest. */
const edit = fc.tuple(message, pick(0, 0, 0, 1, 2)).map(([move, edits]) => ({ ...move, edits }))
const pause = fc.record({ wait: pick(0.5, 2, 10, 10, 30, 30, 100, 1000) })
const outage = fc.record({ wait: pick(30_000, 90_000, 300_000) })

/** `back` picks the plan that an event names: 0 is the pending or latest one, and n is n plans before the latest. */
const event = (type, fields = {}) =>
  fc.record({ type: fc.constant(type), fields: fc.record(fields), back: pick(0, 0, 0, 0, 1, 2) })
const operator = { operator_id: sometimes(fc.constant('operator-2')), force: sometimes(fc.constant(true)) }
const payment = { payment_id: pick('p', 'p', 'q'), amount: pick(10, '10.00', undefined, 11) }
const callback = { callback_id: pick('c', 'c', 'd') }
const text = pick('One', 'Two')
const ready = event('reply.ready', { text: pick(...WRITTEN.keys()) })

export const randomMove = weighted(
  [16, message],
  [2, edit],
  [8, pause],
  [1, outage],
  [2, event('draft.ready', { text })],
  [4, event('operator.approve', { text: sometimes(text) })],
  [3, event('operator.reject', { then: pick('drop', 'takeover', 'redraft', 'redraft') })],
  [1, event('operator.reply', { text, already_sent: fc.boolean(), ...operator })],
  [1, event('operator.takeover', operator)],
  [6, event('operator.release', { answer: sometimes(fc.constant(true)), ...operator })],
  [4, fc.oneof(ready, ready, event('reply.sent'))],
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
  [1, event('payment.refunded', { ...payment, refund_id: sometimes(fc.constant('r')) })],
  [2, fc.oneof(event('callback.requested', callback), event('callback.received', callback))],
  [3, event('agent.handoff', { to: pick('A', 'B', 'C', 'operator') })],
  [1, event('agent.done')],
)

const failure = event('delivery.failed').map((move) => ({ ...move, back: move.back + 1 }))
const paid = event('payment.confirmed', { payment_id: pick('p', 'q', 'r', 's', 't') })

/** Among all moves a person soon has the dialog, so these leave the bot time for its bursts and follow-ups. */
const calmMove = weighted(
  [3, message],
  [8, funnel.map((fields) => ({ say: { text: 'Hello', ...fields } }))],
  [2, edit],
  [10, pause],
  [1, outage],
  [5, ready],
  [1, event('reply.sent')],
  [1, failure],
  [4, event('operator.approve', { text: sometimes(text) })],
  [4, event('operator.release')],
  [2, event('agent.handoff', { to: pick('A', 'B', 'C') })],
  [2, paid],
  [2, fc.oneof(...['requested', 'failed', 'cancelled'].map((what) => event(`payment.${what}`, payment)))],
  [2, randomMove],
)

const saying = (fields) => fc.constant({ say: { text: 'Hello', ...fields } })
const waiting = (...seconds) => fc.record({ wait: pick(...seconds) })

const editOfPaying = saying(PAYING).map((move) => ({ ...move, edits: 0 }))
const neverMind = saying(silentWith()).map((move) => ({ ...move, edits: 0 }))

/** Runs of moves that chance alone seldom makes. */
const episode = fc.oneof(
  fc.tuple(
    saying(asking('name')),
    waiting(5),
    fc.oneof(ready, event('operator.approve')),
    waiting(10, 30, 100, 30_000),
  ),
  fc.tuple(saying(), waiting(5), ready, saying(), waiting(5), fc.oneof(message, edit), fc.oneof(ready, failure)),
  fc.tuple(saying(PAYING), waiting(5, 10), fc.oneof(calmMove, event('payment.failed', payment), editOfPaying), paid),
  fc.tuple(saying(CALLING_TO_PAY), waiting(0.5, 5, 100), fc.oneof(ready, pause), paid, fc.oneof(ready, failure)),
  fc.tuple(saying(withActions('book_appointment')), waiting(0.5, 5), neverMind, waiting(5)),
  fc.tuple(saying(asking('name')), waiting(5), ready, saying(silentWith()), event('operator.approve'), waiting(30)),
)

export const randomWiring = fc.record({
  isOnChannel: fc.boolean(),
  hasWriter: pick(true, true, true, false),
  takesPayments: pick(true, true, false),
})

const fee = { amount: pick(10, 11), currency: pick('EUR'), description: pick('Repair') }
const charging = event('reply.ready', { text: pick(...WRITTEN.keys()), payment: fc.record(fee) })
/** `inner` is what only the service can add to an event. */
const inner = (move, fields) => move.map((given) => ({ ...given, inner: fields }))

/** What connections bring. */
export const connectionMove = weighted(
  [3, charging],
  [4, fc.tuple(saying(), waiting(5), charging, fc.oneof(calmMove, charging, event('operator.approve')))],
  [1, saying(withActions({ type: 'request_payment', amount: '10', currency: 'EUR', description: 'Stage' }))],
  [1, event('operator.request_payment', { ...fee, ...operator })],
  [2, inner(event('payment.requested', { ...payment, currency: fee.currency }), { link: 'https://pay.example/1' })],
  [1, inner(event('payment.cancelled', payment), { notifies: true })],
  [1, event('reply.unconfirmed')],
)

/** A list of moves. `rarely` is one more kind of move, and `others` are more as `[weight, move]`. */
export function randomStory(length, rarely = randomMove, ...others) {
  const storyOf = (...parts) =>
    fc
      .array(weighted(...parts, [1, rarely], ...others), { ...length, size: 'max' })
      .map((moves) => moves.flat().slice(0, length.maxLength))
  return fc.oneof(storyOf([40, randomMove]), storyOf([32, calmMove], [8, episode]))
}

export function namedPlanId({ back }, planIds, view) {
  return (back === 0 && view?.pending?.plan_id) || (planIds.at(-1 - back) ?? 'none')
}
