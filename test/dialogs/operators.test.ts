import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { ESCALATING, gist, silentWith } from '../support/plans.js'

const REPLY = { text: 'I am here' }
const ANSWERED = 'escalation.claimed.answered'
const fired = (entries) => entries.map((entry) => [secondsAt(entry), entry.type, gist(entry.plan)])
const CALLS = 'silent escalate [notify:escalation] operator_response'

describe('events', () => {
  test.each([
    ['auto', {}, ANSWERED, 'operator-1'],
    ['semi_auto', {}, 'idle', null],
    ['manual', {}, 'idle', null],
    ['semi_auto', ESCALATING, ANSWERED, 'operator-1'],
    ['manual', ESCALATING, ANSWERED, 'operator-1'],
  ])('in %s after %j, a reply leads to %s', (operator_mode, message, operator, assignee) => {
    for (const already_sent of [false, true]) {
      const dialog = new MemoryDialog({ operator_mode })
      dialog.say(message)
      const plan = dialog.send('operator.reply', { ...REPLY, operator_id: 'operator-1', already_sent })
      if (already_sent) expect(plan).toBeNull()
      else expect(plan).toMatchObject({ should_respond: true, response_goal: null, approved_text: REPLY.text })
      expect([dialog.operator, dialog.view.assignee]).toEqual([operator, assignee])
    }
  })

  test("a release clears the collector's flag, and the bot answers the next message", () => {
    const dialog = new MemoryDialog()
    expect(dialog.attempt('operator.release').code).toBe('not_allowed')
    expect([dialog.send('operator.takeover'), dialog.view.assignee]).toEqual([null, 'local'])
    const plan = dialog.send('operator.release')
    expect(gist(plan)).toBe('silent - [update_context]')
    expect(plan.actions_to_execute[0].action_config).toEqual({ fields: { requires_escalation: false } })
    expect([dialog.view.assignee, dialog.pass(1e6), gist(dialog.say())]).toEqual([null, [], 'reply inform []'])
  })

  test.each([
    ['operator.takeover', 'operator-2'],
    ['operator.reply', 'operator-2'],
    ['operator.release', null],
    ['operator.close', null],
  ])("another operator's %s needs force", (type, assignee) => {
    const dialog = new MemoryDialog()
    dialog.send('operator.takeover', { operator_id: 'operator-1' })
    const fields = { ...REPLY, operator_id: 'operator-2' }
    expect(dialog.attempt(type, fields).code).toBe('assigned')
    dialog.send('vip.set', { is_vip: true, operator_id: 'operator-2' })
    dialog.send(type, { ...fields, force: true })
    expect(dialog.view.assignee).toBe(assignee)
  })

  test('a requested escalation calls an operator once', () => {
    const dialog = new MemoryDialog()
    const request = () => dialog.send('escalation.requested', { reason: 'A refund' })
    expect([gist(request()), gist(request())]).toEqual([
      CALLS,
      'silent escalate [notify:action_required] operator_response',
    ])
    expect(dialog.history[0].plan.reason).toContain('A refund')
  })

  test('a failed delivery escalates once per plan', () => {
    const dialog = new MemoryDialog()
    const [first, second] = [dialog.say(), dialog.say()].map(({ plan_id }) => ({ plan_id }))
    expect(dialog.attempt('delivery.failed', { plan_id: 'unknown' }).code).toBe('stale_plan')
    expect(gist(dialog.send('delivery.failed', first))).toBe(CALLS)
    expect(dialog.attempt('delivery.failed', second, { dead: true }).status).toBe('duplicate')
    dialog.send('operator.release')
    expect(dialog.attempt('delivery.failed', first).status).toBe('duplicate')
    expect(gist(dialog.send('delivery.failed', second))).toBe(CALLS)
  })

  test.each([true, false])("an operator's latest reply that failed (dead: %s) leaves the client unanswered", (dead) => {
    const dialog = new MemoryDialog()
    dialog.say()
    const [earlier, latest] = ['One', 'Two'].map((text) => dialog.send('operator.reply', { text }))
    dialog.attempt('delivery.failed', { plan_id: earlier.plan_id }, { dead })
    expect(dialog.operator).toBe('escalation.claimed.answered')
    const { plan } = dialog.attempt('delivery.failed', { plan_id: latest.plan_id }, { dead })
    expect(gist(plan)).toBe('silent escalate [notify:action_required] operator_response')
    expect(dialog.pass(600).map(({ type }) => type)).toEqual(['timer.reply_overdue'])
  })
})

