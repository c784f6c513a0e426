import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { ESCALATING, gist, responding } from '../support/plans.js'

const NOTIFIES = 'silent - [notify:action_required]'
const ESCALATES = 'silent escalate [notify:escalation] operator_response'

function outcome(dialog, type, fields) {
  const { status, plan } = dialog.attempt(type, fields)
  return status === 'applied' ? gist(plan) : status
}

describe.each([
  ['payment', 'payment.confirmed', 'payment_confirmation', 'confirm'],
  ['callback', 'callback.received', 'external_callback', 'inform'],
])('a %s', (kind, arrival, wait, goal) => {
  const REPLIES = `reply ${goal} []`
  const id = (value) => ({ [`${kind}_id`]: value })
  const SETTINGS = { stages: { pay: { wait_for: wait } }, ctas: { pay: { wait_for: wait } } }
  const ENTERING = { funnel: { current_stage: 'pay', changed: true } }
  const STEPS = {
    request: (dialog, value) => outcome(dialog, `${kind}.requested`, id(value)),
    arrive: (dialog, value) => outcome(dialog, arrival, id(value)),
    enter: (dialog) => gist(dialog.say(ENTERING)),
    stay: (dialog) => gist(dialog.say({ funnel: { current_stage: 'pay' } })),
    choose: (dialog) => gist(dialog.say(responding('cta_detected', { action: 'pay' }))),
    expire: (dialog) => gist(dialog.pass(3600)[0]?.plan),
    close: (dialog) => gist(dialog.send('operator.close')),
    escalate: (dialog) => gist(dialog.say(ESCALATING)),
  }

  test.each([
    ['request a', 'no plan', wait],
    ['request a, arrive a', REPLIES, null],
    ['request a, arrive a, arrive a', 'duplicate', null],
    ['request a, arrive a, request a', 'duplicate', null],
    ['request a, arrive b', `${NOTIFIES} ${wait}`, wait],
    ['request a, request b, arrive a', `${NOTIFIES} ${wait}`, wait],
    ['request a, request b, arrive b', REPLIES, null],
    ['arrive a', NOTIFIES, null],
    ['arrive a, arrive a', 'duplicate', null],
    ['arrive a, request a', REPLIES, null],
    ['arrive a, request a, request a', 'duplicate', null],
    ['arrive a, request b, request a', REPLIES, null],
    ['request a, expire', NOTIFIES, null],
    ['request a, expire, arrive a', NOTIFIES, null],
    ['request a, arrive a, expire', 'no plan', null],
    ['request a, close, arrive a', NOTIFIES, null],
    ['close, arrive a, request a', REPLIES, null],
    ['request a, escalate, arrive a', `silent ${goal} [notify:action_required] operator_response`, 'operator_response'],
    ['enter', `reply inform [] ${wait}`, wait],
    ['stay', 'reply inform []', null],
    ['choose', `reply confirm [] ${wait}`, wait],
    ['enter, arrive x', REPLIES, null],
    ['enter, expire', NOTIFIES, null],
    ['request a, enter, arrive b', `${NOTIFIES} ${wait}`, wait],
    ['request a, arrive a, enter, arrive a', 'duplicate', wait],
  ])('%s: %s', (script, expected, waiting) => {
    const dialog = new MemoryDialog(SETTINGS)
    const outcomes = script.split(', ').map((line) => STEPS[line.split(' ')[0]](dialog, line.split(' ')[1]))
    expect([outcomes.at(-1), dialog.view.wait_for_event]).toEqual([expected, waiting])
  })

  test.each([
    ['a new request restarts', (dialog) => dialog.send(`${kind}.requested`, id('b')), 90],
    ['entering the stage leaves', (dialog) => dialog.say(ENTERING), 60],
  ])('%s the timer', (_name, act, at) => {
    const dialog = new MemoryDialog({ ...SETTINGS, [kind]: { timeout_seconds: 60 } })
    dialog.send(`${kind}.requested`, id('a'))
    dialog.pass(30)
    act(dialog)
    expect(dialog.pass(1000).map((entry) => [entry.type, secondsAt(entry)])).toEqual([[`timer.${kind}`, at]])
  })

  test.each([
    [{ [arrival]: 'Our words' }, /^Our words$/],
    [{ [goal]: 'For any such goal' }, /has arrived/],
  ])('with prompts %j, its prompt matches %s', (prompts, expected) => {
    const dialog = new MemoryDialog({ prompts, operator_mode: 'semi_auto' })
    dialog.send(`${kind}.requested`, id('a'))
    const plan = dialog.send(arrival, id('a'))
    expect(gist(plan)).toBe(`reply ${goal} [notify:draft] operator_approval`)
    expect(plan.response_goal.prompt_override).toMatch(expected)
  })
})

