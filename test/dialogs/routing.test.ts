import { describe, expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, ESCALATING, gist, responding, silentWith, typesOf, withActions } from '../support/plans.js'

describe('the mode', () => {
  const accounts = {
    channel_accounts: { strict: { operator_mode: 'manual' }, free: { operator_mode: 'auto' }, bare: {} },
  }
  const HIGH = { context: { priority: 'High' } }

  test.each([
    // The tenant's mode, the override, VIP, the message, and the outcome.
    ['auto', null, false, {}, 'auto'],
    ['semi_auto', null, false, {}, 'semi_auto'],
    ['auto', null, false, { channel_account_id: 'strict' }, 'manual'],
    ['manual', null, false, { channel_account_id: 'free' }, 'auto'],
    ['semi_auto', null, false, { channel_account_id: 'bare' }, 'semi_auto'],
    ['semi_auto', null, false, { channel_account_id: 'constructor' }, 'semi_auto'],
    ['manual', 'auto', false, { channel_account_id: 'strict' }, 'auto'],
    ['auto', null, false, { operator_mode: 'manual' }, 'manual'],
    ['semi_auto', null, false, { operator_mode: 'auto' }, 'semi_auto'],
    ['auto', 'auto', false, { operator_mode: 'manual' }, 'auto'],
    ['auto', null, true, {}, 'semi_auto'],
    ['auto', 'auto', true, {}, 'semi_auto'],
    ['manual', null, true, {}, 'manual'],
    ['auto', null, false, HIGH, 'semi_auto'],
    ['manual', null, false, HIGH, 'manual'],
    ['auto', null, false, { context: { priority: 'normal' } }, 'auto'],
  ])('tenant %s, override %s, VIP %s and %j give %s', (operator_mode, mode, is_vip, message, expected) => {
    const dialog = new MemoryDialog({ operator_mode, ...accounts })
    expect([dialog.send('mode.set', { mode }), dialog.send('vip.set', { is_vip })]).toEqual([null, null])
    expect(dialog.say(message).operator_mode).toBe(expected)
    expect(dialog.view).toMatchObject({ operator_mode: expected, mode_override: mode, is_vip })
    expect(dialog.view.state.open.mode).toBe(expected)
  })

  test.each([{ operator_mode: 'manual' }, HIGH])('%j lasts only until the next message', (message) => {
    const dialog = new MemoryDialog()
    dialog.say({ ...silentWith(), ...message })
    dialog.send('payment.cancelled', { payment_id: 'p' })
    expect(dialog.view.operator_mode).not.toBe('auto')
    expect(dialog.say().operator_mode).toBe('auto')
  })

  test('a dialog keeps its channel account until a message names another', () => {
    const dialog = new MemoryDialog(accounts)
    const modes = ['strict', '', undefined, 'free'].map((id) => dialog.say({ channel_account_id: id }).operator_mode)
    expect(modes).toEqual(['manual', 'manual', 'manual', 'auto'])
  })

  test('an event obeys settings that changed since the last input', () => {
    const dialog = new MemoryDialog()
    dialog.send('payment.requested', { payment_id: 'p' })
    dialog.configure({ operator_mode: 'manual' })
    expect(gist(dialog.send('payment.confirmed', { payment_id: 'p' }))).toBe('silent confirm [notify:action_required]')
  })
})

