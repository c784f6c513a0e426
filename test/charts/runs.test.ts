// The `js` export, loaded as a user who saved it would, beside the service's own step.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createActor, createMachine, SimulatedClock } from 'xstate'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { EVENTS } from '../../machines/dialog/event-table.js'
import { RAISED } from '../../machines/dialog/events.js'
import { nodesUnder } from '../../machines/durable.js'
import { exportChart } from '../../src/charts/export.js'
import { extractMachinesFromFile } from '../support/machine-extractor.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING, withActions } from '../support/plans.js'

const code = await exportChart('dialog', 'js')
const folder = mkdtempSync(join(tmpdir(), 'planner-export-'))
afterAll(() => rmSync(folder, { recursive: true }))

/** In a folder that has XState and nothing else. */
function load() {
  mkdirSync(join(folder, 'node_modules'))
  symlinkSync(resolve('node_modules/xstate'), join(folder, 'node_modules/xstate'), 'junction')
  writeFileSync(join(folder, 'dialog.mjs'), code)
  return createRequire(import.meta.url)(join(folder, 'dialog.mjs')).machine
}
const exported = load()

const bare = (type, fields = {}) => ({ sent: { type }, fields })
const typed = (type, fields) => ({ sent: { type, ...fields }, fields })

/** `sent` is what a person types. The service gets `fields` beside the ids that it requires. */
const move = fc.constantFrom(
  ...Array(6).fill(bare('message')),
  { sent: { type: 'message', proposal: { reply: false, goal: { type: 'escalate' } } }, fields: ESCALATING },
  {
    sent: { type: 'message', proposal: { actions: [{ action_type: 'close_dialog' }] } },
    fields: withActions('close_dialog'),
  },
  typed('message', { text: 'A person, please' }),
  ...['auto', 'semi_auto', 'semi_auto', 'manual', null].map((mode) => typed('mode.set', { mode })),
  bare('vip.set', { is_vip: true }),
  typed('vip.set', { is_vip: false }),
  bare('draft.ready', { text: 'Words' }),
  ...['approve', 'reject', 'takeover', 'release', 'release', 'close'].map((what) => bare(`operator.${what}`)),
  ...['redraft', 'redraft', 'takeover'].map((then) => typed('operator.reject', { then })),
  bare('operator.reply', { text: 'Words' }),
  typed('operator.takeover', { operator_id: 'operator-2' }),
  bare('escalation.requested', { reason: 'Why' }),
  ...['requested', 'confirmed', 'failed', 'cancelled'].map((what) => bare(`payment.${what}`)),
  ...['requested', 'received'].map((what) => bare(`callback.${what}`)),
  ...['dismiss', 'mark_paid'].map((what) => bare(`operator.${what}`)),
  bare('operator.note', { text: 'Words' }),
  typed('operator.release', { answer: true }),
  typed('operator.cancel_wait', { wait: 'external_callback' }),
  bare('agent.done'),
  ...[1, 200, 200, 301, 601, 3601, 86_401].map((seconds) => ({ seconds })),
)

function sendToService(dialog, { sent: { type }, fields }) {
  if (type === 'message') return dialog.say(fields)
  const { payment, callback, draft } = dialog.state.memory
  // With no id, a request is a new one, and anything else is about the one that is awaited.
  const idOf = (wait) => (!type.endsWith('requested') && wait?.id) || `id-${dialog.state.version}`
  dialog.attempt(type, {
    plan_id: draft?.planId ?? 'none',
    payment_id: idOf(payment),
    callback_id: idOf(callback),
    ...fields,
  })
}

/** Stops at each of the service's timers, as real time would, so that one which starts another starts it then. */
function pass(dialog, clock, seconds) {
  const endMs = dialog.nowMs + seconds * 1000
  while (dialog.nowMs < endMs) {
    const stepMs = Math.min(endMs, ...Object.values(dialog.state.timers)) - dialog.nowMs
    dialog.pass(stepMs / 1000)
    clock.increment(stepMs)
  }
}

test.each([
  ['the export', exported],
  ['dialogMachine', dialogMachine],
])('%s, in an ordinary actor, is in the states that the service is in', (_name, machine) => {
  const settings = fc.constantFrom(
    {},
    {},
    { operator_mode: 'semi_auto', approval: { on_timeout: 'drop' } },
    { escalation: { max_reminders: 1 } },
    { burst: { window_seconds: 2, max_wait_seconds: 1e6 }, notices: { handover: 'One moment' } },
    { payment: { remind_after_seconds: 60 } },
    { approval: { required_for: { goals: ['inform'] } }, escalation: { on_phrases: ['person'] } },
    { operator_mode: 'semi_auto', approval: { waived_for: { goals: ['inform'], spot_check_share: 0 } } },
  )
  const seen = new Set()
  fc.assert(
    fc.property(settings, fc.array(move, { maxLength: 40, size: 'max' }), (changes, moves) => {
      const dialog = new MemoryDialog(changes)
      const clock = new SimulatedClock()
      const actor = createActor(machine, { clock }).start()
      actor.send({ type: 'settings.changed', settings: changes })
      for (const next of [bare('vip.set', { is_vip: true }), typed('vip.set', { is_vip: false }), ...moves]) {
        if (next.seconds) pass(dialog, clock, next.seconds)
        else {
          sendToService(dialog, next)
          actor.send(next.sent)
          for (const { path } of actor.getSnapshot()._nodes) seen.add(path.join('.'))
          clock.increment(0)
        }
        const snapshot = actor.getSnapshot()
        expect([snapshot.status, snapshot.value]).toEqual(['active', dialog.state.value])
        for (const { path } of nodesUnder(machine.root)) if (snapshot.matches(path.join('.'))) seen.add(path.join('.'))
      }
      for (const { type } of dialog.history) seen.add(type)
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 250) },
  )
  const resting = nodesUnder(machine.root).filter((node) => node.parent && !node.always)
  const expected = resting.flatMap((node) => [node.path.join('.'), ...node.after.map(({ delay }) => `timer.${delay}`)])
  // An actor has no clock of the day, so these have a test of their own.
  expect(expected.filter((name) => !seen.has(name) && !/away_notice|follow_up|quiet|timer.close/.test(name))).toEqual(
    [],
  )
})

