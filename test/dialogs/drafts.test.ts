import { describe, expect, test } from 'vitest'
import { MemoryDialog, secondsAt } from '../support/memory-dialog.js'
import { asking, gist, silentWith, typesOf, withActions } from '../support/plans.js'

function drafted(approval = {}, message = withActions('send_file', 'call_http')) {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto', approval })
  dialog.say({ trace_id: 'loop-1', ...message })
  return dialog
}
const REDRAFT = { then: 'redraft' }

describe('approval', () => {
  test.each([
    [undefined, undefined, null],
    ['Drafted', undefined, 'Drafted'],
    ['Drafted', '', 'Drafted'],
    ['Drafted', 'Edited', 'Edited'],
    [undefined, 'Written', 'Written'],
  ])('draft %j approved with %j sends %j', (draft, text, expected) => {
    const dialog = drafted()
    if (draft) expect(dialog.decide('draft.ready', { text: draft })).toBeNull()
    expect(dialog.view.pending.draft).toBe(draft ?? null)
    const plan = dialog.decide('operator.approve', { text })
    expect([gist(plan), plan.approved_text, dialog.operator]).toEqual(['reply inform [send_file]', expected, 'idle'])
    expect(dialog.pass(1000)).toEqual([])
  })

  test.each([
    [undefined, 'silent - [send_file]'],
    ['Here it is', 'reply - [send_file]'],
  ])('a draft with no reply, approved with %j: %s', (text, expected) => {
    const dialog = drafted({}, silentWith('send_file'))
    expect(dialog.attempt('draft.ready', { plan_id: dialog.last.plan.plan_id, text: 'x' }).code).toBe('not_allowed')
    expect(gist(dialog.decide('operator.approve', { text }))).toBe(expected)
  })

  test('a draft text is set once', () => {
    const dialog = drafted()
    const { plan_id } = dialog.last.plan
    const results = ['A', 'A', 'B'].map((text) => dialog.attempt('draft.ready', { plan_id, text }))
    expect(results.map(({ code, status }) => code ?? status)).toEqual(['applied', 'duplicate', 'not_allowed'])
    expect(dialog.view.pending.draft).toBe('A')
  })

  test.each([
    ['approved', (dialog) => dialog.decide('operator.approve')],
    ['rejected', (dialog) => dialog.decide('operator.reject')],
    ['sent back', (dialog) => dialog.decide('operator.reject', REDRAFT)],
    ['replaced', (dialog) => dialog.say()],
    ['overdue', (dialog) => dialog.pass(300)],
    ['answered over', (dialog) => dialog.send('operator.reply', { text: 'Mine' })],
    ['taken over', (dialog) => dialog.send('operator.takeover')],
    ['closed over', (dialog) => dialog.send('operator.close')],
    ['switched to manual', (dialog) => dialog.send('mode.set', { mode: 'manual' })],
  ])('a draft that was %s is stale', (_name, act) => {
    const dialog = drafted()
    const { plan_id } = dialog.last.plan
    act(dialog)
    for (const type of ['operator.approve', 'operator.reject', 'draft.ready'])
      expect(dialog.attempt(type, { plan_id, text: 'Late' }).code).toBe('stale_plan')
  })

  test.each([
    ['operator.reject', {}, 'no plan', 'idle'],
    ['operator.reject', { then: 'takeover' }, 'no plan', 'escalation.claimed.reply_due'],
    ['operator.takeover', {}, 'no plan', 'escalation.claimed.reply_due'],
    ['operator.reply', { text: 'Mine' }, 'reply - []', 'idle'],
    ['operator.close', {}, 'silent - [close_dialog]', 'closed'],
    ['mode.set', { mode: 'manual' }, 'silent inform [notify:action_required]', 'idle'],
  ])('%s %j drops the draft with its held actions', (type, fields, plan, operator) => {
    const dialog = drafted()
    expect([gist(dialog.decide(type, fields)), dialog.operator]).toEqual([plan, operator])
    expect([dialog.view.pending, typesOf(dialog.last.withheld_actions)]).toEqual([null, ['send_file']])
  })

  test('a switch to auto leaves the draft pending', () => {
    const dialog = drafted()
    const { pending } = dialog.view
    expect(dialog.send('mode.set', { mode: 'auto' })).toBeNull()
    expect(dialog.view.pending).toEqual(pending)
    expect(dialog.pass(300).map(secondsAt)).toEqual([300])
  })
})

