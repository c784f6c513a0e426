// Searches the chart breadth first, through `step`, and compares what it took with what the machine declares.
import { deepStrictEqual } from 'node:assert'
import { expect, onTestFinished, test } from 'vitest'
import { enqueueActions } from 'xstate'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { dialogPaths } from '../../machines/dialog/known-paths.js'
import { advance, nodesUnder } from '../../machines/durable.js'
import { createTeam } from '../../src/action-plans/compile.js'
import { step } from '../../src/dialogs/step.js'
import { checked, documentOf, member } from '../action-plans/documents.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, ESCALATING, responding, silentWith, withActions } from '../support/plans.js'

/** Each event also goes to XState, in a copy of the chart whose transitions note that they were taken. Both must agree. */
function watchTransitions(onTaken) {
  const copy = dialogMachine.provide({})
  const byKnownPath = dialogPaths.advance.bind(dialogPaths)
  dialogPaths.advance = (...args) => {
    const result = byKnownPath(...args)
    const expected = advance(copy, ...args)
    deepStrictEqual([result, Object.keys(result.state.timers)], [expected, Object.keys(expected.state.timers)])
    return result
  }
  onTestFinished(() => delete dialogPaths.advance)
  return nodesUnder(copy.root).flatMap((node) =>
    [...node.transitions, ['always', node.always ?? []]].flatMap(([event, transitions]) =>
      transitions.map((transition, index) => {
        const name = `${node.id} on ${event} #${index} [${transition.guard?.type ?? transition.guard ?? 'else'}]`
        transition.actions = [...transition.actions, enqueueActions(() => onTaken(name))]
        return name
      }),
    ),
  )
}

const say = (fields) => (dialog) => dialog.say(fields)
const latestPlanId = (dialog) =>
  dialog.view.pending?.plan_id ?? dialog.history.findLast(({ plan }) => plan)?.plan.plan_id
const post = (type, fields, options) => (dialog) =>
  dialog.attempt(type, { plan_id: latestPlanId(dialog) ?? 'none', ...fields }, options)
const set = (changes) => (dialog) => dialog.configure({ ...dialog.settings, ...changes })
const nextTimer = (dialog) => {
  const dues = Object.values(dialog.state.timers)
  if (dues.length > 0) dialog.pass((Math.min(...dues) - dialog.nowMs) / 1000)
}
const entering = (current_stage) => say({ funnel: { current_stage, changed: true } })
const CLOSE = post('operator.close')

const OPERATOR_MOVES = [
  ({ state, settings }) =>
    step(state, { kind: 'event', event: { type: 'order.shipped' } }, { settings, nowMs: 0, nonce: '' }),
  say(),
  say(ESCALATING),
  say(silentWith()),
  say(silentWith('close_dialog')),
  say({ context: { emotion: { valence: -1 } } }),
  say({ operator_mode: 'semi_auto' }),
  say({ operator_mode: 'semi_auto', ...silentWith('send_file') }),
  say({ funnel: { actions: ['close_dialog'] } }),
  ...['auto', 'semi_auto', 'manual'].map((mode) => post('mode.set', { mode })),
  post('vip.set', { is_vip: false }),
  ...['A', 'B'].map((text) => post('draft.ready', { text })),
  ...['draft.ready', 'operator.approve', 'operator.reject', 'delivery.failed'].map((type) =>
    post(type, { plan_id: 'unknown', text: 'A' }),
  ),
  post('operator.approve'),
  ...['drop', 'takeover', 'redraft'].map((then) => post('operator.reject', { then })),
  post('operator.reply', { text: 'A' }),
  post('operator.takeover'),
  post('operator.takeover', { operator_id: 'operator-2' }),
  post('operator.release'),
  CLOSE,
  post('escalation.requested', { reason: 'A' }),
  post('agent.handoff', { to: 'Second' }),
  post('agent.done'),
  ...['approve', 'drop'].map((on_timeout) => set({ approval: { on_timeout } })),
  nextTimer,
]

const MODE_MOVES = [
  say(),
  say({ operator_mode: 'manual' }),
  say({ context: { priority: 'high' } }),
  post('operator.reply', { text: 'A' }),
  post('operator.takeover'),
  post('operator.release'),
  CLOSE,
  (dialog) => {
    set({ operator_mode: 'manual' })(dialog)
    post('vip.set', { is_vip: false })(dialog)
  },
]