test.each([
  [
    'a price in the words',
    { settings: { approval: { required_for: { prices: true } } } },
    [{ type: 'message' }, { type: 'reply.ready', text: '€5' }],
    ['no_stage_rule', 'price_needs_approval'],
  ],
  [
    'a payment in the words',
    {},
    [
      { type: 'message' },
      { type: 'reply.ready', text: 'Pay', payment: { amount: '5', currency: 'EUR', description: 'Repair' } },
      { type: 'operator.approve' },
    ],
    ['no_stage_rule', 'payment_needs_approval', 'approved'],
  ],
  [
    'no writer',
    { wiring: { hasWriter: false } },
    [{ type: 'message' }, { type: 'operator.approve' }, { type: 'reply.unconfirmed' }],
    ['no_writer', 'reply_unconfirmed'],
  ],
  [
    'a payment provider',
    { wiring: { takesPayments: true } },
    [
      { type: 'operator.request_payment' },
      { type: 'payment.requested', link: 'https://pay.example/1' },
      { type: 'payment.cancelled', notifies: true },
    ],
    ['operator_requested_payment', 'payment_link', 'payment_cancelled'],
  ],
  [
    'closed hours',
    { settings: { operator_mode: 'semi_auto', notices: { away: 'Closed' } }, opens_in_seconds: 3600 },
    [{ type: 'message' }, 0, 3899, 1],
    ['semi_auto', 'away_notice', 'draft_overdue'],
  ],
  [
    'follow-ups',
    { settings: { follow_ups: { after_seconds: [60] } } },
    [{ type: 'message', proposal: { goal: { type: 'ask_field' } } }, 60, 600],
    ['no_stage_rule', 'follow_up'],
  ],
  [
    'closing by silence',
    { settings: { follow_ups: { close_after_seconds: 60 } } },
    [{ type: 'message' }, 60],
    ['no_stage_rule', 'closed_by_silence'],
  ],
])('the export runs with %s', (_name, changes, steps, reasons) => {
  const clock = new SimulatedClock()
  const actor = createActor(exported, { clock }).start()
  const planned = []
  actor.on('plan', ({ decision }) => planned.push(decision.why.reason_code))
  actor.send({ type: 'settings.changed', ...changes })
  for (const next of steps) typeof next === 'number' ? clock.increment(next * 1000) : actor.send(next)
  expect(planned).toEqual(reasons)
})

test('no event, however bare or out of place, stops the actor', () => {
  const types = ['message', 'settings.changed', ...RAISED, ...Object.keys(EVENTS)]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...types), { maxLength: 20 }), (sent) => {
      const actor = createActor(exported, { clock: new SimulatedClock() }).start()
      for (const type of sent) actor.send({ type })
      expect(actor.getSnapshot().status).toBe('active')
    }),
    { seed: 1, numRuns: 200, examples: types.map((type) => [[type]]) },
  )
})

test('with every guard true, the chart still comes to rest', () => {
  const guards = Object.fromEntries(Object.keys(dialogMachine.implementations.guards).map((name) => [name, () => true]))
  const actor = createActor(createMachine(JSON.parse(JSON.stringify(dialogMachine.config)), { guards })).start()
  actor.send({ type: 'mode.set' })
  expect(actor.getSnapshot().status).toBe('active')
})

test('Stately’s extractor finds every state, transition and description, and sees a message raise a proposal', () => {
  const { machines } = extractMachinesFromFile(code)
  expect(machines).toHaveLength(1)
  const config = machines[0].toConfig()
  const list = (value) => [value ?? []].flat()
  const outline = ({ description, on = {}, after = {}, always, states = {} }) => ({
    description,
    transitions: Object.entries({ ...on, ...after, always }).flatMap(([event, transitions]) =>
      list(transitions).map((transition) => [event, list(transition.target), transition.description]),
    ),
    states: Object.entries(states).map(([name, state]) => [name, outline(state)]),
  })
  expect(outline(config)).toEqual(outline(dialogMachine.config))
  expect(JSON.stringify(config.states.open.states.operator.on.message)).toMatch(/raise.*proposal/)
})
