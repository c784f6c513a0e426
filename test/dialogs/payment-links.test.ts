import { describe, expect, test } from 'vitest'
import { readEvent } from '../../src/contract/events.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING, gist } from '../support/plans.js'

const FEE = { amount: '45', currency: 'EUR', description: 'Screen' }
const URL = 'https://pay.example/p'

const shop = (settings = {}) => new MemoryDialog(settings, null, { takesPayments: true })
const link = (dialog, payment_id = 'p') => dialog.attempt('payment.requested', { payment_id, ...FEE }, { link: URL })
const expire = (dialog, payment_id = 'p') => dialog.attempt('payment.cancelled', { payment_id }, { notifies: true })

const SITUATIONS = [
  ['in auto', (dialog) => dialog.say()],
  ['beside a draft', (dialog) => dialog.say({ operator_mode: 'semi_auto' })],
  ['in manual', (dialog) => dialog.say({ operator_mode: 'manual' })],
  ['in an escalation', (dialog) => dialog.say(ESCALATING)],
  ['in a takeover', (dialog) => dialog.send('operator.takeover')],
]

function expectToDisturbNothing(dialog, act) {
  const situation = ({ pending, needs, assignee, state }) => [pending, needs, assignee, state.open.operator]
  const before = situation(dialog.view)
  const { plan } = act()
  expect([situation(dialog.view), dialog.maySend(plan), dialog.last.author]).toEqual([before, true, 'person'])
  return plan
}

describe('operator.request_payment', () => {
  const request = (dialog, fields) => dialog.attempt('operator.request_payment', { ...FEE, ...fields })

  test.each(SITUATIONS)('is a plan with that one action %s', (_, begin) => {
    const dialog = shop()
    begin(dialog)
    const plan = expectToDisturbNothing(dialog, () =>
      request(dialog, { amount: '', amount_minor: 4500, currency: 'eur' }),
    )
    expect([plan.should_respond, plan.actions_to_execute]).toEqual([
      false,
      [{ action_type: 'request_payment', action_config: FEE, priority: 5, client_facing: true }],
    ])
  })

  test('is refused with no provider, where it is forbidden, and in a colleague’s dialog', () => {
    const forbidding = shop({ governance: { enabled: true, invariants: { forbidden_actions: ['request_payment'] } } })
    expect(request(new MemoryDialog())).toMatchObject({
      code: 'not_allowed',
      detail: expect.stringContaining('No payment provider'),
    })
    expect(request(forbidding).detail).toContain('forbidden_actions')
    const taken = shop()
    taken.send('operator.takeover', { operator_id: 'operator-2' })
    expect([request(taken).code, request(taken, { force: true }).status]).toEqual(['assigned', 'applied'])
  })

  test.each([
    [{ amount: undefined }, 'amount'],
    [{ amount: 0 }, 'amount'],
    [{ amount: -5 }, 'amount'],
    [{ amount: '1.2345' }, 'amount'],
    [{ amount_minor: 1 }, 'amount_minor'],
    [{ currency: 'euro' }, 'currency'],
    [{ currency: undefined }, 'currency'],
    [{ description: ' ' }, 'description'],
  ])('%j is a 422 on %s, in a reply too', (fields, path) => {
    const payment = { ...FEE, ...fields }
    const pathsOf = (event) => {
      try {
        return readEvent(event)
      } catch (problem) {
        return problem.extensions.errors.map((error) => error.path)
      }
    }
    expect(pathsOf({ type: 'operator.request_payment', ...payment })).toEqual([path])
    expect(pathsOf({ type: 'reply.ready', plan_id: 'a', payment })).toEqual([`payment.${path}`])
  })

  test.each([
    ['payment.confirmed', false],
    ['payment.cancelled', true],
  ])('for what is awaited already, may after %s still go out: %s. A later one always may', (type, maySend) => {
    const dialog = shop()
    link(dialog)
    const queued = request(dialog).plan
    dialog.send(type, { payment_id: 'p' })
    expect([dialog.maySend(queued), dialog.maySend(request(dialog).plan)]).toEqual([maySend, true])
  })
})