const UNSEEN = { seen_seq: 0, text: 'A' }

const CONVERSATION_MOVES = [
  say(),
  say(ESCALATING),
  say(silentWith()),
  say({ operator_mode: 'semi_auto' }),
  say({ operator_mode: 'manual' }),
  say({ funnel: { actions: ['close_dialog'] } }),
  ...['approve', 'reply', 'release', 'close', 'dismiss'].map((what) => post(`operator.${what}`, UNSEEN)),
  ...['dismiss', 'note', 'takeover'].map((what) => post(`operator.${what}`, { text: 'A' })),
  post('operator.release'),
  post('operator.release', { answer: true }),
  ...['ready', 'sent'].flatMap((what) => [
    post(`reply.${what}`, { text: 'A' }),
    post(`reply.${what}`, { plan_id: 'unknown' }),
  ]),
  post('reply.ready'),
  post('reply.ready', {}, { muted: true }),
  (dialog) => {
    const { plan_id } = dialog.send('operator.reply', { text: 'A' })
    for (const type of ['delivery.failed', 'reply.sent']) dialog.attempt(type, { plan_id })
  },
  post('operator.reply', { text: 'A', already_sent: true }),
  (dialog) => {
    const { plan_id } = dialog.say()
    post('operator.takeover')(dialog)
    dialog.attempt('reply.ready', { plan_id })
    dialog.attempt('reply.ready', { plan_id })
  },
  (dialog) => {
    set({ operator_mode: 'manual' })(dialog)
    post('reply.ready')(dialog)
  },
  (dialog) => {
    post('reply.ready', { plan_id: dialog.send('operator.reply', { text: 'A' }).plan_id })(dialog)
    post('operator.reply', { text: 'A', already_sent: true })(dialog)
  },
]

const FAILURE_MOVES = [
  say(),
  say({ funnel: { actions: ['close_dialog'] } }),
  CLOSE,
  post('operator.reply', { text: 'A' }),
  post('delivery.failed'),
  post('delivery.failed', {}, { dead: true }),
  (dialog) => post('delivery.failed', { plan_id: dialog.history[0]?.plan.plan_id ?? 'none' })(dialog),
]

const WAIT_MOVES = [
  entering('pay'),
  entering('call'),
  post('operator.mark_paid'),
  ...['payment_confirmation', 'external_callback'].map((wait) => post('operator.cancel_wait', { wait })),
  (dialog) => {
    const taken = dialog.fork()
    post('operator.takeover', { operator_id: 'operator-2' })(taken)
    for (const what of ['mark_paid', 'cancel_wait']) post(`operator.${what}`, { wait: 'external_callback' })(taken)
  },
  ...['requested', 'confirmed'].flatMap((what) =>
    [1, 2].map((amount) => post(`payment.${what}`, { payment_id: 'p', amount })),
  ),
  ...['failed', 'cancelled'].map((what) => post(`payment.${what}`, { payment_id: 'p' })),
  ...['requested', 'received'].map((what) => post(`callback.${what}`, { callback_id: 'c' })),
  CLOSE,
  nextTimer,
]

const AGENT_MOVES = [
  say(),
  post('callback.received', { callback_id: 'c' }),
  post('callback.requested', { callback_id: 'c' }),
  ...['First', 'Second', 'operator'].map((to) => post('agent.handoff', { to })),
  post('agent.done'),
  ...['agent.handoff', 'agent.done'].map((type) => post(type, { plan_id: 'unknown', to: 'Second' })),
  (dialog) => {
    const other = () => (dialog.view.agent?.agent_name === 'First' ? 'Second' : 'First')
    for (let count = 0; count < 51; count++) post('agent.handoff', { to: other() })(dialog)
  },
]

const ASK = say(asking('phone'))
const READY = post('reply.ready', { text: 'A' })
const PRICED = post('reply.ready', { text: '3000' })
const TO_MANUAL = post('mode.set', { mode: 'manual' })
const TO_SEMI_AUTO = post('mode.set', { mode: 'semi_auto' })
const editOf = (seq) => (dialog) => dialog.edit(seq, { text: 'Changed' })
const retract = (seq) => (dialog) => dialog.edit(seq, silentWith())
const paid = (what) => post(`payment.${what}`, { payment_id: 'p' })
const wait = (seconds) => (dialog) => dialog.pass(seconds)
const readySecond = (dialog) => post('reply.ready', { plan_id: dialog.history[1].plan.plan_id })(dialog)
const PRICES = { approval: { required_for: { prices: true } } }
const PAYING = { stages: { pay: { wait_for: 'payment_confirmation' } } }
const CALL_TO_PAY = say(responding('waiting', {}, { current_stage: 'pay', changed: true }))
const FOLLOWING = { follow_ups: { after_seconds: [10, 20] } }
const REMINDING = { payment: { remind_after_seconds: 10 } }
const AWAY = { hours: { time_zone: 'UTC', weekly: { mon: ['09:00-18:00'] } }, notices: { away: 'Closed' } }

