// The chart as a whole: what it refuses, and how it is run and stored.
import { randomUUID } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createActor, SimulatedClock, transition } from 'xstate'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { INITIAL_CONTEXT } from '../../machines/dialog/context.js'
import { EVENTS } from '../../machines/dialog/event-table.js'
import { KnownPaths } from '../../machines/dialog/known-paths.js'
import { advance, nextTimer, nodesUnder, timerEvent } from '../../machines/durable.js'
import { because, REASONS } from '../../machines/reasons.js'
import { DEFAULT_SETTINGS } from '../../src/contract/settings.js'
import { gather } from '../../src/dialogs/outputs.js'
import { readRecord } from '../../src/dialogs/record.js'
import { NEW_DIALOG } from '../../src/dialogs/state.js'
import { step } from '../../src/dialogs/step.js'
import { MemoryDialog } from '../support/memory-dialog.js'
import { ESCALATING, withActions } from '../support/plans.js'

const ENVIRONMENT = { settings: DEFAULT_SETTINGS, nowMs: 9000, nonce: randomUUID() }

test('an event that no state handles is refused', () => {
  const result = step(NEW_DIALOG, { kind: 'event', event: { type: 'order.shipped' } }, ENVIRONMENT)
  expect(result.refusal).toMatchObject({
    code: 'not_allowed',
    detail: expect.stringContaining('order.shipped'),
  })
})

test('a second plan in one step is an error, not a loss', () => {
  expect(() =>
    gather(
      [
        { type: 'plan', decision: {} },
        { type: 'plan', decision: {} },
      ],
      [],
    ),
  ).toThrow('two plans')
})

test('the notice of an escalation that is long over does not reopen a dialog that the bot has closed', () => {
  const dialog = new MemoryDialog()
  const notice = dialog.say(ESCALATING)
  dialog.send('operator.release')
  const closing = dialog.say(withActions('close_dialog'))
  expect(dialog.attempt('delivery.failed', { plan_id: notice.plan_id })).toMatchObject({ code: 'not_allowed' })
  expect(dialog.attempt('delivery.failed', { plan_id: closing.plan_id })).toMatchObject({ status: 'applied' })
})

test('a tenant’s kinds have no say in the chart’s own actions', () => {
  const dialog = new MemoryDialog({ action_kinds: { close_dialog: 'internal', update_context: 'client_facing' } })
  dialog.say(ESCALATING)
  expect(dialog.send('operator.release').actions_to_execute).toMatchObject([{ client_facing: false }])
  expect(dialog.maySend(dialog.send('operator.close'))).toBe(true)
})

test('a caller cannot change the state value that dialogs share', () => {
  const { state } = step(NEW_DIALOG, { kind: 'event', event: { type: 'vip.set' } }, ENVIRONMENT)
  expect(() => Object.assign(state.value.open, { mode: 'manual' })).toThrow(TypeError)
})

// After one that stays, XState looks for more only if the context changed, which a known path does not note.
test('every eventless transition leaves its state', () => {
  const eventless = nodesUnder(dialogMachine.root).flatMap((node) => node.always ?? [])
  expect(eventless).not.toEqual([])
  const staying = eventless.filter(({ source, target }) => !target?.length || target.includes(source))
  expect(staying.map(({ source }) => source.id)).toEqual([])
})

const FORGETFUL = new KnownPaths(100)

