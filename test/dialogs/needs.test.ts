import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { ESCALATING, gist, silentWith, typesOf, withActions } from '../support/plans.js'

const needs = (dialog) =>
  dialog.view.needs.map(({ kind, since, reason_code }) => `${kind} ${reason_code} ${secondsAt(since)}`)
const MANUAL = { operator_mode: 'manual' }
const SEMI = { operator_mode: 'semi_auto' }

function after(settings, play) {
  const dialog = new MemoryDialog(settings)
  play(dialog)
  return dialog
}

describe('an answer is needed', () => {
  const STARTS = [
    ['an escalating message', {}, (dialog) => dialog.say(ESCALATING), 'needs_operator'],
    [
      'a request for a person',
      {},
      (dialog) => dialog.send('escalation.requested', { reason: 'Why' }),
      'escalation_requested',
    ],
    ['a takeover', {}, (dialog) => dialog.send('operator.takeover'), 'taken_over'],
    ['a message in manual mode', MANUAL, (dialog) => dialog.say(), 'manual'],
    ['a draft that escalates', SEMI, (dialog) => dialog.say() && dialog.pass(300), 'draft_overdue'],
    [
      'a draft that is dropped',
      { ...SEMI, approval: { on_timeout: 'drop' } },
      (dialog) => dialog.say() && dialog.pass(300),
      'draft_overdue_dropped',
    ],
    [
      'a draft that manual mode drops',
      SEMI,
      (dialog) => dialog.say() && dialog.send('mode.set', { mode: 'manual' }),
      'manual',
    ],
    [
      'a message to the operator who replied',
      {},
      (dialog) => dialog.send('operator.reply', { text: 'A' }) && dialog.say(),
      'client_wrote',
    ],
    [
      'an operator’s reply that failed',
      {},
      (dialog) => dialog.send('delivery.failed', { plan_id: dialog.send('operator.reply', { text: 'A' }).plan_id }),
      'not_delivered',
    ],
  ]

  describe.each(STARTS)('after %s', (_name, settings, start, code) => {
    test('since the client began to wait, and more messages keep its place', () => {
      const dialog = after(settings, start)
      expect(needs(dialog)).toEqual([`answer ${code} 0`])
      dialog.pass(10)
      dialog.say(silentWith())
      expect(needs(dialog)).toEqual([`answer ${code} 0`])
    })

    test.each([
      ['operator.reply', { text: 'A' }],
      ['operator.reply', { already_sent: true }],
      ['operator.dismiss'],
      ['operator.close'],
    ])('until %s %j', (type, fields) => {
      const dialog = after(settings, start)
      dialog.send('operator.note', { text: 'A regular' })
      expect(needs(dialog)).toHaveLength(1)
      dialog.send(type, fields)
      expect([needs(dialog), dialog.view.unanswered_since]).toEqual([[], null])
    })
  })

  test('a release does not end it, but the bot’s next reply does', () => {
    const dialog = after({}, (d) => d.say(ESCALATING) && d.send('operator.release'))
    expect(needs(dialog)).toEqual(['answer needs_operator 0'])
    dialog.say()
    expect(needs(dialog)).toEqual([])
  })

  test('nor does a draft, until it is approved', () => {
    const dialog = after(SEMI, (d) => d.say(ESCALATING) && d.send('operator.release') && d.pass(5) && d.say())
    expect(needs(dialog)).toEqual(['answer needs_operator 0', 'approval draft_waits 5'])
    dialog.decide('operator.approve')
    expect(needs(dialog)).toEqual([])
  })

  test.each([
    ['payment_mismatch', 'payment.confirmed', { payment_id: 'p', amount: 1 }],
    ['escalation_requested', 'escalation.requested', { reason: 'Why' }],
  ])('after %s in a dialog that an operator has answered, whatever mode they then set', (code, type, fields) => {
    const dialog = after({}, (d) => d.send('payment.requested', PAYMENT) ?? d.send('operator.reply', { text: 'A' }))
    dialog.send(type, fields)
    dialog.send('mode.set', { mode: 'manual' })
    expect(needs(dialog)).toEqual([`answer ${code} 0`])
  })

  test('but not when a colleague takes over a dialog that is answered', () => {
    const dialog = after({}, (d) => d.send('operator.reply', { text: 'A' }))
    dialog.send('operator.takeover', { operator_id: 'operator-2', force: true })
    expect(needs(dialog)).toEqual([])
  })

  test('a long reason is cut in the state', () => {
    const [{ reason, reason_params }] = after({}, (d) => d.send('escalation.requested', { reason: 'x'.repeat(50_000) }))
      .view.needs
    expect([reason.length, reason_params.cause.length]).toEqual([600, 300])
  })
})

test('a dismissed escalation sends no more reminders', () => {
  const dialog = after({}, (d) => d.say(ESCALATING) && d.send('operator.dismiss'))
  expect(dialog.pass(86_400).map(({ type }) => type)).toEqual(['timer.idle_release'])
})

test.each([
  [{}, 'reply inform [update_context]', []],
  [SEMI, 'reply inform [notify:draft update_context] operator_approval', ['answer', 'approval']],
  [MANUAL, 'silent inform [notify:action_required update_context]', ['answer']],
])('with %j, a release that asks for the answer routes it', (settings, expected, kinds) => {
  const dialog = after(settings, (d) => d.say(ESCALATING) && d.pass(1))
  expect(gist(dialog.send('operator.release', { answer: true }))).toBe(expected)
  expect(dialog.view.needs.map(({ kind }) => kind)).toEqual(kinds)
})

