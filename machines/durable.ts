// Runs a chart between two reads of storage: no actor lives on, and `after` timers become due times.
import { isDeepStrictEqual } from 'node:util'
import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  type ContextFrom,
  createActor,
  createMachine,
  type EmittedFrom,
  type EventFromLogic,
  type StateValue,
} from 'xstate'

/** Running `after` timers by the name of their delay, and when each is due, in epoch milliseconds. */
export type Timers = Readonly<Record<string, number>>

export interface ChartState<Context> {
  value: StateValue
  context: Context
  timers: Timers
}

export class UnreadableStateError extends Error {}

type Executed =
  | { type: 'xstate.raise'; params: { id?: string; delay?: number } }
  | { type: 'xstate.cancel'; params: { sendId: string } }
  | { type: 'xstate.emit'; params: { event: unknown } }

const unstarted = createActor(createMachine({}))
const ignore = (): void => {}

/**
 * What XState's `transition()` builds on each call, by starting the whole chart anew: 126 µs against 16. Ours spawn
 * nothing, so one serves. It leans on XState's internals, so the version is pinned and a test compares the two.
 */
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
let latest: { machine: AnyStateMachine; value: StateValue; snapshot: AnyMachineSnapshot } | undefined

/** A chart has few state values, and resolving one costs more than a transition, so each is resolved once. */
function resolve(machine: AnyStateMachine, value: StateValue): AnyMachineSnapshot {
  // One input asks about the same value several times.
  if (latest?.value !== value || latest?.machine !== machine)
    latest = { machine, value, snapshot: lookUp(machine, value) }
  return latest.snapshot
}

function lookUp(machine: AnyStateMachine, value: StateValue): AnyMachineSnapshot {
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

export function tagsOf(machine: AnyStateMachine, value: StateValue): ReadonlySet<string> {
  return resolve(machine, value).tags
}

export function nodesUnder(node: AnyStateNode): AnyStateNode[] {
  return [node, ...Object.values(node.states).flatMap(nodesUnder)]
}

/** The timers of the states with this tag, and of the states inside them. */
export function timersOfTag(machine: AnyStateMachine, tag: string): string[] {
  const tagged = nodesUnder(machine.root).filter((node) => node.tags.includes(tag))
  return [...new Set(tagged.flatMap(nodesUnder).flatMap((node) => node.after.map(({ delay }) => String(delay))))]
}

const timerTables = new WeakMap<AnyStateMachine, Map<string, string>>()

/** XState's own name for each timer, and the name of its delay. Only the second is ever stored. */
function timerNames(machine: AnyStateMachine): Map<string, string> {
  const known = timerTables.get(machine)
  if (known) return known
  const timers = nodesUnder(machine.root).flatMap((node) => node.after)
  const names = new Map(timers.map(({ eventType, delay }) => [eventType, String(delay)]))
  if (new Set(names.values()).size < names.size) throw new Error(`Two states of ${machine.id} share a delay's name`)
  timerTables.set(machine, names)
  return names
}

/** The event that a timer sends when it is due. */
export function timerEvent<Machine extends AnyStateMachine>(machine: Machine, name: string): EventFromLogic<Machine> {
  const [type] = [...timerNames(machine)].find(([, delay]) => delay === name) ?? []
  if (!type) throw new UnreadableStateError(`${name.slice(0, 200)} is not a timer of the ${machine.id} chart`)
  return { type } as EventFromLogic<Machine>
}

/** Sends one event to a stored chart. Pure: the time is passed in, and the outputs are returned. */
export function advance<Machine extends AnyStateMachine>(
  machine: Machine,
  state: ChartState<ContextFrom<Machine>>,
  event: EventFromLogic<Machine>,
  nowMs: number,
): { state: ChartState<ContextFrom<Machine>>; outputs: EmittedFrom<Machine>[] } {
  const snapshot = { ...resolve(machine, state.value), context: state.context }
  const effects: Executed[] = []
  const next = machine.transition(snapshot, event, {
    ...INERT_SCOPE,
    actionExecutor: (effect) => effects.push(effect as Executed),
  })
  // The same object if nothing moved, which lets a caller see that without comparing.
  const value = next._nodes === snapshot._nodes ? state.value : next.value
  latest = { machine, value, snapshot: next }
  const timers = { ...state.timers }
  const outputs: EmittedFrom<Machine>[] = []
  const names = timerNames(machine)
  delete timers[names.get(event.type) ?? '']
  for (const { type, params } of effects) {
    if (type === 'xstate.emit') outputs.push(params.event as EmittedFrom<Machine>)
    else if (type === 'xstate.cancel') delete timers[names.get(params.sendId) ?? '']
    else if (type === 'xstate.raise') {
      const name = names.get(params.id ?? '')
      // An endless delay leaves its timer off.
      if (name && Number.isFinite(params.delay)) timers[name] = nowMs + Math.ceil(params.delay as number)
    }
  }
  return { state: { value, context: next.context, timers }, outputs }
}

export function nextTimer(timers: Timers): { name: string; dueMs: number } | null {
  let next: { name: string; dueMs: number } | null = null
  for (const [name, dueMs] of Object.entries(timers)) {
    if (next === null || dueMs < next.dueMs) next = { name, dueMs }
  }
  return next
}