const rewire = (changes) => (dialog) => dialog.rewire(changes)
const FEE = { amount: 45, currency: 'EUR', description: 'Screen' }
const CHARGING = post('reply.ready', { text: 'A', payment: FEE })
const REQUEST = post('operator.request_payment', FEE)
const LINK = post('payment.requested', { payment_id: 'p' }, { link: 'https://pay.example/p' })
const onFirst = (type) => (dialog) => post(type, { plan_id: dialog.history[0].plan.plan_id })(dialog)
const failFirst = onFirst('delivery.failed')
const UNCONFIRMED = onFirst('reply.unconfirmed')
const NO_PAYMENTS = { governance: { enabled: true, invariants: { forbidden_actions: ['request_payment'] } } }

/** What a setting or a connection switches on lies too deep for the search, so it is walked to. */
const WALKS = [
  [{}, say(), UNCONFIRMED, UNCONFIRMED, onFirst('reply.ready'), post('reply.unconfirmed')],
  [{}, post('reply.unconfirmed'), say(), CHARGING],
  [{}, REQUEST, rewire({ takesPayments: true }), REQUEST, set(NO_PAYMENTS), REQUEST],
  [{}, LINK, LINK, post('payment.cancelled', { payment_id: 'p' }, { notifies: true })],
  [FOLLOWING, ASK, rewire({ hasWriter: false }), wait(10), say(), post('operator.approve')],
  [
    { operator_mode: 'semi_auto' },
    say(),
    post('reply.ready', { payment: FEE }),
    CHARGING,
    post('operator.approve', { seen_seq: 1 }),
    say(withActions({ type: 'request_payment', ...FEE, amount: 90 })),
    CHARGING,
  ],
  [PRICES, say(responding('send_promo')), say(), PRICED, editOf(1), paid('refunded'), paid('refunded')],
  [PRICES, say(), PRICED, failFirst],
  [PAYING, CALL_TO_PAY, say(responding('waiting')), paid('confirmed'), onFirst('reply.ready')],
  [PAYING, CALL_TO_PAY, paid('confirmed'), failFirst],
  [PAYING, CALL_TO_PAY, paid('confirmed'), say(withActions('close_dialog')), failFirst],
  [{ ...PAYING, ...PRICES }, CALL_TO_PAY, PRICED, paid('confirmed')],
  [{}, paid('requested'), post('payment.confirmed', { payment_id: 'other' })],
  [{}, say(), READY, say(), retract(3)],
  [{ operator_mode: 'semi_auto' }, say(), retract(1), say(), say(), retract(4)],
  [PRICES, say(withActions('close_dialog')), PRICED, CLOSE, failFirst],
  [FOLLOWING, ASK, wait(10), say(silentWith()), readySecond],
  [{ ...PRICES, ...FOLLOWING }, ASK, PRICED],
  [{}, say(), READY, say(), editOf(3)],
  [{ operator_mode: 'semi_auto', approval: { waived_for: { goals: ['inform'], spot_check_share: 0 } } }, say()],
  [{ burst: { window_seconds: 2 } }, say(), wait(2), READY, TO_SEMI_AUTO, say(), wait(2), say(), TO_MANUAL],
  [{ escalation: { on_phrases: ['hello'] }, notices: { handover: 'One moment' } }, say()],
  [AWAY, say(ESCALATING)],
  [AWAY, say({ operator_mode: 'manual' })],
  [AWAY, say({ operator_mode: 'semi_auto' })],
  [FOLLOWING, ASK, TO_SEMI_AUTO, wait(10), wait(10), wait(300), say()],
  [FOLLOWING, ASK, TO_SEMI_AUTO, wait(10), say()],
  [FOLLOWING, ASK, TO_SEMI_AUTO, wait(10), TO_MANUAL, wait(10)],
  [FOLLOWING, ASK, TO_SEMI_AUTO, wait(10), paid('confirmed')],
  [FOLLOWING, ASK, set({ follow_ups: {} }), wait(10)],
  [REMINDING, paid('requested'), post('operator.takeover'), wait(10)],
  [{ operator_mode: 'semi_auto' }, paid('requested'), say(), paid('failed'), paid('cancelled')],
  [
    { follow_ups: { close_after_seconds: 10 } },
    say(),
    say(),
    paid('refunded'),
    wait(10),
    post('operator.dismiss'),
    wait(10),
  ],
  [
    { follow_ups: { close_after_seconds: 10 } },
    say(),
    post('callback.requested', { callback_id: 'c' }),
    wait(10),
    post('operator.cancel_wait', { wait: 'external_callback' }),
  ],
]