describe('routing', () => {
  const GIVEN = {
    auto: () => {},
    semi_auto: (dialog) => dialog.send('mode.set', { mode: 'semi_auto' }),
    manual: (dialog) => dialog.send('mode.set', { mode: 'manual' }),
    escalated: (dialog) => dialog.say(ESCALATING),
    claimed: (dialog) => dialog.send('operator.takeover'),
    'auto with a draft': (dialog) => dialog.say({ ...asking('phone'), operator_mode: 'semi_auto' }),
  }
  const MIXED = withActions('send_file', 'call_http')
  const WHEN = {
    reply: MIXED,
    escalate: { ...MIXED, ...ESCALATING },
    nothing: silentWith('call_http'),
    'only an action': silentWith('send_file'),
  }
  const DRAFTED = 'operator_approval'
  const UNCLAIMED = 'escalation.unclaimed'

  test.each([
    ['escalated', 'reply', 'silent inform [notify:new_message call_http] operator_response', UNCLAIMED, ['send_file']],
    [
      'escalated',
      'escalate',
      'silent escalate [notify:new_message call_http] operator_response',
      UNCLAIMED,
      ['send_file'],
    ],
    [
      'claimed',
      'nothing',
      'silent - [notify:new_message call_http] operator_response',
      'escalation.claimed.reply_due',
      [],
    ],
    ...['auto', 'semi_auto', 'manual', 'auto with a draft'].map((given) => [
      given,
      'escalate',
      'silent escalate [notify:escalation call_http] operator_response',
      UNCLAIMED,
      ['send_file'],
    ]),
    ['manual', 'reply', 'silent inform [notify:new_message call_http]', 'idle', ['send_file']],
    ['manual', 'nothing', 'silent - [notify:new_message call_http]', 'idle', []],
    ['auto', 'nothing', 'silent - [call_http]', 'idle', []],
    ['semi_auto', 'nothing', 'silent - [call_http]', 'idle', []],
    ['auto with a draft', 'nothing', 'silent - [call_http] operator_approval', DRAFTED, []],
    ['semi_auto', 'reply', 'reply inform [notify:draft call_http] operator_approval', DRAFTED, []],
    ['semi_auto', 'only an action', 'silent - [notify:draft] operator_approval', DRAFTED, []],
    ['auto with a draft', 'reply', 'reply inform [notify:draft call_http] operator_approval', DRAFTED, []],
    ['auto with a draft', 'only an action', 'reply ask_field [notify:draft] operator_approval', DRAFTED, []],
    ['auto', 'reply', 'reply inform [send_file call_http]', 'idle', []],
    ['auto', 'only an action', 'silent - [send_file]', 'idle', []],
  ])('given %s, when the proposal is %s, then: %s', (given, when, plan, operator, withheld) => {
    const dialog = new MemoryDialog()
    GIVEN[given](dialog)
    expect(gist(dialog.say(WHEN[when]))).toBe(plan)
    expect(dialog.operator).toBe(operator)
    expect(typesOf(dialog.last.withheld_actions)).toEqual(withheld)
    expect(dialog.view.pending !== null).toBe(operator === DRAFTED)
  })

  test.each([
    ['manual', {}, 'Manual mode: operator handles everything'],
    ['manual', ESCALATING, 'Manual mode: operator handles escalation'],
    ['semi_auto', {}, 'Semi-auto: generate draft, wait for approval'],
  ])('in %s, %j has the reason "%s"', (operator_mode, message, reason) => {
    expect(new MemoryDialog({ operator_mode }).say(message).reason).toBe(reason)
  })

  test.each(['send_template', 'send_sms', 'notify_client', 'schedule_reminder', 'close_dialog'])(
    '%s is held',
    (type) => {
      const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
      expect(typesOf(dialog.say(withActions(type, 'sender')).actions_to_execute)).toEqual(['notify:draft', 'sender'])
      expect(typesOf(dialog.view.pending.held_actions)).toEqual([type])
    },
  )

  test('a message in manual mode drops a draft from before', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    dialog.say(withActions('send_file'))
    expect(gist(dialog.say({ operator_mode: 'manual' }))).toBe('silent inform [notify:new_message]')
    expect([dialog.view.pending, typesOf(dialog.last.withheld_actions)]).toEqual([null, ['send_file']])
    expect(dialog.pass(1000)).toEqual([])
  })

  test('waits are reported in order of precedence', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    dialog.send('callback.requested', { callback_id: 'c' })
    dialog.send('payment.requested', { payment_id: 'p' })
    dialog.say()
    dialog.send('operator.takeover')
    dialog.send('operator.release')
    dialog.send('payment.cancelled', { payment_id: 'p' })
    expect(dialog.history.map(({ view }) => view.wait_for_event)).toEqual([
      'external_callback',
      'payment_confirmation',
      'operator_approval',
      'operator_response',
      'payment_confirmation',
      'external_callback',
    ])
  })

  test.each([
    ['x'.repeat(5000), 'x'.repeat(4096)],
    [`${'x'.repeat(4095)}🙂`, 'x'.repeat(4095)],
    [`${'x'.repeat(4094)}🙂!`, `${'x'.repeat(4094)}🙂`],
  ])('the view keeps the start of a long message, in whole characters (%#)', (text, expected) => {
    const dialog = new MemoryDialog()
    dialog.say({ text })
    expect(dialog.view.last_message.text).toBe(expected)
  })
})

