// Dialogs here start on a Sunday at 10:00 UTC.
import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { asking, gist, responding, typesOf } from '../support/plans.js'

const HOUR = 3600
const following = (settings) => new MemoryDialog({ follow_ups: { after_seconds: [60, 180] }, ...settings })
const PAID = { payment_id: 'p' }

/** With no outage: each timer is noticed on time. */
function live(dialog, seconds) {
  const [from, endMs] = [dialog.history.length, dialog.nowMs + seconds * 1000]
  while (dialog.nowMs < endMs)
    dialog.pass((Math.min(endMs, ...Object.values(dialog.state.timers)) - dialog.nowMs) / 1000)
  return dialog.history.slice(from).map((entry) => `${secondsAt(entry)} ${gist(entry.plan)}`)
}

describe('follow-ups', () => {
  test('ask again, each counted from the reply, and count toward no limit', () => {
    const dialog = following({
      prompts: { follow_up: 'Nudge' },
      governance: { enabled: true, invariants: { max_field_attempts: 2 } },
    })
    dialog.say(asking('phone'))
    expect(dialog.view.scheduled).toEqual([{ kind: 'follow_up', at: '2026-01-04T10:01:00.000Z' }])
    expect(live(dialog, HOUR)).toEqual(['60 reply ask_field []', '180 reply ask_field []'])
    expect(dialog.last.plan.response_goal).toMatchObject({ field_to_ask: 'phone', prompt_override: 'Nudge' })
    expect(dialog.history.map(({ plan }) => dialog.maySend(plan))).toEqual([true, false, true])
    expect(gist(dialog.say(asking('phone')))).toBe('reply ask_field []')
  })

  test("follow only a question or a call to action, by the stage's own times if it has any", () => {
    const dialog = following({ stages: { Quote: { follow_ups: { after_seconds: 5 } } } })
    dialog.say()
    expect(live(dialog, 200)).toEqual([])
    dialog.say(responding('waiting', {}, { current_stage: 'quote' }))
    expect(live(dialog, 200)).toEqual(['205 reply waiting []'])
  })

  test('do not chase a question that the client answered while it waited for approval', () => {
    const dialog = following({ approval: { required_for: { prices: true } } })
    dialog.send('reply.ready', { plan_id: dialog.say(asking('phone')).plan_id, text: '3000. Your phone?' })
    const silent = dialog.fork()
    dialog.say({ text: 'It is 555' })
    for (const each of [dialog, silent]) each.decide('operator.approve')
    expect([live(dialog, 100), live(silent, 100)]).toEqual([[], ['60 reply ask_field []']])
  })

  test('do not pile up over a night or an outage', () => {
    const hours = { time_zone: 'UTC', weekly: { mon: ['09:00-18:00'] } }
    const [night, outage] = [following({ hours }), following()]
    for (const dialog of [night, outage]) dialog.say(asking('phone'))
    expect(live(night, 48 * HOUR)).toEqual([`${23 * HOUR} reply ask_field []`])
    expect(outage.pass(HOUR).map(({ late_ms }) => late_ms)).toEqual([3_540_000])
  })

  test('wait for the morning if an outage ends at night', () => {
    const dialog = following({ hours: { time_zone: 'UTC', weekly: { sun: ['09:00-18:00'], mon: ['09:00-18:00'] } } })
    dialog.say(asking('phone'))
    expect(dialog.pass(12 * HOUR).map(({ plan }) => plan)).toEqual([null])
    expect(live(dialog, 24 * HOUR)).toEqual([`${23 * HOUR} reply ask_field []`])
  })

  test.each([
    ['a message', (dialog) => dialog.say()],
    ['a payment', (dialog) => dialog.send('payment.confirmed', PAID)],
    ['a takeover', (dialog) => dialog.send('operator.takeover')],
    ['a close', (dialog) => dialog.send('operator.close')],
    ['manual mode', (dialog) => dialog.send('mode.set', { mode: 'manual' })],
  ])('end with %s, and a queued one is superseded', (_name, end) => {
    const dialog = following()
    dialog.say(asking('phone'))
    const [{ plan }] = dialog.pass(60)
    end(dialog)
    expect(dialog.asSent(plan)).toMatchObject({ reason_code: 'superseded', actions_to_execute: [] })
    expect(dialog.pass(200).filter((entry) => entry.plan)).toEqual([])
  })

  test('are drafts in semi_auto, which are dropped with no alarm or give way to the client', () => {
    const dialog = following({ operator_mode: 'semi_auto' })
    dialog.say(asking('phone'))
    dialog.decide('operator.approve')
    const answered = dialog.fork()
    expect(live(dialog, HOUR)).toEqual([
      '60 reply ask_field [notify:draft] operator_approval',
      '180 no plan',
      '360 no plan',
    ])
    expect(dialog.view.needs).toEqual([])
    live(answered, 100)
    expect([answered.say().also_answers, secondsAt(answered.view.pending.deadline)]).toEqual([[], 400])
  })
})

