import { describe, expect, test } from 'vitest'
import { itemsOf } from '../../src/dialogs/transcript.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { asking, ESCALATING, gist, silentWith, withActions } from '../support/plans.js'

const wired = (wiring, settings = {}) => new MemoryDialog(settings, null, wiring)
const ready = (dialog, { plan_id }) => dialog.attempt('reply.ready', { plan_id, text: 'Words' })

describe('on a built-in channel', () => {
  test.each([
    [true, false, [1]],
    [false, true, []],
  ])('(%s) a burst takes back the very first reply', (isOnChannel, maySend, answered) => {
    const dialog = wired({ isOnChannel }, { burst: { window_seconds: 2 } })
    dialog.say()
    const [{ plan: first }] = dialog.pass(2)
    dialog.say()
    const [{ plan: second }] = dialog.pass(2)
    expect([dialog.maySend(first), second.also_answers.map(({ seq }) => seq)]).toEqual([maySend, answered])
  })

  test('an edit takes back the first reply, unless it has been cleared', () => {
    const dialog = wired({ isOnChannel: true })
    const first = dialog.say()
    const second = dialog.edit(1, { text: 'Changed' })
    ready(dialog, second)
    dialog.edit(1, { text: 'Again' })
    expect([dialog.asSent(first).reason_code, dialog.maySend(second)]).toEqual(['superseded', true])
  })
})

describe('with no writer', () => {
  const unwritten = (settings) => wired({ hasWriter: false }, settings)
  const WAIVED = { operator_mode: 'semi_auto', approval: { waived_for: { goals: ['inform'], spot_check_share: 0 } } }

  test.each([{}, WAIVED])('a reply is a draft, whose approval needs text: %j', (settings) => {
    const dialog = unwritten(settings)
    const { plan_id, ...plan } = dialog.say(withActions('send_file'))
    expect([gist(plan), plan.reason_code]).toEqual(['reply inform [notify:draft] operator_approval', 'no_writer'])
    expect(dialog.view.pending).toMatchObject({ draft: null, reason_code: 'no_writer' })
    for (const text of [undefined, ' '])
      expect(dialog.attempt('operator.approve', { plan_id, text })).toMatchObject({ code: 'invalid_input' })
    const approved = dialog.decide('operator.approve', { text: 'Until six.' })
    expect([gist(approved), approved.approved_text]).toEqual(['reply inform [send_file]', 'Until six.'])
  })

  test('no reply passes a draft that a rule required', () => {
    const dialog = unwritten({ approval: { required_for: { goals: ['ask_field'] } } })
    dialog.say(asking('phone'))
    expect(dialog.say()).toMatchObject({ reason_code: 'no_writer', also_answers: [{ seq: 1 }] })
  })

  test.each([false, true])('no timeout approves it, if the writer went later (%s) too', (hasWriter) => {
    const dialog = wired({ hasWriter }, { operator_mode: 'semi_auto', approval: { on_timeout: 'approve' } })
    dialog.say()
    dialog.rewire({ hasWriter: false })
    expect(gist(dialog.pass(300)[0].plan)).toBe('silent escalate [notify:escalation] operator_response')
  })

  test('a draft that has its words can be approved as it is', () => {
    const dialog = unwritten()
    dialog.say()
    dialog.decide('draft.ready', { text: 'Words' })
    expect(dialog.decide('operator.approve').approved_text).toBe('Words')
  })

  test('what needs no writing goes as usual', () => {
    const dialog = unwritten({ notices: { handover: 'One moment' } })
    expect(gist(dialog.say(silentWith('send_template')))).toBe('silent - [send_template]')
    dialog.say(ESCALATING)
    expect([dialog.last.plan.reason_code, dialog.maySend(dialog.last.plan)]).toEqual(['handover_notice', true])
    expect(dialog.maySend(dialog.send('operator.reply', { text: 'Hello' }))).toBe(true)
  })

  const NUDGING = { follow_ups: { after_seconds: [10] }, payment: { remind_after_seconds: 20 } }

  test('no follow-up or payment reminder is scheduled', () => {
    const dialog = unwritten(NUDGING)
    dialog.say(asking('phone'))
    dialog.decide('operator.approve', { text: 'Your number?' })
    dialog.send('payment.requested', { payment_id: 'p' })
    expect([dialog.view.scheduled, dialog.pass(60)]).toEqual([[], []])
  })

  test('those that were scheduled before the writer went are skipped', () => {
    const dialog = new MemoryDialog(NUDGING)
    dialog.say(asking('phone'))
    dialog.send('payment.requested', { payment_id: 'p' })
    dialog.rewire({ hasWriter: false })
    const fired = dialog.pass(60).map(({ plan, rules }) => [plan, rules.at(-1)])
    expect(fired).toEqual([
      [null, 'follow_up.skipped'],
      [null, 'payment.reminder_skipped'],
    ])
    expect(dialog.view.needs).toEqual([])
  })
})

describe('reply.unconfirmed', () => {
  /** While its plan is still in the outbox, after a failed attempt. */
  function shown(dialog, plan) {
    const entry = { ...dialog.stored(plan.plan_id), attempts: 1 }
    const receipt = dialog.receipts.get(`reply:${plan.plan_id}`)
    const { status, text } = itemsOf(entry, { plan, receipt, failure: null, maySend: true }).at(-1)
    return [status, text]
  }

  test.each([
    ['open', {}],
    ['closed', withActions('close_dialog')],
  ])('tells operators once, stops another send, and gives way to reply.sent (%s)', (status, fields) => {
    const dialog = new MemoryDialog()
    const plan = dialog.say(fields)
    const { plan_id } = plan
    ready(dialog, plan)
    expect(gist(dialog.send('reply.unconfirmed', { plan_id }))).toBe('silent - [notify:action_required]')
    expect(dialog.view).toMatchObject({ status, needs: [{ kind: 'notice', reason_code: 'reply_unconfirmed' }] })
    expect(shown(dialog, plan)).toEqual(['unconfirmed', 'Words'])
    expect(dialog.attempt('reply.unconfirmed', { plan_id }).status).toBe('duplicate')
    expect(ready(dialog, plan).clearance).toBeUndefined()
    dialog.send('reply.sent', { plan_id })
    expect(shown(dialog, plan)).toEqual(['sent', 'Words'])
  })

  test('counts after the first part of a split reply was sent', () => {
    const dialog = new MemoryDialog()
    const plan = dialog.say()
    dialog.send('reply.sent', { plan_id: plan.plan_id, text: 'Part one', external_id: '1' })
    expect(dialog.send('reply.unconfirmed', { plan_id: plan.plan_id }).reason_code).toBe('reply_unconfirmed')
    expect(shown(dialog, plan)).toEqual(['unconfirmed', 'Part one'])
  })

  test('is refused for a draft and for an unknown plan', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    const codes = [dialog.say().plan_id, 'none'].map((plan_id) => dialog.attempt('reply.unconfirmed', { plan_id }).code)
    expect(codes).toEqual(['not_allowed', 'stale_plan'])
  })
})
