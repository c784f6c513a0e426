import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { asking, ESCALATING, gist, responding, silentWith, typesOf, withActions } from '../support/plans.js'

const bursting = (settings) => new MemoryDialog({ burst: { window_seconds: 3, max_wait_seconds: 8 }, ...settings })
const textsOf = (plan) => plan.also_answers.map(({ text }) => text)
const ready = (dialog, plan) => dialog.attempt('reply.ready', { plan_id: plan.plan_id, text: 'Words' })

describe('a burst', () => {
  test('whose reply becomes a draft after a later one still names its own messages', () => {
    const dialog = bursting()
    for (const text of ['One', 'Two']) dialog.say({ text })
    const [{ plan }] = dialog.pass(60)
    dialog.say({ text: 'Three' })
    dialog.pass(60)
    const payment = { amount: '45', currency: 'EUR', description: 'Screen' }
    dialog.attempt('reply.ready', { plan_id: plan.plan_id, text: 'Words', payment })
    expect(dialog.view.pending.also_answers.map(({ seq, text }) => [seq, text])).toEqual([
      [1, 'One'],
      [2, 'Two'],
    ])
  })

  test("ends in one reply: the latest goal, the greeting, everyone's actions and only the latest's close", () => {
    const dialog = bursting()
    const first = {
      text: 'Hi',
      is_new_client: true,
      is_new_dialog: true,
      ...withActions('send_file', 'call_http', 'close_dialog'),
    }
    expect(gist(dialog.say(first))).toBe('silent - [call_http]')
    dialog.pass(2)
    dialog.say({ text: 'My phone', ...responding('ask_field', { field: 'model' }, { actions: ['send_template'] }) })
    dialog.pass(2)
    dialog.say({ text: '🙂', ...silentWith() })
    const [{ plan, measures, ...entry }] = dialog.pass(60)
    expect([secondsAt(entry), gist(plan), plan.response_goal.field_to_ask]).toEqual([
      7,
      'reply greeting [send_template send_file]',
      'model',
    ])
    expect([textsOf(plan), measures.answeredEarlier]).toEqual([['Hi', 'My phone'], 3])
  })

  test('ends at the longest wait, however the client goes on', () => {
    const dialog = bursting()
    for (let count = 0; count < 4; count++) {
      dialog.say()
      dialog.pass(2.5)
    }
    expect([dialog.last.type, secondsAt(dialog.last)]).toEqual(['timer.burst', 8])
  })

  test.each([
    ['an escalation', (dialog) => dialog.say(ESCALATING)],
    ['a takeover', (dialog) => dialog.send('operator.takeover')],
    ['a reply', (dialog) => dialog.send('operator.reply', { text: 'Mine' })],
    ['a close', (dialog) => dialog.send('operator.close')],
    ['manual mode', (dialog) => dialog.send('mode.set', { mode: 'manual' })],
  ])('is ended at once by %s', (_name, end) => {
    const dialog = bursting({ operator_mode: 'semi_auto' })
    dialog.say(withActions('send_file'))
    end(dialog)
    expect([typesOf(dialog.last.withheld_actions), dialog.view.scheduled, dialog.pass(20)]).toEqual([
      ['send_file'],
      [],
      [],
    ])
  })

  test('withdraws a pending draft, whose deadline its successor keeps', () => {
    const dialog = bursting({ operator_mode: 'semi_auto' })
    dialog.say({ text: 'Monday' })
    const [{ plan: stale }] = dialog.pass(100)
    dialog.say({ text: 'No, Friday' })
    expect(dialog.attempt('operator.approve', { plan_id: stale.plan_id }).code).toBe('stale_plan')
    expect(textsOf(dialog.pass(3)[0].plan)).toEqual(['Monday'])
    expect(secondsAt(dialog.view.pending.deadline)).toBe(303)
  })

  test('needs approval if any of its messages did', () => {
    const dialog = bursting({ approval: { required_for: { prices: true } } })
    dialog.say(responding('send_promo', {}, { actions: ['send_template'] }))
    dialog.say()
    expect(gist(dialog.pass(3)[0].plan)).toBe('reply inform [notify:draft] operator_approval')
  })

  test.each([
    [['greeting'], {}, 'semi_auto'],
    [['greeting', 'inform'], {}, 'auto'],
    [['greeting', 'inform'], silentWith('book_appointment'), 'semi_auto'],
    [['greeting', 'inform'], silentWith(), 'auto'],
  ])('is waived only if each of its messages is: %j and %j', (goals, second, mode) => {
    const dialog = bursting({ operator_mode: 'semi_auto', approval: { waived_for: { goals, spot_check_share: 0 } } })
    dialog.say({ is_new_client: true, is_new_dialog: true })
    dialog.say(second)
    const [{ plan }] = dialog.pass(3)
    expect([plan.response_goal.type, plan.operator_mode]).toEqual(['greeting', mode])
  })

  test('supersedes a reply only where it is known to be unsent, and that reply counts toward no limit', () => {
    const dialog = bursting({ governance: { enabled: true, invariants: { max_field_attempts: 1 } } })
    const replyTo = (message) => dialog.say(message) && dialog.pass(3)[0].plan
    const first = replyTo({})
    const second = replyTo({})
    expect([dialog.maySend(first), textsOf(second)]).toEqual([true, []])
    ready(dialog, second)
    const third = replyTo({ text: 'Third', ...responding('ask_field', { field: 'phone' }, { actions: ['send_file'] }) })
    const fourth = replyTo(asking('phone'))
    expect([dialog.maySend(second), dialog.maySend(third)]).toEqual([true, false])
    expect([gist(fourth), textsOf(fourth)]).toEqual(['reply ask_field [send_file]', ['Third']])
    expect([gist(dialog.asSent(third)), dialog.asSent(third).reason_code]).toEqual([
      'silent ask_field []',
      'superseded',
    ])
    expect(ready(dialog, third)).toMatchObject({ plan: null, clearance: undefined })
    expect([dialog.send('delivery.failed', { plan_id: third.plan_id }), dialog.view.needs]).toEqual([null, []])
  })
})