describe('amounts', () => {
  const ASKED = { payment_id: 'p', amount: 1500, currency: 'EUR' }

  test.each([
    [{ amount: '1500.00', currency: 'eur' }, 'reply confirm []'],
    [{}, 'reply confirm []'],
    [{ amount: 1499.99 }, ESCALATES],
    [{ amount: 0 }, ESCALATES],
    [{ amount: 1500, currency: 'USD' }, ESCALATES],
  ])('1500 EUR paid as %j, in either order: %s', (paid, expected) => {
    const events = [
      ['payment.requested', ASKED],
      ['payment.confirmed', { payment_id: 'p', ...paid }],
    ]
    for (const order of [events, events.toReversed()]) {
      const dialog = new MemoryDialog()
      expect(order.map((event) => outcome(dialog, ...event)).at(-1)).toBe(expected)
      expect(dialog.view.state.open.payment).toBe('idle')
    }
  })

  test.each(['payment.requested', 'payment.confirmed'])('%s for a complete id with other money notifies', (type) => {
    const dialog = new MemoryDialog()
    dialog.send('payment.requested', ASKED)
    dialog.send('payment.confirmed', { payment_id: 'p' })
    const again = [{ amount: '1500.0' }, { amount: 15 }, { currency: 'USD' }]
    expect(again.map((money) => outcome(dialog, type, { ...ASKED, ...money }))).toEqual([
      'duplicate',
      NOTIFIES,
      NOTIFIES,
    ])
  })
})

test.each([
  ['payment.failed', 'p', 'reply inform [] payment_confirmation', 'payment_confirmation'],
  ['payment.failed', 'other', 'no plan', 'payment_confirmation'],
  ['payment.cancelled', 'p', 'no plan', null],
  ['payment.cancelled', 'other', 'no plan', 'payment_confirmation'],
])('while p is awaited, %s for %s: %s', (type, payment_id, expected, waiting) => {
  const dialog = new MemoryDialog()
  dialog.send('payment.requested', { payment_id: 'p' })
  const plan = dialog.send(type, { payment_id })
  expect([gist(plan), dialog.view.wait_for_event]).toEqual([expected, waiting])
  if (plan) expect(plan.response_goal.include_cta).toBe(true)
})

test('overdue timers of several regions fire in the order of their due times', () => {
  const dialog = new MemoryDialog({
    operator_mode: 'semi_auto',
    approval: { timeout_seconds: 20, on_timeout: 'drop' },
    payment: { timeout_seconds: 30 },
    callback: { timeout_seconds: 10 },
  })
  dialog.send('payment.requested', { payment_id: 'p' })
  dialog.say()
  dialog.send('callback.requested', { callback_id: 'c' })
  expect(dialog.pass(1000).map((entry) => [entry.type, secondsAt(entry), entry.plan.wait_for_event])).toEqual([
    ['timer.callback', 10, 'operator_approval'],
    ['timer.approval', 20, 'payment_confirmation'],
    ['timer.payment', 30, null],
  ])
})