describe('escalation timers', () => {
  const TIMERS = { remind_after_seconds: 10, max_reminders: 3, release_after_idle_seconds: 1000 }
  const GIVES_UP = 'silent - [notify:action_required update_context]'
  const open = (changes) => new MemoryDialog({ escalation: { ...TIMERS, ...changes } })

  test.each([
    [{}, [10, 30, 70], [1070]],
    [{ max_reminders: 0 }, [], [1000]],
    [{ remind_after_seconds: null }, [], [1000]],
    [{ release_after_idle_seconds: null }, [10, 30, 70], []],
  ])('unclaimed with %j: reminders at %j, a release at %j', (changes, reminders, releases) => {
    const dialog = open(changes)
    dialog.say(ESCALATING)
    dialog.pass(5)
    dialog.say()
    const entries = dialog.pass(1e6)
    expect(fired(entries)).toEqual([
      ...reminders.map((at) => [at, 'timer.reminder', CALLS]),
      ...releases.map((at) => [at, 'timer.unclaimed_release', GIVES_UP]),
    ])
    const numbers = entries
      .slice(0, reminders.length)
      .map(({ plan }) => plan.actions_to_execute[0].action_config.reminder)
    expect(numbers).toEqual(reminders.map((_at, index) => index + 1))
  })

  test('a second escalation counts its reminders from one', () => {
    const dialog = open()
    dialog.say(ESCALATING)
    dialog.pass(30)
    dialog.send('operator.release')
    dialog.say(ESCALATING)
    expect(dialog.pass(10)[0].plan.actions_to_execute[0].action_config.reminder).toBe(1)
  })

  test('a takeover with no reply goes back to unclaimed, however often the client writes', () => {
    const dialog = open()
    dialog.send('operator.takeover')
    dialog.pass(9)
    dialog.say()
    expect(fired(dialog.pass(1))).toEqual([[10, 'timer.reply_overdue', CALLS]])
    expect([dialog.operator, dialog.view.assignee]).toEqual(['escalation.unclaimed', null])
  })

  test("a reply stops that timer, and the client's next message starts it", () => {
    const dialog = open()
    dialog.send('operator.takeover')
    dialog.send('operator.reply', REPLY)
    expect(dialog.pass(100)).toEqual([])
    dialog.say()
    dialog.pass(5)
    dialog.say()
    expect(fired(dialog.pass(5))).toEqual([[110, 'timer.reply_overdue', CALLS]])
  })

  test.each([
    ['operator.reply', REPLY, 1500],
    ['vip.set', { is_vip: true }, 1500],
    ['mode.set', { mode: 'auto' }, 1500],
    ['payment.confirmed', { payment_id: 'p' }, 1000],
    ['escalation.requested', { reason: 'Again' }, 1000],
  ])('an answered dialog with %s %j at 500 s is released at %i s', (type, fields, at) => {
    const dialog = open()
    dialog.send('operator.reply', REPLY)
    dialog.pass(500)
    dialog.send(type, fields)
    expect(fired(dialog.pass(1e6))).toEqual([[at, 'timer.idle_release', 'silent - [update_context]']])
  })

  test('the longest intervals stay within what a date holds', () => {
    const dialog = open({ remind_after_seconds: 3e8, max_reminders: 100 })
    dialog.say(ESCALATING)
    expect(dialog.pass(1e11)).toHaveLength(101)
  })
})

describe('may_send', () => {
  const approved = (message, draft, text) => (dialog) => {
    dialog.say({ ...message, operator_mode: 'semi_auto' })
    if (draft) dialog.decide('draft.ready', { text: draft })
    return text === 'by the timer' ? dialog.pass(300)[0].plan : dialog.decide('operator.approve', { text })
  }
  const LATER = {
    nothing: () => {},
    message: (dialog) => dialog.say(),
    'escalation, even once released': (dialog) => [dialog.say(ESCALATING), dialog.send('operator.release')],
    "operator's reply": (dialog) => dialog.send('operator.reply', REPLY),
    close: (dialog) => dialog.send('operator.close'),
    'manual override': (dialog) => dialog.send('mode.set', { mode: 'manual' }),
    'manual tenant': (dialog) => dialog.configure({ operator_mode: 'manual' }),
    'manual and back': (dialog) => ['manual', null].map((mode) => dialog.send('mode.set', { mode })),
    VIP: (dialog) => dialog.send('vip.set', { is_vip: true }),
  }
  const IN_AUTO = ['nothing', 'message', 'manual and back']
  const UNREAD = [...IN_AUTO, 'VIP']

  test.each([
    ['a reply of the bot', (dialog) => dialog.say(), IN_AUTO],
    ['a client-facing action alone', (dialog) => dialog.say(silentWith('send_file')), IN_AUTO],
    ['an internal action alone', (dialog) => dialog.say(silentWith('call_http')), []],
    ['a draft', (dialog) => dialog.say({ operator_mode: 'semi_auto' }), []],
    ['an approval with no text', approved({}), UNREAD],
    ['an approval of actions alone', approved(silentWith('send_file')), UNREAD],
    ['a draft that the timer approved', approved({}, 'Drafted', 'by the timer'), UNREAD],
    ['an approved text', approved({}, 'Drafted'), Object.keys(LATER)],
    ['an edited text', approved({}, null, 'Edited'), Object.keys(LATER)],
    ["an operator's reply", (dialog) => dialog.send('operator.reply', REPLY), Object.keys(LATER)],
  ])('%s', (_name, make, survives) => {
    const survived = Object.keys(LATER).filter((later) => {
      const dialog = new MemoryDialog({ approval: { on_timeout: 'approve' } })
      const plan = make(dialog)
      LATER[later](dialog)
      return dialog.maySend(plan)
    })
    expect(survived).toEqual(survives)
  })

  test('a plan that closes the dialog may be sent', () => {
    for (const close of [
      (dialog) => dialog.say(silentWith('close_dialog')),
      (dialog) => dialog.send('operator.close'),
    ]) {
      const dialog = new MemoryDialog()
      expect(dialog.maySend(close(dialog))).toBe(true)
    }
  })
})