describe('a newer draft', () => {
  test('takes over the held actions but close_dialog, and none of the text', () => {
    const dialog = drafted({}, withActions('send_file', 'close_dialog'))
    dialog.decide('draft.ready', { text: 'Bye' })
    dialog.say(withActions('send_file', 'notify_client'))
    const plan = dialog.decide('operator.approve')
    expect([gist(plan), plan.approved_text]).toEqual(['reply inform [send_file notify_client]', null])
    expect(dialog.view.status).toBe('open')
  })

  test('lists what is unanswered, through a redraft and the approval', () => {
    const dialog = drafted({}, { text: 'Where do I pay?' })
    dialog.send('payment.requested', { payment_id: 'p' })
    dialog.send('payment.confirmed', { payment_id: 'p' })
    const expected = [
      { seq: 1, type: 'message', text: 'Where do I pay?' },
      { seq: 3, type: 'payment.confirmed', text: expect.stringContaining('payment') },
    ]
    expect(dialog.say({ text: 'I paid!' }).also_answers).toEqual(expected)
    expect(dialog.decide('operator.reject', REDRAFT).also_answers).toEqual(expected)
    expect(dialog.decide('operator.approve').also_answers).toEqual(expected)
    expect(dialog.say().also_answers).toEqual([])
  })

  test('lists the last ten', () => {
    const dialog = drafted()
    for (let count = 0; count < 12; count++) dialog.say()
    expect(dialog.last.plan.also_answers.map(({ seq }) => seq)).toEqual([3, 4, 5, 6, 7, 8, 9, 10, 11, 12])
  })

  describe.each([
    ['a message', (dialog) => dialog.say()],
    ['a redraft', (dialog) => dialog.decide('operator.reject', REDRAFT)],
  ])('from %s every 80 s', (_name, renew) => {
    test.each([
      ['escalate', [100], 100],
      ['drop', [100], 100],
      ['approve', [180, 200], 200],
    ])('under %s has the deadlines %j', (on_timeout, deadlines, firesAt) => {
      const dialog = drafted({ timeout_seconds: 100, on_timeout })
      for (const deadline of deadlines) {
        dialog.pass(80)
        renew(dialog)
        expect(secondsAt(dialog.view.pending.deadline)).toBe(deadline)
      }
      expect(dialog.pass(100).map(secondsAt)).toEqual([firesAt])
    })
  })
})

describe('redrafts', () => {
  test('keep the goal and held actions, and carry the feedback', () => {
    const dialog = drafted({}, { funnel: { ...asking('phone').funnel, actions: ['send_file', 'call_http'] } })
    const first = dialog.last.plan
    dialog.decide('draft.ready', { text: 'Phone?' })
    const plan = dialog.decide('operator.reject', { ...REDRAFT, reason: 'Too curt' })
    expect(gist(plan)).toBe('reply ask_field [notify:draft] operator_approval')
    expect(plan).toMatchObject({ response_goal: first.response_goal, feedback: 'Too curt' })
    expect(dialog.view.pending).toMatchObject({ plan_id: plan.plan_id, draft: null })
    expect(gist(dialog.decide('operator.approve'))).toBe('reply ask_field [send_file]')
  })

  test.each([0, 1, 2])('past a limit of %i escalate, with a log entry', (max_redrafts) => {
    const dialog = drafted({ max_redrafts })
    for (let count = 0; count <= max_redrafts; count++) dialog.decide('operator.reject', REDRAFT)
    expect(gist(dialog.last.plan)).toBe('silent escalate [notify:escalation] operator_response')
    expect(dialog.last.escalation).toMatchObject({
      loop_id: 'loop-1',
      rejected_plan_ids: dialog.history.slice(0, -1).map(({ plan }) => plan.plan_id),
    })
  })
})

describe('the approval timer', () => {
  const ESCALATES = 'silent escalate [notify:escalation] operator_response'
  const toManual = (dialog) => dialog.configure({ ...dialog.settings, operator_mode: 'manual' })

  test.each([
    ['escalate', 'a draft', () => {}, ESCALATES],
    ['drop', 'a draft', () => {}, 'silent inform [notify:action_required]'],
    ['approve', 'a draft', () => {}, 'reply inform [send_file]'],
    ['approve', 'a redraft', (dialog) => dialog.decide('operator.reject', REDRAFT), ESCALATES],
    ['approve', 'a dialog that is now manual', toManual, ESCALATES],
  ])('set to %s, for %s', (on_timeout, _name, given, expected) => {
    const dialog = drafted({ on_timeout })
    given(dialog)
    expect(dialog.pass(299.999)).toEqual([])
    expect(dialog.pass(0.001).map(({ type, plan }) => [type, gist(plan)])).toEqual([['timer.approval', expected]])
    expect(dialog.view.pending).toBeNull()
  })

  test('sends the text of the draft that it approves', () => {
    const dialog = drafted({ on_timeout: 'approve', timeout_seconds: 0.25 })
    dialog.decide('draft.ready', { text: 'Drafted' })
    expect(dialog.pass(0.25)[0].plan.approved_text).toBe('Drafted')
  })

  test('is off when null', () => {
    const dialog = drafted({ timeout_seconds: null })
    expect([dialog.pass(1e8), dialog.view.pending.deadline]).toEqual([[], null])
  })
})
