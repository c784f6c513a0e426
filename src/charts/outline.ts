// What a picture of a machine shows: its states, the arrows between them, and the events that move nothing.
import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate'
import { type DefaultTimers, durationText } from './timers.js'

/** The `meta` that puts a transition in the overview. */
interface LabelMeta {
  /** A timer's has `{delay}` where its duration goes, unless it is off by default. */
  label?: string
  /** For a compound state's transition: the state inside it that the arrow starts at, if not the initial one. */
  from?: string
}

export interface Trigger {
  /** Empty for a transition that needs no event. */
  event: string
  /** `else` for the last resort among guarded transitions. */
  guard: string | null
  description: string
  /** Null if no state changes. */
  to: string | null
  /** Only a main transition has one. */
  label: string | null
  shownFrom: string | null
  /** Whether a timer ends this way under the default settings, or only under others. */
  timer: 'default' | 'optional' | null
}

export interface Arrow {
  from: string
  to: string
  /** From a compound state to a state inside it, so it applies whichever of those is active. */
  isFromAnyChild: boolean
  triggers: Trigger[]
}

export interface OutlineState {
  /** Dotted, such as `open.operator.idle`. Empty for the machine itself. */
  path: string
  name: string
  description: string
  type: AnyStateNode['type']
  initial: string | null
  children: OutlineState[]
  /** It is left at once, by the first guard that holds. */
  isChoice: boolean
  /** Its own transitions. Those of one event are in the order in which they are tried. */
  triggers: Trigger[]
}

export interface Outline {
  root: OutlineState
  arrows: Arrow[]
}

export function isInside(path: string, ancestor: string): boolean {
  return path !== ancestor && (ancestor === '' || path.startsWith(`${ancestor}.`))
}

export function triggerText({ event, guard }: Trigger): string {
  return [event, guard && `[${guard}]`].filter(Boolean).join(' ')
}

export function restartsOf({ path, triggers }: OutlineState): Trigger[] {
  return triggers.filter(({ to }) => to === path)
}

function pathOf(node: AnyStateNode): string {
  return node.path.join('.')
}

function eventName(type: string): string {
  if (type.startsWith('xstate.done.')) return 'done'
  return type.replace(/^xstate\.after\.([^.]+)\..*/, 'after $1')
}

function guardName({ guard }: AnyTransitionDefinition, position: number): string | null {
  if (guard === undefined) return position > 0 ? 'else' : null
  if (typeof guard === 'string') return guard
  const { type, params } = guard as { type: string; params?: object }
  return params ? `${type}(${Object.values(params).join(', ')})` : type
}

function triggerOf(transition: AnyTransitionDefinition, position: number, timers: DefaultTimers): Trigger {
  const { label = null, from = null } = (transition.meta ?? {}) as LabelMeta
  const isTimer = transition.eventType.startsWith('xstate.after.')
  const trigger = {
    event: eventName(transition.eventType),
    guard: guardName(transition, position),
    description: transition.description ?? '',
    to: transition.target?.[0] ? pathOf(transition.target[0]) : null,
    label,
    shownFrom: from,
  }
  if (!isTimer) return { ...trigger, timer: null }
  const delayMs = timers.get(transition)
  if (delayMs === undefined) return { ...trigger, label: label?.includes('{delay}') ? null : label, timer: 'optional' }
  if (!label?.includes('{delay}')) throw new Error(`"${trigger.event}" needs a meta.label with {delay} in it`)
  return { ...trigger, label: label.replace('{delay}', durationText(delayMs)), timer: 'default' }
}

/** Transitions between the same two states share an arrow, but a timer's default outcome has its own. */
export function addArrow(arrows: Arrow[], from: string, to: string, trigger: Trigger): void {
  const isAlike = ({ timer }: Trigger): boolean => (timer === 'default') === (trigger.timer === 'default')
  const shared = arrows.find((arrow) => arrow.from === from && arrow.to === to && arrow.triggers.every(isAlike))
  if (shared) shared.triggers.push(trigger)
  else arrows.push({ from, to, isFromAnyChild: isInside(to, from), triggers: [trigger] })
}

export function statesOf(state: OutlineState): OutlineState[] {
  return [state, ...state.children.flatMap(statesOf)]
}

function describe(node: AnyStateNode, arrows: Arrow[], timers: DefaultTimers): OutlineState {
  const from = pathOf(node)
  const triggers = [...node.transitions.values(), node.always ?? []].flatMap((transitions) =>
    transitions.map((transition, position) => triggerOf(transition, position, timers)),
  )
  for (const trigger of triggers)
    if (trigger.to !== null && trigger.to !== from) addArrow(arrows, from, trigger.to, trigger)
  const initial = node.type === 'compound' ? node.initial.target[0] : undefined
  return {
    path: from,
    name: node.key,
    description: node.description ?? '',
    type: node.type,
    initial: initial ? pathOf(initial) : null,
    children: Object.values(node.states).map((child) => describe(child, arrows, timers)),
    isChoice: node.always?.some(({ guard, target }) => !guard && target) ?? false,
    triggers,
  }
}

export function outline(machine: AnyStateMachine, timers: DefaultTimers = new Map()): Outline {
  const arrows: Arrow[] = []
  return { root: describe(machine.root, arrows, timers), arrows }
}
