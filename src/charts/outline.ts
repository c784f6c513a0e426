// What a picture of a machine shows: its states, the arrows between them, and the events that move nothing.
import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate'

export interface Trigger {
  /** Empty for a transition that needs no event. */
  event: string
  /** `else` for the last resort among guarded transitions. */
  guard: string | null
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
  /** Transitions from the state to itself. */
  restarts: Trigger[]
  /** Events that it handles without a change of state. */
  stays: string[]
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

function pathOf(node: AnyStateNode): string {
  return node.path.join('.')
}

function eventName(type: string): string {
  if (type.startsWith('xstate.done.')) return 'done'
  return type.replace(/^xstate\.after\.([^.]+)\..*/, 'after $1')
}

function guardName({ guard }: AnyTransitionDefinition, position: number): string | null {
  if (guard === undefined) return position > 0 ? 'else' : null
  return typeof guard === 'string' ? guard : (guard as { type: string }).type
}

function describe(node: AnyStateNode, arrows: Arrow[]): OutlineState {
  const from = pathOf(node)
  const restarts: Trigger[] = []
  const stays = new Set<string>()
  for (const [type, transitions] of [...node.transitions, ['', node.always ?? []] as const]) {
    for (const [position, transition] of transitions.entries()) {
      const trigger = { event: eventName(type), guard: guardName(transition, position) }
      if (!transition.target?.length) stays.add(trigger.event)
      for (const to of transition.target?.map(pathOf) ?? []) {
        const merged = to === from ? restarts : arrows.find((arrow) => arrow.from === from && arrow.to === to)?.triggers
        if (merged) merged.push(trigger)
        else arrows.push({ from, to, isFromAnyChild: isInside(to, from), triggers: [trigger] })
      }
    }
  }
  const initial = node.type === 'compound' ? node.initial.target[0] : undefined
  return {
    path: from,
    name: node.key,
    description: node.description ?? '',
    type: node.type,
    initial: initial ? pathOf(initial) : null,
    children: Object.values(node.states).map((child) => describe(child, arrows)),
    restarts,
    stays: [...stays],
  }
}

export function outline(machine: AnyStateMachine): Outline {
  const arrows: Arrow[] = []
  return { root: describe(machine.root, arrows), arrows }
}
