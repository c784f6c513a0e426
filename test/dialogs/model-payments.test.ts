import { describe, expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { gist, typesOf, withActions } from '../support/plans.js'

const FEE = { amount: '45', currency: 'EUR', description: 'Screen' }
const CHEAP = { ...FEE, amount: '1' }
const SEMI_AUTO = { operator_mode: 'semi_auto' }
const MODES = [[{}], [SEMI_AUTO]]

const shop = (settings = {}) => new MemoryDialog(settings, null, { isOnChannel: true, takesPayments: true })
const charge = (dialog, { plan_id }, payment = FEE) =>
  dialog.attempt('reply.ready', { plan_id, text: 'Here is the link.', payment })
const requestsIn = (actions) =>
  actions.filter(({ action_type: type }) => type === 'request_payment').map((action) => action.action_config)
const held = (dialog) => requestsIn(dialog.view.pending.held_actions)
const asking = (fee) => withActions({ type: 'request_payment', ...fee })

function drafted(settings) {
  const dialog = shop(settings)
  charge(dialog, dialog.say())
  return dialog
}

describe.each(MODES)('a reply with a payment, under %j', (settings) => {
  test('is a draft that holds it, until a person approves', () => {
    const dialog = shop(settings)
    const written = { amount: '45.00', currency: ' eur', description: ' Screen ' }
    expect(charge(dialog, dialog.say(), JSON.stringify(written)).clearance).toBeUndefined()
    expect(dialog.view.pending).toMatchObject({
      draft: 'Here is the link.',
      reason_code: 'payment_needs_approval',
      reason_params: { amount: '45 EUR' },
    })
    expect(dialog.history.flatMap(({ plan }) => requestsIn(plan?.actions_to_execute ?? []))).toEqual([])
    const approved = dialog.decide('operator.approve')
    expect(approved.actions_to_execute).toEqual([
      { action_type: 'request_payment', action_config: FEE, priority: 5, client_facing: true },
    ])
    expect(charge(dialog, approved, CHEAP).clearance.actions).toEqual(approved.actions_to_execute)
    expect(dialog.view.pending).toBeNull()
  })

  test('is not changed by a repeat', () => {
    const dialog = drafted(settings)
    const before = dialog.view
    for (const plan of [dialog.history[0].plan, before.pending])
      expect(charge(dialog, plan, CHEAP)).toEqual({ status: 'duplicate', plan: null, clearance: undefined })
    expect(dialog.view).toEqual(before)
  })

  test('is approved by no timeout', () => {
    const dialog = drafted({ ...settings, approval: { on_timeout: 'approve' } })
    expect(gist(dialog.pass(300)[0].plan)).toBe('silent escalate [notify:escalation] operator_response')
  })

  test('is held even where the settings call the action internal', () => {
    const dialog = drafted({ ...settings, action_kinds: { request_payment: 'internal' } })
    expect([held(dialog), requestsIn(dialog.last.plan?.actions_to_execute ?? [])]).toEqual([[FEE], []])
  })

  test('waits without it where it is forbidden', () => {
    const governance = { enabled: true, invariants: { forbidden_actions: ['request_payment'] } }
    const dialog = drafted({ ...settings, governance })
    expect([held(dialog), dialog.view.pending.reason_code]).toEqual([[], 'payment_forbidden'])
  })

  test('loses it in a redraft, whose words may bring another', () => {
    const dialog = drafted(settings)
    const again = dialog.decide('operator.reject', { then: 'redraft' })
    expect([held(dialog), requestsIn(dialog.last.withheld_actions)]).toEqual([[], [FEE]])
    charge(dialog, again, CHEAP)
    expect(held(dialog)).toEqual([CHEAP])
  })

  test("takes the place of a stage's, under a new plan id", () => {
    const dialog = shop(settings)
    const first = dialog.say(asking(FEE))
    charge(dialog, first, CHEAP)
    expect(held(dialog)).toEqual([CHEAP])
    expect(dialog.attempt('operator.approve', { plan_id: first.plan_id }).code).toBe('stale_plan')
    expect(dialog.maySend(first)).toBe(false)
  })

  test('needs its words', () => {
    const dialog = shop(settings)
    const { plan_id } = dialog.say()
    expect(dialog.attempt('reply.ready', { plan_id, payment: FEE }).code).toBe('invalid_input')
  })
})

test('a payment that came after the operator last looked is not approved', () => {
  const dialog = drafted(SEMI_AUTO)
  const approve = (seen_seq) => dialog.attempt('operator.approve', { ...dialog.view.pending, text: 'Hi', seen_seq })
  expect([approve(1).code, approve(2).status]).toEqual(['unseen', 'applied'])
})

test('words that were read, or cleared, gain no payment', () => {
  const [draft, cleared] = [shop(SEMI_AUTO), shop()]
  const plans = [draft.say(), cleared.say()]
  draft.decide('draft.ready', { text: 'Here is the link.' })
  charge(draft, plans[0])
  cleared.send('reply.ready', { plan_id: plans[1].plan_id, text: 'Words' })
  expect([held(draft), charge(cleared, plans[1]).clearance]).toMatchObject([[], { text: 'Words', actions: [] }])
})

test.each([
  ['a message', SEMI_AUTO, (dialog) => dialog.say()],
  ['a burst', { ...SEMI_AUTO, burst: { window_seconds: 1 } }, (dialog) => dialog.say()],
  ['an edit', {}, (dialog) => dialog.edit(1, { text: 'Changed' })],
])('the draft that %s brings does not inherit it', (_, settings, next) => {
  const dialog = shop(settings)
  dialog.say(withActions('send_file'))
  dialog.pass(1)
  charge(dialog, dialog.last.plan)
  next(dialog)
  expect(requestsIn(dialog.last.withheld_actions)).toEqual([FEE])
  dialog.pass(1)
  expect(typesOf(dialog.view.pending.held_actions)).toEqual(['send_file'])
  expect(dialog.view.pending.reason_code).not.toBe('payment_needs_approval')
})

test('in auto, other replies pass it, and one with a payment replaces it', () => {
  const dialog = drafted()
  const later = dialog.say()
  expect([dialog.maySend(later), held(dialog)]).toEqual([true, [FEE]])
  charge(dialog, later, CHEAP)
  expect([held(dialog), dialog.view.pending.also_answers]).toMatchObject([[CHEAP], [{ seq: 1, text: 'Hello' }]])
})

test('an approval that left the words to the bot covers that payment, and no other', () => {
  const dialog = shop(SEMI_AUTO)
  dialog.say(asking(FEE))
  const approved = dialog.decide('operator.approve')
  const other = dialog.fork()
  expect(requestsIn(charge(dialog, approved).clearance.actions)).toEqual([FEE])
  expect([charge(other, approved, CHEAP).clearance, held(other)]).toEqual([undefined, [CHEAP]])
})

describe('while as much is awaited', () => {
  function awaiting(settings) {
    const dialog = shop(settings)
    dialog.send('payment.requested', { payment_id: 'p', ...FEE })
    return dialog
  }

  test.each([
    ['payment.confirmed', FEE, []],
    ['operator.mark_paid', FEE, []],
    ['payment.confirmed', CHEAP, [CHEAP]],
    ['payment.cancelled', FEE, [FEE]],
  ])('%s leaves of a held %j: %j', (type, fee, left) => {
    const dialog = awaiting()
    charge(dialog, dialog.say(), fee)
    dialog.send(type, { payment_id: 'p' })
    expect(held(dialog)).toEqual(left)
  })

  test('a reminder that asks again goes with its wait', () => {
    const dialog = awaiting({ payment: { remind_after_seconds: 10 } })
    charge(dialog, dialog.pass(10)[0].plan)
    expect(held(dialog)).toEqual([FEE])
    expect([dialog.send('payment.cancelled', { payment_id: 'p' }), dialog.view.pending]).toEqual([null, null])
  })

  test('a request after the payment is a new one', () => {
    const dialog = awaiting()
    dialog.send('payment.confirmed', { payment_id: 'p' })
    charge(dialog, dialog.say())
    expect(requestsIn(dialog.asSent(dialog.decide('operator.approve')).actions_to_execute)).toEqual([FEE])
  })
})

describe("a pipeline's request_payment", () => {
  test('waits with the reply, once, however it is spelled', () => {
    const dialog = new MemoryDialog(SEMI_AUTO)
    const plan = dialog.say(withActions({ type: 'Request-Payment', ...FEE }, { type: 'request_payment', ...CHEAP }))
    expect([typesOf(plan.actions_to_execute), held(dialog)]).toEqual([['notify:draft'], [FEE]])
  })

  test.each([
    [{}, FEE],
    [asking(CHEAP), CHEAP],
  ])('outlasts a burst, in which the latest holds', (second, fee) => {
    const dialog = new MemoryDialog({ burst: { window_seconds: 1 } })
    dialog.say(asking(FEE))
    dialog.say(second)
    expect(requestsIn(dialog.pass(1)[0].plan.actions_to_execute)).toEqual([fee])
  })
})