describe('an edit', () => {
  const booking = (day) => ({
    message_id: 7,
    text: day,
    ...withActions({ type: 'book_appointment', day }, 'send_file', 'call_http'),
  })

  test('of the latest message is planned less what was released for it', () => {
    const dialog = new MemoryDialog()
    dialog.say(booking('Monday'))
    expect(gist(dialog.edit(1, booking('Friday')))).toBe('reply inform [book_appointment]')
    expect(gist(dialog.edit(1, { ...booking('Monday'), text: 'Monday!' }))).toBe('reply inform []')
  })

  test('replaces a pending draft, and what it held for the old words', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    dialog.say(booking('Monday'))
    expect(textsOf(dialog.edit(1, booking('Friday')))).toEqual([])
    expect(dialog.view.pending.held_actions.map(({ action_config }) => action_config)).toEqual([{}, { day: 'Friday' }])
  })

  test('supersedes an unsent reply, whose actions it then carries', () => {
    const dialog = new MemoryDialog()
    ready(dialog, dialog.say())
    const stale = dialog.say(booking('Monday'))
    const plan = dialog.edit(3, booking('Friday'))
    expect([dialog.maySend(stale), gist(plan)]).toEqual([false, 'reply inform [send_file book_appointment]'])
  })

  const NEVER_MIND = { message_id: 7, text: 'Never mind', ...silentWith() }

  test('that asks for nothing drops the draft, the burst or the unsent reply for the old words', () => {
    const drafted = new MemoryDialog({ operator_mode: 'semi_auto' })
    drafted.say(booking('Monday'))
    drafted.edit(1, NEVER_MIND)
    expect([drafted.view.pending, typesOf(drafted.last.withheld_actions)]).toEqual([
      null,
      ['book_appointment', 'send_file'],
    ])

    const gathered = bursting()
    gathered.say(booking('Monday'))
    gathered.edit(1, NEVER_MIND)
    expect(gist(gathered.pass(3)[0].plan)).toBe('silent - []')

    const queued = new MemoryDialog({}, null, { isOnChannel: true })
    const stale = queued.say(booking('Monday'))
    expect([gist(queued.edit(1, NEVER_MIND)), queued.maySend(stale)]).toEqual(['silent - []', false])
    expect(gist(queued.edit(1, booking('Monday')))).toBe('reply inform [book_appointment send_file]')
  })

  test.each([
    ['a draft', { operator_mode: 'semi_auto' }, 0],
    ['a burst', { burst: { window_seconds: 3 } }, 0],
    ['an unsent reply', { burst: { window_seconds: 3 } }, 3],
  ])('that asks for nothing leaves what %s has for other messages', (_name, settings, pause) => {
    const dialog = new MemoryDialog(settings, null, { isOnChannel: true })
    dialog.say({ text: 'Your prices?', ...withActions('send_template', 'send_file') })
    dialog.say(booking('Monday'))
    dialog.pass(pause)
    dialog.edit(2, NEVER_MIND)
    const plan = dialog.view.pending ? dialog.decide('operator.approve') : dialog.pass(3)[0].plan
    expect([gist(plan), textsOf(plan)]).toEqual(['reply inform [send_template send_file]', ['Your prices?']])
  })

  test('of a message that had asked for nothing leaves the reply to the others', () => {
    const dialog = bursting()
    dialog.say(asking('phone'))
    dialog.say({ ...NEVER_MIND, text: '🙂' })
    dialog.edit(2, NEVER_MIND)
    expect(gist(dialog.pass(3)[0].plan)).toBe('reply ask_field []')
  })

  test('of an unsent goodbye still closes the dialog', () => {
    const dialog = new MemoryDialog({}, null, { isOnChannel: true })
    const goodbye = (text) => ({ message_id: 7, text, ...withActions('close_dialog') })
    dialog.say(goodbye('By'))
    expect([gist(dialog.edit(1, goodbye('Bye'))), dialog.view.status]).toEqual([
      'reply inform [close_dialog]',
      'closed',
    ])
  })

  test('of an older message in a burst changes its words, and withholds its booking', () => {
    const dialog = bursting()
    dialog.say(booking('Sunday'))
    dialog.edit(1, booking('Monday'))
    dialog.say({ text: 'Thanks' })
    expect(gist(dialog.edit(1, booking('Friday')))).toBe('silent - [notify:action_required]')
    const [{ plan }] = dialog.pass(3)
    expect([gist(plan), textsOf(plan)]).toEqual(['reply inform [send_file]', ['Friday']])
  })

  test('of an older message keeps a timeout from approving the draft that answers it', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto', approval: { on_timeout: 'approve' } })
    dialog.say(booking('Monday'))
    dialog.say({ text: 'Thanks' })
    dialog.edit(1, booking('Friday'))
    expect([textsOf(dialog.view.pending), dialog.pass(300)[0].plan.reason_code]).toEqual([['Friday'], 'draft_overdue'])
  })

  test('sets a field again that an earlier edit changed', () => {
    const dialog = new MemoryDialog()
    const naming = (value, text) => ({ message_id: 7, text, extracted: { entities: [{ type: 'day', value }] } })
    dialog.say(naming('Monday', 'a'))
    const plans = [naming('Friday', 'b'), naming('Monday', 'c'), naming('Monday', 'd')].map((edit) =>
      dialog.edit(1, edit),
    )
    expect(plans.map(({ actions_to_execute: actions }) => actions.length)).toEqual([1, 1, 0])
  })

  test('of an older message only tells operators, who must see it before they act', () => {
    const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
    dialog.say()
    const { plan_id } = dialog.say({ text: 'Latest' })
    expect(gist(dialog.edit(1, { text: 'Changed' }))).toBe('silent - [notify:action_required] operator_approval')
    expect(dialog.view).toMatchObject({
      last_message: { text: 'Latest' },
      pending: { plan_id },
      needs: [{}, { kind: 'notice' }],
    })
    expect(dialog.attempt('operator.approve', { plan_id, seen_seq: 2 }).code).toBe('unseen')
  })
})