function teamDialog(pattern, first = { max_consecutive_auto_reply: 1 }, ...laterModules) {
  const document = documentOf({ pattern, agents: [member('First', first), 'Second'] }, ...laterModules)
  return new MemoryDialog({}, createTeam('team', 1, checked(document).action_plan))
}

const CIRCLE = {
  ...documentOf({ pattern: 'Organic', agents: ['First', 'Second'] }),
  handoff_rules: [{ source_agent: '*', target_agent: '*' }],
}

function doneInCircles(dialog) {
  say()(dialog)
  for (let count = 0; count < 51; count++) post('agent.done')(dialog)
}

const SEARCHES = [
  [
    new MemoryDialog({
      approval: { max_redrafts: 1 },
      escalation: { max_reminders: 1 },
      governance: { enabled: true },
      fallback: { enabled: true },
    }),
    OPERATOR_MOVES,
  ],
  [
    new MemoryDialog({
      stages: { pay: { wait_for: 'payment_confirmation' }, call: { wait_for: 'external_callback' } },
    }),
    WAIT_MOVES,
  ],
  [new MemoryDialog(), FAILURE_MOVES],
  [new MemoryDialog(), MODE_MOVES],
  [new MemoryDialog(), CONVERSATION_MOVES],
  [
    teamDialog(
      'Organic',
      { human_interaction: 'single' },
      { pattern: 'Organic', agents: [member('Third', { human_interaction: 'approval' })] },
    ),
    AGENT_MOVES,
  ],
  [teamDialog('Organic'), AGENT_MOVES],
  [teamDialog('Escalation'), AGENT_MOVES],
  [new MemoryDialog({}, createTeam('team', 1, checked(CIRCLE).action_plan)), [doneInCircles]],
]

/** Twice what the longest search needs. A transition that lies deeper takes a walk. */
const MAX_STATES = 300

test('every transition of the chart is reached, and a known path does what XState does', () => {
  const reached = new Set()
  let taken = []
  const declared = watchTransitions((name) => taken.push(name))
  for (const [start, moves] of SEARCHES) {
    const seen = new Set()
    const queue = [start]
    for (const dialog of queue) {
      for (const move of moves) {
        const next = dialog.fork()
        taken = []
        move(next)
        for (const name of taken) reached.add(name)
        // A path goes on when its last move did something new in that state.
        const news =
          next.settings === dialog.settings
            ? taken.findLast((name) => !name.includes(' on always'))
            : next.settings.approval.on_timeout
        const onRecord = [...new Set([...next.receipts.values()].map(({ status }) => status))].sort()
        const key = JSON.stringify([
          next.view.state.open?.answer,
          next.operator,
          next.view.operator_mode,
          next.view.pending?.should_respond,
          news,
          onRecord,
        ])
        const isChanged = next.state !== dialog.state || next.settings !== dialog.settings
        if (isChanged && queue.length < MAX_STATES && seen.size < seen.add(key).size) queue.push(next)
      }
    }
  }
  for (const [settings, ...moves] of WALKS) {
    const dialog = new MemoryDialog(settings)
    taken = []
    for (const move of moves) move(dialog)
    for (const name of taken) reached.add(name)
  }
  expect(declared.length).toBeGreaterThan(100)
  expect(declared.filter((name) => !reached.has(name))).toEqual([])
})

test('every transition says what it is for', () => {
  const transitions = nodesUnder(dialogMachine.root).flatMap((node) =>
    [...node.transitions.values(), node.always ?? []].flat(),
  )
  expect(transitions.filter(({ description }) => !description).map(({ eventType }) => eventType)).toEqual([])
})
