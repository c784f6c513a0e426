// Nothing asks for a payment that is made or called off, and the client's own words are still answered.
import { describe, expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { gist, responding, typesOf, withActions } from '../support/plans.js'

const HOUR = 3600
const PAID = { payment_id: 'p' }
const stages = { pay: { wait_for: 'payment_confirmation', on_enter_actions: ['send_template'] } }
const SEMI = { operator_mode: 'semi_auto', approval: { timeout_seconds: null } }
const entering = (...actions) => ({
  text: 'I take it. Do you deliver?',
  ...responding('waiting', {}, { current_stage: 'pay', changed: true, actions }),
})
const paying = (settings) => new MemoryDialog({ stages, ...settings })
const textsOf = (plan) => plan.also_answers.map(({ text }) => text)
const ready = (dialog, { plan_id }, text = 'Please pay') => dialog.attempt('reply.ready', { plan_id, text })

describe.each(['payment.confirmed', 'payment.cancelled'])('%s after the wait has run out', (type) => {
  test('takes the request out of the draft, and starts no follow-up', () => {
    const dialog = paying({ ...SEMI, follow_ups: { after_seconds: [60] } })
    ready(dialog, dialog.say(entering('book_appointment')))
    dialog.send('payment.requested', PAID)
    dialog.pass(2 * HOUR)
    const notice = type === 'payment.confirmed' ? 'notify:action_required ' : ''
    expect(gist(dialog.send(type, PAID))).toBe(`reply inform [${notice}notify:draft] operator_approval`)
    const plan = dialog.decide('operator.approve')
    expect([gist(plan), plan.approved_text, textsOf(plan)]).toEqual([
      'reply inform [book_appointment]',
      null,
      [entering().text],
    ])
    expect(dialog.view.scheduled).toEqual([])
  })

  test('drops a draft that says "try again", unless it is about another payment', () => {
    const dialog = paying(SEMI)
    dialog.send('payment.requested', PAID)
    const { plan_id } = dialog.send('payment.failed', PAID)
    dialog.pass(2 * HOUR)
    dialog.send(type, { payment_id: 'other' })
    expect(dialog.view.pending.plan_id).toBe(plan_id)
    dialog.send(type, PAID)
    expect(dialog.view.pending).toBeNull()
  })

  test('ends follow-ups', () => {
    const dialog = paying({ follow_ups: { after_seconds: [3 * HOUR] } })
    dialog.say(entering())
    dialog.pass(2 * HOUR)
    dialog.send(type, PAID)
    expect(dialog.view.scheduled).toEqual([])
  })

  test('drops the link though the payment was requested anew', () => {
    const dialog = paying()
    const plan = dialog.say(entering())
    dialog.pass(2 * HOUR)
    dialog.send('payment.requested', PAID)
    dialog.send(type, PAID)
    expect(dialog.asSent(plan).actions_to_execute).toEqual([])
  })
})

describe('an action that is named for a payment', () => {
  const ORDER = withActions(
    'send_payment_link',
    { type: 'send_template', template_id: 'invoice' },
    'send_file',
    'send_payment_receipt',
  )
  const LEFT = ['send_file', 'send_payment_receipt']

  test.each([
    [['payment.requested', 'payment.confirmed']],
    [['payment.requested', 'payment.cancelled']],
    [['payment.confirmed']],
  ])('is dropped by %j, held or queued', (types) => {
    const [held, queued] = [new MemoryDialog(SEMI), new MemoryDialog()]
    const [, plan] = [held.say(ORDER), queued.say(ORDER)]
    for (const dialog of [held, queued]) for (const type of types) dialog.send(type, PAID)
    expect(typesOf(held.decide('operator.approve').actions_to_execute)).toEqual(LEFT)
    expect(typesOf(ready(queued, plan).clearance.actions)).toEqual(LEFT)
  })

  test('stays if it is newer than the payment, or than the wait that is called off', () => {
    const dialog = new MemoryDialog()
    dialog.send('payment.requested', PAID)
    const next = dialog.say(withActions('send_payment_link'))
    dialog.send('payment.cancelled', PAID)
    expect(gist(dialog.asSent(next))).toContain('[send_payment_link]')
    dialog.send('payment.confirmed', PAID)
    expect(gist(dialog.asSent(dialog.say(withActions('send_payment_link'))))).toBe('reply inform [send_payment_link]')
  })
})

describe('a reply that calls on the client to pay', () => {
  test('gives way to a plain answer in a burst', () => {
    const dialog = paying({ burst: { window_seconds: 5 } })
    dialog.say(entering())
    dialog.send('payment.confirmed', PAID)
    const [{ plan }] = dialog.pass(5)
    expect([gist(plan), plan.response_goal.include_cta]).toEqual(['reply inform []', false])
  })

  test.each([
    ['reply.ready', { text: 'Please pay' }, {}],
    ['reply.ready', {}, { muted: true }],
    ['delivery.failed', {}, {}],
  ])('is superseded, and gets one successor when %s %j %j shows it unsent', (type, fields, inner) => {
    const dialog = paying()
    const stale = dialog.say(entering('book_appointment'))
    dialog.say({ text: 'Paying now', ...responding('skip') })
    dialog.send('payment.confirmed', PAID)
    expect(dialog.asSent(stale)).toMatchObject({ should_respond: false, actions_to_execute: [], reason_code: 'muted' })
    const { plan, clearance } = dialog.attempt(type, { plan_id: stale.plan_id, ...fields }, inner)
    expect([clearance, gist(plan), textsOf(plan)]).toEqual([
      undefined,
      'reply inform [book_appointment]',
      [entering().text],
    ])
    expect([ready(dialog, stale).plan, dialog.maySend(plan), dialog.view.needs]).toEqual([null, true, []])
  })

  test('gets no successor if it was cleared, or a person has stepped in', () => {
    const [cleared, taken] = [paying(), paying()]
    const plans = [cleared.say(entering()), taken.say(entering())]
    ready(cleared, plans[0])
    taken.send('operator.takeover')
    for (const dialog of [cleared, taken]) dialog.send('payment.confirmed', PAID)
    expect([ready(cleared, plans[0]).plan, ready(taken, plans[1]).plan]).toEqual([null, null])
  })

  test('is any call to action in that stage, and none in another', () => {
    const dialog = paying()
    dialog.say(entering())
    const plans = ['pay', 'colour'].map((current_stage) => dialog.say(responding('waiting', {}, { current_stage })))
    dialog.send('payment.confirmed', PAID)
    expect(plans.map((plan) => dialog.maySend(plan))).toEqual([false, true])
  })

  test('that a rule caught gives way to the thanks, which needs no approval', () => {
    const dialog = paying({ approval: { required_for: { prices: true } } })
    ready(dialog, dialog.say(entering()), 'Please pay €45')
    const plan = dialog.send('payment.confirmed', PAID)
    expect([gist(plan), textsOf(plan), dialog.view.needs]).toEqual(['reply confirm []', [entering().text], []])
  })

  test('is not sent by a timeout after a cancellation', () => {
    const dialog = paying({ operator_mode: 'semi_auto', approval: { on_timeout: 'approve' } })
    ready(dialog, dialog.say(entering()))
    dialog.send('payment.cancelled', PAID)
    const [{ plan }] = dialog.pass(300)
    expect([gist(plan), plan.approved_text]).toEqual(['reply inform []', null])
  })

  test('stays if an operator approved its words', () => {
    const dialog = paying(SEMI)
    dialog.say(entering())
    const plan = dialog.decide('operator.approve', { text: 'Mine' })
    dialog.send('payment.confirmed', PAID)
    expect(ready(dialog, plan).clearance).toEqual({ text: 'Mine', actions: [] })
  })
})

test.each([
  ['a burst', (dialog) => dialog.say()],
  ...['semi_auto', 'manual'].map((stricter) => [
    `a spell of ${stricter}`,
    (dialog) => [stricter, null].map((mode) => dialog.send('mode.set', { mode })),
  ]),
])('a queued reminder is superseded for good by %s', (_name, overtake) => {
  const dialog = new MemoryDialog({ payment: { remind_after_seconds: 5 }, burst: { window_seconds: 3 } })
  dialog.send('payment.requested', PAID)
  const [{ plan }] = dialog.pass(5)
  expect(dialog.maySend(plan)).toBe(true)
  overtake(dialog)
  expect(dialog.asSent(plan).reason_code).toBe('superseded')
})