test('with nothing owed, such a release says nothing to the client', () => {
  const dialog = after({}, (d) => d.say(ESCALATING) && d.send('operator.reply', { text: 'A' }))
  expect(gist(dialog.send('operator.release', { answer: true }))).toBe('silent - [update_context]')
})

const PAYMENT = { payment_id: 'p', amount: 60, currency: 'EUR' }

describe.each([
  ['payment_overdue', (d) => d.send('payment.requested', PAYMENT) ?? d.pass(3600)],
  ['callback_overdue', (d) => d.send('callback.requested', { callback_id: 'c' }) ?? d.pass(3600)],
  ['payment_unawaited', (d) => d.send('payment.confirmed', PAYMENT)],
  ['callback_unawaited', (d) => d.send('callback.received', { callback_id: 'c' })],
  [
    'payment_conflict',
    (d) => d.send('payment.confirmed', PAYMENT) && d.send('payment.confirmed', { ...PAYMENT, amount: 1 }),
  ],
])('a notice of %s', (code, start) => {
  test('outlasts the bot’s replies, and its closing of the dialog', () => {
    const dialog = after({}, start)
    dialog.say(withActions('close_dialog'))
    expect(dialog.view).toMatchObject({ status: 'closed', needs: [{ kind: 'notice', reason_code: code }] })
    dialog.send('operator.dismiss')
    expect(dialog.view).toMatchObject({ status: 'closed', needs: [] })
  })

  test.each([['operator.reply', { text: 'A' }], ['operator.close']])('ends with %s', (type, fields) => {
    const dialog = after({}, start)
    dialog.send(type, fields)
    expect(needs(dialog)).toEqual([])
  })
})

test('cash ends the wait, and the provider’s word after it is a second payment', () => {
  const dialog = after({}, (d) => d.send('payment.requested', PAYMENT))
  const plan = dialog.send('operator.mark_paid', { operator_id: 'operator-1', note: 'Cash' })
  expect([gist(plan), dialog.last.actor]).toEqual(['reply confirm []', 'operator-1'])
  expect(plan.response_goal.prompt_override).toContain('60 EUR')
  expect(dialog.attempt('operator.mark_paid').code).toBe('not_allowed')
  expect(dialog.attempt('payment.requested', PAYMENT).status).toBe('duplicate')
  expect(typesOf(dialog.send('payment.confirmed', PAYMENT).actions_to_execute)).toEqual(['notify:action_required'])
  expect(needs(dialog)).toEqual(['notice paid_twice 0'])
  expect(dialog.attempt('payment.confirmed', PAYMENT).status).toBe('duplicate')
})

test('cancelling one wait leaves the other', () => {
  const dialog = after(
    {},
    (d) => d.send('payment.requested', PAYMENT) ?? d.send('callback.requested', { callback_id: 'c' }),
  )
  expect(dialog.send('operator.cancel_wait', { wait: 'Payment-Confirmation' })).toBeNull()
  expect(dialog.attempt('operator.cancel_wait', { wait: 'payment_confirmation' }).code).toBe('not_allowed')
  expect(dialog.pass(3600).map(({ type }) => type)).toEqual(['timer.callback'])
})

test('in a colleague’s dialog, only a note needs no force', () => {
  const dialog = after({}, (d) => d.send('payment.requested', PAYMENT) ?? d.send('operator.takeover'))
  const codeOf = (type) =>
    dialog.attempt(type, { operator_id: 'operator-2', text: 'A', wait: 'payment_confirmation' }).code
  expect(['note', 'dismiss', 'mark_paid', 'cancel_wait'].map((what) => codeOf(`operator.${what}`))).toEqual([
    undefined,
    'assigned',
    'assigned',
    'assigned',
  ])
  expect(dialog.last.measures.waitedMs).toBeNull()
})

describe.each([
  ['operator.approve', (d) => d.say(SEMI)],
  ['operator.reply', (d) => d.say(MANUAL)],
  ['operator.reply', (d) => d.say(ESCALATING)],
  ['operator.reply', (d) => d.say(withActions('close_dialog'))],
  ['operator.release', (d) => d.say(ESCALATING)],
  ['operator.close', (d) => d.say()],
  ['operator.dismiss', (d) => d.say(MANUAL)],
  ['operator.dismiss', (d) => d.say(ESCALATING)],
])('%s with seen_seq', (type, say) => {
  test('is refused until the client’s last message is seen, even with force', () => {
    const dialog = after({}, (d) => say(d) && say(d))
    const fields = { plan_id: dialog.last.plan.plan_id, text: 'A', force: true }
    expect(dialog.attempt(type, { ...fields, seen_seq: 1 }).code).toBe('unseen')
    expect(dialog.attempt(type, { ...fields, seen_seq: '2' }).status).toBe('applied')
  })
})

test('a colleague’s reply must be seen, even behind one’s own, but one’s own and a note need not', () => {
  const dialog = after(MANUAL, (d) => d.say())
  const reply = (operator_id, seen_seq) => dialog.attempt('operator.reply', { text: 'A', operator_id, seen_seq }).code
  expect([reply('a', 1), reply('a', 1), reply('b', 1), reply('b', 3), reply('a'), reply('a', 3)]).toEqual([
    undefined,
    undefined,
    'unseen',
    undefined,
    undefined,
    'unseen',
  ])
  dialog.send('operator.note', { text: 'A', operator_id: 'b' })
  expect(reply('a', 4)).toBeUndefined()
})