describe('the link', () => {
  test.each(SITUATIONS)('goes out %s', (_, begin) => {
    const dialog = shop()
    begin(dialog)
    const plan = expectToDisturbNothing(dialog, () => link(dialog))
    expect(plan).toMatchObject({ should_respond: true, approved_text: URL, reason_code: 'payment_link' })
    expect(dialog.view.payment).toEqual({ payment_id: 'p', amount: '45', currency: 'EUR' })
    expect(dialog.attempt('reply.ready', { plan_id: plan.plan_id }).clearance.text).toBe(URL)
  })

  test('does not make up for a reply that failed', () => {
    const dialog = shop()
    dialog.send('delivery.failed', { plan_id: dialog.say().plan_id })
    dialog.send('reply.sent', { plan_id: link(dialog).plan.plan_id })
    expect(dialog.view.needs).toMatchObject([{ kind: 'answer' }])
  })

  test('reopens a closed dialog', () => {
    const dialog = shop()
    dialog.send('operator.close')
    dialog.send('operator.request_payment', FEE)
    expect([dialog.maySend(link(dialog).plan), dialog.view.status]).toEqual([true, 'open'])
  })

  test.each([
    ['a confirmation', (dialog) => dialog.send('payment.confirmed', { payment_id: 'p' })],
    ['a cancellation', expire],
    ['the timeout', (dialog) => dialog.pass(3600)],
    ['closing', (dialog) => dialog.send('operator.close')],
    ['another link', (dialog) => link(dialog, 'q')],
    ['another payment', (dialog) => dialog.send('payment.requested', { payment_id: 'q' })],
  ])('is superseded by %s, for good', (_, end) => {
    const dialog = shop()
    const { plan } = link(dialog)
    end(dialog)
    expect(dialog.asSent(plan)).toMatchObject({
      reason_code: 'superseded',
      approved_text: null,
      actions_to_execute: [],
    })
    dialog.attempt('payment.requested', { payment_id: 'p' })
    expect(dialog.maySend(plan)).toBe(false)
  })

  test('is planned once, and outlasts a repeat of its request', () => {
    const dialog = shop()
    const { plan } = link(dialog)
    dialog.send('payment.requested', { payment_id: 'p' })
    expect([link(dialog).status, dialog.maySend(plan)]).toEqual(['duplicate', true])
  })

  test('is not sent for a payment that has been made', () => {
    const dialog = shop()
    dialog.send('payment.confirmed', { payment_id: 'p' })
    expect(link(dialog).plan).toMatchObject({ reason_code: 'payment_confirmed', approved_text: null })
  })
})

test('no caller can set link or notifies', () => {
  const dialog = shop()
  expect(dialog.send('payment.requested', { payment_id: 'p', link: URL })).toBeNull()
  expect(dialog.send('payment.cancelled', { payment_id: 'p', notifies: true })).toBeNull()
})

describe("a provider's cancellation", () => {
  const NOTICE = { kind: 'notice', reason_code: 'payment_cancelled', reason_params: { id: 'p' } }

  test('notifies only if it ends the wait', () => {
    const dialog = shop()
    link(dialog)
    expect([expire(dialog, 'q').plan, dialog.view.needs]).toEqual([null, []])
    expect(gist(expire(dialog).plan)).toBe('silent - [notify:action_required]')
    expect(dialog.view).toMatchObject({ payment: null, needs: [NOTICE] })
    expect(expire(dialog).plan).toBeNull()
  })

  test('leaves its notice when a new draft takes the place of "try again"', () => {
    const dialog = shop({ operator_mode: 'semi_auto' })
    link(dialog)
    dialog.say()
    dialog.send('payment.failed', { payment_id: 'p' })
    expect(gist(expire(dialog).plan)).toBe('reply inform [notify:action_required notify:draft] operator_approval')
    expect(dialog.view.needs).toMatchObject([{ kind: 'approval' }, NOTICE])
  })
})
