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
  type StateValueMap,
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
/** By the very object that `sharedValue` gives, so that asking about one of those costs nothing. */
const ofSharedValue = new WeakMap<object, AnyMachineSnapshot>()

/** A chart has few state values, and resolving one costs more than a transition, so each is resolved once. */
function resolve(machine: AnyStateMachine, value: StateValue): AnyMachineSnapshot {
  const snapshot = ofSharedValue.get(value as object)
  return snapshot?.machine === machine ? snapshot : lookUp(machine, value)
}

function frozen(value: StateValueMap): StateValueMap {
  for (const part of Object.values(value)) if (typeof part === 'object') frozen(part)
  return Object.freeze(value)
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
      if (typeof snapshot.value === 'object') ofSharedValue.set(frozen(snapshot.value), snapshot)
      return snapshot
    }
  } catch {}
  throw new UnreadableStateError(`${key?.slice(0, 200)} is not a state of the ${machine.id} chart`)
}

export function assertStateOf(machine: AnyStateMachine, value: StateValue): void {
  resolve(machine, value)
}

/** The one object that stands for this state, in every dialog, so it is frozen. */
export function sharedValue(machine: AnyStateMachine, value: StateValue): StateValue {
  return resolve(machine, value).value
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

/** What is told of one event's work, in the order in which it happens. */
export interface Observer<Output> {
  emitted(output: Output): void
  /** It has fired, or its state was left. */
  timerEnded(name: string): void
  timerStarted(name: string, delayMs: number): void
}

export function observe<Machine extends AnyStateMachine>(
  machine: Machine,
  { value, context }: Omit<ChartState<ContextFrom<Machine>>, 'timers'>,
  event: EventFromLogic<Machine>,
  observer: Observer<EmittedFrom<Machine>>,
): Omit<ChartState<ContextFrom<Machine>>, 'timers'> {
  const names = timerNames(machine)
  const fired = names.get(event.type)
  if (fired) observer.timerEnded(fired)
  const execute = ({ type, params }: Executed): void => {
    if (type === 'xstate.emit') observer.emitted(params.event as EmittedFrom<Machine>)
    else if (type === 'xstate.cancel' && names.has(params.sendId))
      observer.timerEnded(names.get(params.sendId) as string)
    else if (type === 'xstate.raise' && params.id && names.has(params.id))
      observer.timerStarted(names.get(params.id) as string, params.delay as number)
  }
  const next = machine.transition({ ...resolve(machine, value), context }, event, {
    ...INERT_SCOPE,
    actionExecutor: (effect) => execute(effect as Executed),
  })
  return { value: next.value, context: next.context }
}

/** An endless delay leaves its timer off. */
export function startTimer(timers: Record<string, number>, name: string, delayMs: number, nowMs: number): void {
  if (Number.isFinite(delayMs)) timers[name] = nowMs + Math.ceil(delayMs)
}

export interface Advanced<Context, Output> {
  state: ChartState<Context>
  outputs: Output[]
}

/** Sends one event to a stored chart. Pure: the time is passed in, and the outputs are returned. */
export function advance<Machine extends AnyStateMachine>(
  machine: Machine,
  state: ChartState<ContextFrom<Machine>>,
  event: EventFromLogic<Machine>,
  nowMs: number,
): Advanced<ContextFrom<Machine>, EmittedFrom<Machine>> {
  const timers = { ...state.timers }
  const outputs: EmittedFrom<Machine>[] = []
  const { value, context } = observe(machine, state, event, {
    emitted: (output) => outputs.push(output),
    timerEnded: (name) => delete timers[name],
    timerStarted: (name, delayMs) => startTimer(timers, name, delayMs, nowMs),
  })
  return { state: { value, context, timers }, outputs }
}

export function nextTimer(timers: Timers): { name: string; dueMs: number } | null {
  let next: { name: string; dueMs: number } | null = null
  for (const [name, dueMs] of Object.entries(timers)) {
    if (next === null || dueMs < next.dueMs) next = { name, dueMs }
  }
  return next
}