describe('silence', () => {
  const closing = () => new MemoryDialog({ follow_ups: { after_seconds: [60], close_after_seconds: 100 } })

  test("closes the dialog after its last reply, a follow-up or an operator's too", () => {
    const [bot, person] = [closing(), closing()]
    bot.say(asking('phone'))
    expect(live(bot, HOUR)).toEqual(['60 reply ask_field []', '160 silent - [close_dialog]'])
    person.say({ operator_mode: 'manual' })
    person.pass(500)
    person.send('operator.reply', { text: 'Done' })
    expect([live(person, HOUR), person.view.status]).toEqual([['600 silent - [close_dialog]'], 'closed'])
  })

  const MONDAYS = { time_zone: 'UTC', weekly: { mon: ['09:00-18:00'] } }

  test.each([
    ['a burst', { burst: { window_seconds: 3 } }, 113],
    ['an away notice', { hours: MONDAYS, notices: { away: 'Closed' } }, 115],
  ])('closes it when a draft is rejected after %s', (_name, settings, closesAt) => {
    const dialog = new MemoryDialog({
      operator_mode: 'semi_auto',
      follow_ups: { close_after_seconds: 100 },
      ...settings,
    })
    dialog.pass(10)
    dialog.say({ text: 'Thanks' })
    dialog.pass(5)
    dialog.decide('operator.reject')
    expect(live(dialog, HOUR)).toEqual([`${closesAt} silent - [close_dialog]`])
  })

  test('closes it again after a message that needs no reply', () => {
    const dialog = closing()
    dialog.say()
    live(dialog, 200)
    dialog.say(responding('skip'))
    expect(live(dialog, HOUR)).toEqual(['300 silent - [close_dialog]'])
  })

  test('waits for a follow-up that waits for opening hours, but not for one that is due later', () => {
    const after = (seconds) => {
      const dialog = new MemoryDialog({
        hours: MONDAYS,
        follow_ups: { after_seconds: [seconds], close_after_seconds: 2 * HOUR },
      })
      dialog.say(asking('phone'))
      return live(dialog, 48 * HOUR)
    }
    expect(after(HOUR)).toEqual([`${23 * HOUR} reply ask_field []`, `${25 * HOUR} silent - [close_dialog]`])
    expect(after(3 * HOUR)).toEqual([`${2 * HOUR} silent - [close_dialog]`])
  })

  test('leaves it open while something is awaited or needed', () => {
    const dialog = closing()
    dialog.say()
    dialog.send('payment.requested', PAID)
    live(dialog, 2 * HOUR)
    expect(dialog.view).toMatchObject({ status: 'open', needs: [{ kind: 'notice' }] })
    dialog.send('operator.dismiss')
    live(dialog, 100)
    expect(dialog.view.status).toBe('closed')
  })
})