test.each([
  ['advance', (...args) => advance(dialogMachine, ...args)],
  ['a known path, though they are often forgotten,', (...args) => FORGETFUL.advance(...args)],
])('%s agrees with XState’s public transition()', (_name, send) => {
  const types = ['message', 'message', 'timer', 'timer', ...Object.keys(EVENTS)]
  const event = fc.record({ type: fc.constantFrom(...types), mode: fc.constantFrom('auto', 'semi_auto', 'manual') })
  const context = { ...INITIAL_CONTEXT, facts: { ...INITIAL_CONTEXT.facts, longestDelayMs: null } }
  let timersFired = 0
  fc.assert(
    fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
      let state = { value: NEW_DIALOG.value, context, timers: {} }
      for (const drawn of events) {
        const due = drawn.type === 'timer' && nextTimer(state.timers)
        const sent = due ? timerEvent(dialogMachine, due.name) : drawn
        if (due) timersFired++
        const [expected, effects] = transition(dialogMachine, dialogMachine.resolveState(state), sent)
        const paramsOf = (type) => effects.filter((effect) => effect.type === type).map(({ params }) => params)
        const result = send(state, sent, 0)
        state = result.state
        expect([state.value, state.context]).toEqual([expected.value, expected.context])
        expect(result.outputs).toEqual(paramsOf('xstate.emit').map((params) => params.event))
        const started = paramsOf('xstate.raise').filter(({ delay }) => Number.isFinite(delay))
        expect(Object.values(state.timers)).toEqual(expect.arrayContaining(started.map(({ delay }) => delay)))
      }
    }),
    { seed: 1, numRuns: 60 },
  )
  expect(timersFired).toBeGreaterThan(10)
})

test('no guard is built of an unnamed one, which a known path would not run again', () => {
  const parts = Object.values(dialogMachine.implementations.guards).flatMap((guard) => guard.guards ?? [])
  expect(parts).toContain('isPlainReply')
  expect(parts.filter((part) => typeof part === 'function' && !part.stateValue)).toEqual([])
})

test('in an ordinary actor, no delay is longer than setTimeout takes', () => {
  const clock = new SimulatedClock()
  const delays = []
  const setTimeout = (run, ms) => delays.push(ms) && clock.setTimeout(run, ms)
  const actor = createActor(dialogMachine, {
    clock: { setTimeout, clearTimeout: (id) => clock.clearTimeout(id) },
  }).start()
  actor.send({ type: 'escalation.requested' })
  expect(delays).toEqual([600_000, 2 ** 31 - 1])
  expect(actor.getSnapshot().hasTag('unclaimed')).toBe(true)
})

test('step takes a state that a program kept from the first release', () => {
  const kept = {
    ...NEW_DIALOG,
    format: 1,
    version: 2,
    mode: 'manual',
    value: { open: { mode: 'manual', operator: 'idle', payment: 'payment_confirmation', callback: 'idle' } },
    memory: { ...NEW_DIALOG.memory, modeOverride: 'manual', unansweredSinceMs: 0, payment: { id: 'p', sinceMs: 0 } },
    timers: { 'xstate.after.payment.dialog.open.payment.payment_confirmation': 5000 },
  }
  const { state, entry } = step(kept, { kind: 'timer' }, ENVIRONMENT)
  expect([entry.type, entry.atMs, state.timers]).toEqual(['timer.payment', 5000, {}])
  expect(state.value.open).toMatchObject({ payment: 'idle', answer: 'unanswered' })
})

test('a plan has its reason as a code with parameters, in which text stays text', () => {
  const plan = new MemoryDialog().say({ funnel: { response: { type: 'ask_field', field: '$& {field}' } } })
  expect(plan).toMatchObject({
    reason: 'Stage requires $& {field} field',
    reason_code: 'stage_requires',
    reason_params: { field: '$& {field}' },
  })
})

test.each(Object.keys(REASONS).filter((code) => code !== 'plan_dead'))(
  'a stored sentence gives back its code, %s',
  (code) => {
    const names = [...REASONS[code].matchAll(/\{(\w+)\}/g)].map(([, name]) => name)
    const why = because(code, Object.fromEntries(names.map((name) => [name, `my\n${name}`])))
    const stored = { plan: { reason: why.reason, actions_to_execute: [] }, rules: [] }
    expect(readRecord(JSON.stringify(stored)).plan).toMatchObject(why)
  },
)
