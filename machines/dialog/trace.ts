// Has XState take one event, and writes down what it called, in order.
import type { StateValue } from 'xstate'
import { type ChartState, observe, sharedValue } from '../durable.js'
import { dialogMachine } from './chart.js'
import type { DialogContext } from './context.js'
import { type Effect, effect, type GuardArgs, type Params } from './effects.js'
import type { DialogEvent } from './events.js'
import { actions, type delays, guards } from './implementation.js'

type Guard = (args: GuardArgs, params: Params) => boolean

interface Call {
  params: Params
  /** The event that the chart had raised. Null for the one that it was sent. */
  raised: DialogEvent | null
}

export type Move =
  | ({ kind: 'guard'; test: Guard; held: boolean } & Call)
  | ({ kind: 'effect'; decide: Effect<Params>['decide'] } & Call)
  | { kind: 'start'; timer: keyof typeof delays }
  | { kind: 'stop'; timer: string }
  | { kind: 'rest'; value: StateValue }

let sent: DialogEvent | undefined
let moves: Move[] = []

function callOf(event: DialogEvent, params: Params): Call {
  return { params, raised: event === sent ? null : event }
}

function tracedGuard(test: Guard): Guard {
  return (args, params) => {
    const held = test(args, params)
    moves.push({ kind: 'guard', test, held: Boolean(held), ...callOf(args.event, params) })
    return held
  }
}

function tracedEffect({ decide }: Effect<Params>): Effect<Params> {
  return effect<Params>((context, event, params) => {
    moves.push({ kind: 'effect', decide, ...callOf(event, params) })
    return decide(context, event, params)
  })
}

function mapped<From, To>(named: object, change: (from: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(named).map(([name, from]) => [name, change(from)]))
}

// A raise, `stateIn` and `and` read no data, so the moves before them settle what they do.
const { raise, raiseAgain, ...effects } = actions
const traced = dialogMachine.provide({
  actions: mapped(effects satisfies Record<string, { decide: unknown }>, tracedEffect),
  guards: mapped(guards, (guard: Guard) => ('check' in guard ? guard : tracedGuard(guard))),
})

export function trace(state: ChartState<DialogContext>, event: DialogEvent): Move[] {
  sent = event
  moves = []
  const { value } = observe(traced, state, event, {
    emitted() {},
    timerEnded: (timer) => moves.push({ kind: 'stop', timer }),
    timerStarted: (timer) => moves.push({ kind: 'start', timer: timer as keyof typeof delays }),
  })
  return [...moves, { kind: 'rest', value: sharedValue(dialogMachine, value) }]
}
