// What each timer does under the default settings. It is found by running the chart, so a picture cannot say otherwise.
import { type AnyStateMachine, type AnyTransitionDefinition, initialTransition } from 'xstate'
import { type DialogContext, INITIAL_CONTEXT } from '../../machines/dialog/context.js'
import { RAISED } from '../../machines/dialog/events.js'
import { advance, type ChartState, timerEvent } from '../../machines/durable.js'
import { MODES } from '../../machines/vocabulary.js'

/** The transition that each timer takes, and after how many milliseconds. A timer that is off has none. */
export type DefaultTimers = ReadonlyMap<AnyTransitionDefinition, number>

type State = ChartState<DialogContext>

/** Ends the wait on a timer that restarts for ever. */
const MOST_RESTARTS = 100

const UNITS = [
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const

export function durationText(ms: number): string {
  const [unit, unitMs] = UNITS.find(([, unitMs]) => ms >= unitMs && ms % unitMs === 0) ?? ['s', 1000]
  return `${ms / unitMs} ${unit}`
}

function outsideEvents(machine: AnyStateMachine): { type: string }[] {
  const types = (machine.events as string[]).filter(
    (type) => !/\*|^xstate\./.test(type) && !RAISED.some((raised) => raised === type),
  )
  return [...types.map((type) => ({ type })), ...MODES.map((mode) => ({ type: 'mode.set', mode }))]
}

/** Sends every event from each state that it has not met before. The clock stays at 0, so a due time is a duration. */
export function defaultTimers(machine: AnyStateMachine, policy = INITIAL_CONTEXT.facts.policy): DefaultTimers {
  const found = new Map<AnyTransitionDefinition, number>()
  const met = new Set<string>()
  const queue: State[] = []
  const send = (state: State, event: { type: string }): State => advance(machine, state, event, 0).state

  function meet(state: State, restarts = 0): void {
    const snapshot = machine.resolveState(state)
    const before = met.size
    for (const { id } of snapshot._nodes) met.add(id)
    if (met.size > before) queue.push(state)
    for (const [name, delayMs] of Object.entries(state.timers)) {
      const event = timerEvent(machine, name)
      const [taken] = machine.getTransitionData(snapshot, event)
      if (!taken) continue
      const isNew = !found.has(taken)
      if (isNew) found.set(taken, delayMs)
      // Some timers start only when another has run out of repeats.
      const isRepeating = (isNew || restarts > 0) && restarts < MOST_RESTARTS
      if (isRepeating) meet(send({ ...state, timers: {} }, event), restarts + 1)
    }
  }

  const context = { ...INITIAL_CONTEXT, facts: { ...INITIAL_CONTEXT.facts, policy, longestDelayMs: null } }
  meet({ value: initialTransition(machine)[0].value, context, timers: {} })
  for (const state of queue) for (const event of outsideEvents(machine)) meet(send(state, event))
  return found
}