describe('closing', () => {
  const GOODBYE = responding('terminal_success', {}, { actions: ['close_dialog'] })

  test('a plan that goes out with close_dialog closes the dialog and ends every wait', () => {
    const dialog = new MemoryDialog()
    dialog.send('payment.requested', { payment_id: 'p' })
    dialog.send('callback.requested', { callback_id: 'c' })
    expect(gist(dialog.say(GOODBYE))).toBe('reply closing [close_dialog]')
    expect([dialog.view.status, dialog.pass(1e6)]).toEqual(['closed', []])
  })

  test('a closing goal alone does not close it', () => {
    const dialog = new MemoryDialog()
    dialog.say(responding('terminal_success'))
    expect(dialog.view.status).toBe('open')
  })

  test('a held close_dialog closes it on approval, and the next message finds the override and VIP flag', () => {
    const dialog = new MemoryDialog({ operator_mode: 'manual' })
    dialog.send('mode.set', { mode: 'auto' })
    dialog.send('vip.set', { is_vip: true })
    dialog.say(GOODBYE)
    expect(dialog.view.status).toBe('open')
    expect(gist(dialog.decide('operator.approve'))).toBe('reply closing [close_dialog]')
    expect(dialog.view.status).toBe('closed')
    expect(gist(dialog.say())).toBe('reply inform [notify:draft] operator_approval')
    expect(dialog.view).toMatchObject({ status: 'open', mode_override: 'auto', is_vip: true })
  })

  test.each([
    ['mode.set', { mode: 'manual' }, 'closed'],
    ['vip.set', { is_vip: true }, 'closed'],
    ['payment.confirmed', { payment_id: 'p' }, 'closed'],
    ['payment.failed', { payment_id: 'p' }, 'closed'],
    ['payment.cancelled', { payment_id: 'p' }, 'closed'],
    ['callback.received', { callback_id: 'c' }, 'closed'],
    ['operator.takeover', {}, 'open'],
    ['operator.reply', { text: 'One more thing' }, 'open'],
    ['escalation.requested', { reason: 'A complaint' }, 'open'],
    ['payment.requested', { payment_id: 'p' }, 'open'],
    ['callback.requested', { callback_id: 'c' }, 'open'],
    ['delivery.failed', {}, 'open'],
    ['operator.release', {}, 'not_allowed'],
    ['operator.close', {}, 'not_allowed'],
    ['agent.done', {}, 'not_allowed'],
    ['operator.approve', {}, 'stale_plan'],
    ['draft.ready', { text: 'Bye' }, 'stale_plan'],
  ])('given a closed dialog, %s %j: %s', (type, fields, expected) => {
    const dialog = new MemoryDialog()
    const { plan_id } = dialog.say(GOODBYE)
    expect(dialog.attempt(type, { plan_id, ...fields }).code ?? dialog.view.status).toBe(expected)
  })

  test('the failure of a reply that an operator closed over does not reopen it', () => {
    const dialog = new MemoryDialog()
    for (const { plan_id } of [dialog.say(), dialog.send('operator.close')])
      expect(dialog.attempt('delivery.failed', { plan_id }).code).toBe('not_allowed')
  })

  test.each([
    ['a closing reply, stopped by a stricter mode', (dialog) => dialog.say(GOODBYE)],
    ['a closing invoice with no reply', (dialog) => dialog.say(silentWith('send_invoice', 'close_dialog'))],
    [
      'the notice of a payment that came after the close',
      (dialog) => {
        dialog.say()
        dialog.send('operator.close')
        return dialog.send('payment.confirmed', { payment_id: 'p' })
      },
    ],
  ])('the failure of %s reopens and escalates', (_name, planned) => {
    const dialog = new MemoryDialog()
    const { plan_id } = planned(dialog)
    dialog.configure({ operator_mode: 'semi_auto' })
    expect(dialog.view.status).toBe('closed')
    dialog.send('delivery.failed', { plan_id })
    expect(dialog.operator).toBe('escalation.unclaimed')
  })
})