describe('a payment', () => {
  const stages = {
    pay: { wait_for: 'payment_confirmation', on_enter_actions: ['send_template', 'notify_client', 'book_appointment'] },
  }
  const ENTER = { funnel: { current_stage: 'pay', changed: true } }
  const SETTLING = [['payment.confirmed'], ['payment.cancelled'], ['operator.mark_paid'], ['operator.cancel_wait']]
  const settle = (dialog, type) => dialog.send(type, { ...PAID, wait: 'payment_confirmation' })

  test('is reminded of once, which settles no answer that a person owes', () => {
    const dialog = following({ payment: { remind_after_seconds: 600 } })
    dialog.send('operator.takeover')
    dialog.send('operator.release')
    dialog.send('payment.requested', PAID)
    expect(dialog.view.waiting.deadline).toBe('2026-01-04T11:00:00.000Z')
    expect(live(dialog, 3000)).toEqual(['600 reply waiting [] payment_confirmation'])
    expect(dialog.view.needs).toMatchObject([{ kind: 'answer' }])
  })

  test.each(SETTLING)('is not asked for after %s: by a queued plan, a draft or a burst', (type) => {
    const queued = new MemoryDialog({ stages })
    const plan = queued.say(ENTER)
    queued.send('payment.requested', PAID)
    settle(queued, type)
    expect(typesOf(queued.asSent(plan).actions_to_execute)).toEqual(['book_appointment'])
    expect(typesOf(queued.attempt('reply.ready', { plan_id: plan.plan_id, text: 'A' }).clearance.actions)).toEqual([
      'book_appointment',
    ])

    const held = new MemoryDialog({ stages, operator_mode: 'semi_auto' })
    held.say(ENTER)
    held.say()
    settle(held, type)
    expect(typesOf(held.decide('operator.approve').actions_to_execute)).toEqual(['book_appointment'])

    const gathered = new MemoryDialog({ stages, burst: { window_seconds: 5 } })
    gathered.say(ENTER)
    settle(gathered, type)
    expect(typesOf(gathered.pass(5)[0].plan.actions_to_execute)).toEqual(['book_appointment'])
  })

  test.each(SETTLING)('is not tried again or reminded of after %s', (type) => {
    const dialog = new MemoryDialog({ payment: { remind_after_seconds: 5 } })
    dialog.send('payment.requested', PAID)
    const plans = [dialog.send('payment.failed', PAID), dialog.pass(5)[0].plan]
    settle(dialog, type)
    expect(plans.map((plan) => dialog.asSent(plan).reason_code)).toEqual(['superseded', 'superseded'])
  })

  test('is not asked for by an edit of the message that asked for it, before the payment or after', () => {
    const dialog = new MemoryDialog({ stages })
    const order = (link) => ({
      message_id: 1,
      text: link,
      funnel: { ...ENTER.funnel, actions: [{ type: 'send_link', link }] },
    })
    dialog.say(order('a'))
    const corrected = dialog.edit(1, order('b'))
    settle(dialog, 'payment.confirmed')
    expect([corrected, dialog.asSent(corrected), dialog.edit(1, order('c'))].map(gist)).toEqual([
      'reply inform [send_link] payment_confirmation',
      'reply inform [] payment_confirmation',
      'reply inform []',
    ])
  })

  test('that the first release stored with a float’s noise agrees with its confirmation', () => {
    const dialog = new MemoryDialog()
    dialog.send('payment.requested', { ...PAID, amount: String(19.9 * 3) })
    expect(dialog.send('payment.confirmed', { ...PAID, amount: 19.9 * 3 }).reason_code).toBe('payment_confirmed')
  })

  test('that is called off takes "try again" out of the draft, and keeps the answer to the client', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    dialog.send('payment.requested', PAID)
    dialog.say({ text: 'Where are you?' })
    dialog.send('payment.failed', PAID)
    const { response_goal: goal, also_answers } = dialog.send('payment.cancelled', PAID)
    expect([goal.include_cta, goal.prompt_override, also_answers.map(({ text }) => text)]).toEqual([
      false,
      expect.stringContaining('no longer due'),
      ['Where are you?'],
    ])
  })

  test('that is refunded tells operators once for each refund, and reopens nothing', () => {
    const dialog = new MemoryDialog()
    dialog.say()
    dialog.send('operator.close')
    const refund = (fields) => dialog.attempt('payment.refunded', { ...PAID, amount: 10, currency: 'eur', ...fields })
    expect(refund().plan).toMatchObject({ should_respond: false, reason: 'Payment p was refunded: 10 EUR' })
    const statuses = [{}, { refund_id: 'a' }, { refund_id: 'a' }, { refund_id: 'b' }].map(
      (fields) => refund(fields).status,
    )
    expect(statuses).toEqual(['duplicate', 'applied', 'duplicate', 'applied'])
    expect(dialog.view).toMatchObject({ status: 'closed', needs: [{ kind: 'notice' }] })
  })
})
