// Dialogs here start on a Sunday at 10:00 UTC.
import { expect, test } from 'vitest'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING } from '../support/plans.js'

const HOUR = 3600
const hours = { time_zone: 'Europe/Berlin', weekly: { mon: ['09:00-18:00'], tue: ['09:00-18:00'] } }
const notices = { handover: 'One moment', away: 'Back at {opens_at}' }
const told = ({ history }) =>
  history
    .filter(({ type }) => type.endsWith('_notice'))
    .map(({ plan }) => plan.actions_to_execute[0].action_config.text)

test('timers that wait for an operator count only open time', () => {
  const dialog = new MemoryDialog({ operator_mode: 'semi_auto', hours })
  dialog.say()
  const times = () =>
    dialog.history.slice(1).map(({ type, atMs }) => `${type} ${new Date(atMs).toISOString().slice(8, 16)}`)
  dialog.pass(22.3 * HOUR)
  expect(times()).toEqual(['timer.approval 05T08:05', 'timer.reminder 05T08:15'])
  dialog.send('operator.takeover')
  dialog.send('operator.reply', { text: 'Here' })
  dialog.pass(8.65 * HOUR)
  dialog.say()
  expect(dialog.view.waiting.deadline).toBe('2026-01-06T08:07:00.000Z')
})

test('a handover notice is the next entry, is sent in any mode, answers nothing and comes once', () => {
  const dialog = new MemoryDialog({ operator_mode: 'manual', notices })
  dialog.say(ESCALATING)
  const { seq, plan, replied } = dialog.last
  expect([seq, plan.should_respond, replied, dialog.maySend(plan)]).toEqual([2, false, false, true])
  expect(plan.actions_to_execute).toMatchObject([
    { action_type: 'notify_client', action_config: { notice: 'handover' }, client_facing: true },
  ])
  dialog.say(ESCALATING)
  dialog.send('operator.takeover')
  expect([told(dialog), dialog.view.needs[0].kind, dialog.maySend(plan)]).toEqual([['One moment'], 'answer', true])
})

test.each(['reply', 'release', 'close'])('operator.%s supersedes a notice', (what) => {
  const dialog = new MemoryDialog({ notices })
  dialog.say(ESCALATING)
  const { plan } = dialog.last
  dialog.send(`operator.${what}`, { text: 'Here' })
  expect(dialog.asSent(plan)).toMatchObject({ reason_code: 'superseded', actions_to_execute: [] })
})

test('the echo of a notice takes no dialog over', () => {
  const dialog = new MemoryDialog({ notices })
  dialog.say(ESCALATING)
  dialog.send('reply.ready', { plan_id: dialog.last.plan.plan_id })
  expect(dialog.attempt('operator.reply', { text: 'One moment', already_sent: true }).status).toBe('duplicate')
})

test.each([
  ['operator.takeover', {}],
  ['operator.reply', { text: 'Here' }],
  ['delivery.failed', {}],
])('%s escalates with no notice', (type, fields) => {
  for (const dialog of [new MemoryDialog({ notices }), new MemoryDialog({ notices, hours })]) {
    dialog.send(type, { plan_id: dialog.say().plan_id, ...fields })
    expect([dialog.view.wait_for_event, told(dialog)]).toEqual(['operator_response', []])
  }
})

test.each([[ESCALATING], [{ operator_mode: 'semi_auto' }], [{ operator_mode: 'manual' }]])(
  'the away notice comes once in each closed period: %j',
  (message) => {
    const dialog = new MemoryDialog({ notices: { away: notices.away }, hours })
    for (const wait of [1, 23, 8, 1]) {
      dialog.say(message)
      dialog.pass(wait * HOUR)
    }
    expect(told(dialog)).toEqual(['Back at 09:00', 'Back at 09:00'])
  },
)

test('no away notice talks over an operator who is there after hours, or follows a reply of the bot', () => {
  const dialog = new MemoryDialog({ notices, hours })
  dialog.say()
  dialog.send('operator.reply', { text: 'Here' })
  dialog.say()
  expect(told(dialog)).toEqual([])
})

test('a phrase calls a person from a voice message too', () => {
  const dialog = new MemoryDialog({ escalation: { on_phrases: 'manager, human' } })
  const plan = dialog.say({ text: null, media: { type: 'voice', transcription: 'Give me a Human.' } })
  expect([plan.reason_params, dialog.last.measures.escalationCause]).toEqual([{ phrase: 'human' }, 'asked_for_person'])
})
