// Runs a chart between two reads of storage: no actor lives on, and `after` timers become due times.
import { isDeepStrictEqual } from 'node:util'
import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type ContextFrom,
  createActor,
  createMachine,
  type EmittedFrom,
  type EventFromLogic,
  type StateValue,
} from 'xstate'

/** Running `after` timers: the event that each sends back, and when it is due, in epoch milliseconds. */
export type Timers = Readonly<Record<string, number>>

export interface ChartState<Context> {
  value: StateValue
  context: Context
  timers: Timers
}

/** A named delay returns this to leave its timer off. */
export const NEVER = Number.POSITIVE_INFINITY

export class UnreadableStateError extends Error {}

type Effect =
  | { type: 'xstate.raise'; params: { id?: string; delay?: number } }
  | { type: 'xstate.cancel'; params: { sendId: string } }
  | { type: 'xstate.emit'; params: { event: unknown } }

const unstarted = createActor(createMachine({}))
const ignore = (): void => {}

/** What XState's `transition()` builds on each call, by starting the whole chart anew. Ours spawn nothing, so one serves. */
const INERT_SCOPE: AnyActorScope = {
  self: unstarted,
  system: unstarted.system,
  id: '',
  sessionId: '',
  logger: ignore,
  defer: ignore,
  emit: ignore,
  stopChild: ignore,
  actionExecutor: ignore,
}

const resolvedValues = new WeakMap<AnyStateMachine, Map<string, AnyMachineSnapshot>>()

/** A chart has few state values, and resolving one costs more than a transition, so each is resolved once. */
function resolve(machine: AnyStateMachine, value: StateValue): AnyMachineSnapshot {
  const known = resolvedValues.get(machine) ?? new Map<string, AnyMachineSnapshot>()
  const key = JSON.stringify(value)
  const found = known.get(key)
  if (found) return found
  try {
    const snapshot = machine.resolveState({ value, context: {} })
    // XState would silently start a missing region at its initial state.
    if (isDeepStrictEqual(snapshot.value, value)) {
      resolvedValues.set(machine, known.set(key, snapshot))
      return snapshot
    }
  } catch {}
  throw new UnreadableStateError(`${key?.slice(0, 200)} is not a state of the ${machine.id} chart`)
}

export function assertStateOf(machine: AnyStateMachine, value: StateValue): void {
  resolve(machine, value)
}

/** Sends one event to a stored chart. Pure: the time is passed in, and the outputs are returned. */
export function advance<Machine extends AnyStateMachine>(
  machine: Machine,
  state: ChartState<ContextFrom<Machine>>,
  event: EventFromLogic<Machine>,
  nowMs: number,
): { state: ChartState<ContextFrom<Machine>>; outputs: EmittedFrom<Machine>[] } {
  const snapshot = { ...resolve(machine, state.value), context: state.context }
  const effects: Effect[] = []
  const next = machine.transition(snapshot, event, {
    ...INERT_SCOPE,
    actionExecutor: (effect) => effects.push(effect as Effect),
  })
  const timers = { ...state.timers }
  const outputs: EmittedFrom<Machine>[] = []
  delete timers[event.type]
  for (const { type, params } of effects) {
    if (type === 'xstate.emit') outputs.push(params.event as EmittedFrom<Machine>)
    else if (type === 'xstate.cancel') delete timers[params.sendId]
    else if (type === 'xstate.raise' && params.id && params.delay !== undefined && params.delay !== NEVER) {
      timers[params.id] = nowMs + Math.ceil(params.delay)
    }
  }
  return { state: { value: next.value, context: next.context, timers }, outputs }
}

export function nextTimer(timers: Timers): { type: string; dueMs: number } | null {
  let next: { type: string; dueMs: number } | null = null
  for (const [type, dueMs] of Object.entries(timers)) {
    if (next === null || dueMs < next.dueMs) next = { type, dueMs }
  }
  return next
}
