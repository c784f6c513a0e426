import { expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING, gist, silentWith, withActions } from '../support/plans.js'

/** The words to send, true if only actions are to run, or false. */
function ready(dialog, { plan_id }, text = 'Written') {
  const { clearance, code } = dialog.attempt('reply.ready', { plan_id, text })
  return code ?? (clearance ? (clearance.text ?? true) : false)
}

test('a reply is cleared with its first words, until it is sent', () => {
  const dialog = new MemoryDialog()
  const plan = dialog.say()
  expect([ready(dialog, plan, 'First'), ready(dialog, plan, 'Second'), ready(dialog, plan, null)]).toEqual([
    'First',
    'First',
    'First',
  ])
  expect(dialog.attempt('reply.sent', plan).status).toBe('applied')
  expect([dialog.attempt('reply.sent', plan).status, ready(dialog, plan), dialog.state.version]).toEqual([
    'duplicate',
    false,
    3,
  ])
})

test('a reply needs words, unless an operator gave them or there are only actions', () => {
  const dialog = new MemoryDialog()
  expect(ready(dialog, dialog.say(), ' ')).toBe('invalid_input')
  expect(ready(dialog, dialog.say(silentWith('send_file')))).toBe(true)
  expect(ready(dialog, dialog.send('operator.reply', { text: 'Mine' }), 'The model’s')).toBe('Mine')
})

test('a draft’s words are stored once, and no draft is ever cleared', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto' })
  const [old, draft] = [dialog.say(), dialog.say()]
  expect([ready(dialog, old, 'Old'), ready(dialog, draft, 'First'), ready(dialog, draft, 'Second')]).toEqual([
    false,
    false,
    false,
  ])
  expect(dialog.attempt('reply.sent', draft).code).toBe('not_allowed')
  const approved = dialog.decide('operator.approve')
  expect([ready(dialog, draft), ready(dialog, approved, null)]).toEqual([false, 'First'])
})

test('a plan with nothing for the client raises no alarm, and an unknown one is refused', () => {
  const dialog = new MemoryDialog()
  expect([
    ready(dialog, dialog.say(silentWith('call_http'))),
    ready(dialog, { plan_id: 'none' }),
    dialog.state.version,
  ]).toEqual([false, 'stale_plan', 1])
})

test('a closing reply is cleared and confirmed in the closed dialog', () => {
  const dialog = new MemoryDialog()
  const plan = dialog.say(withActions('close_dialog'))
  expect([ready(dialog, plan), dialog.attempt('reply.sent', plan).status, dialog.view.status]).toEqual([
    'Written',
    'applied',
    'closed',
  ])
})

test.each([
  ['a takeover', (dialog) => dialog.send('operator.takeover')],
  ['an escalation that is over', (dialog) => dialog.say(ESCALATING) && dialog.send('operator.release')],
  ['an operator’s close', (dialog) => dialog.send('operator.close')],
  ['a newer draft', (dialog) => dialog.say({ operator_mode: 'semi_auto' })],
  ['a message left to a person', (dialog) => dialog.say({ operator_mode: 'manual' })],
  [
    'a newer reply that was approved',
    (dialog) => dialog.say({ operator_mode: 'semi_auto' }) && dialog.decide('operator.approve'),
  ],
])('after %s, the reply is not sent, and nobody is alarmed', (_name, overtake) => {
  const dialog = new MemoryDialog()
  const plan = dialog.say()
  overtake(dialog)
  const { state } = dialog.view
  expect([ready(dialog, plan), dialog.last.plan, dialog.last.rules, dialog.view.state]).toEqual([
    false,
    null,
    ['reply.not_sent'],
    state,
  ])
})

test.each([[{}], [withActions('close_dialog')]])(
  'when the mode tightens under the reply to %j, a person is called, once',
  (message) => {
    const dialog = new MemoryDialog()
    const plan = dialog.say(message)
    dialog.configure({ operator_mode: 'semi_auto' })
    expect(ready(dialog, plan)).toBe(false)
    expect(gist(dialog.last.plan)).toBe('silent escalate [notify:escalation] operator_response')
    expect([dialog.view.needs[0].reason_code, dialog.last.measures.escalationCause]).toEqual([
      'reply_not_sent',
      'delivery_failed',
    ])
    expect([ready(dialog, plan), dialog.state.version]).toEqual([false, 2])
  },
)

test('our own words come back as a duplicate for two minutes', () => {
  const dialog = new MemoryDialog()
  ready(dialog, dialog.say(withActions('close_dialog')), 'Until six.\nSee you!')
  const echo = (text, already_sent = true) => dialog.fork().attempt('operator.reply', { text, already_sent }).status
  dialog.pass(120)
  expect([echo(' Until six.\r\nSee you! '), echo('Until seven.'), echo('Until six.\nSee you!', false)]).toEqual([
    'duplicate',
    'applied',
    'applied',
  ])
  dialog.pass(1)
  expect(echo('Until six.\nSee you!')).toBe('applied')
})

test.each(['reply.ready', 'reply.sent', 'operator.note'])('%s names the limit on its text', (type) => {
  expect(() => new MemoryDialog().attempt(type, { plan_id: 'p', text: 'x'.repeat(20_001) })).toThrow(
    'text: must be at most 20000 characters',
  )
})
