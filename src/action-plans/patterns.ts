// The nine ways in which the agents of a module pass the turn.
import { looseName } from './names.js'

/** In the order of their ids, from 1. */
export const PATTERN_NAMES = [
  'Context-Aware Routing',
  'Escalation',
  'Feedback Loop',
  'Hierarchical',
  'Organic',
  'Pipeline',
  'Redundant',
  'Star',
  'Triage with Tasks',
] as const

export type PatternName = (typeof PATTERN_NAMES)[number]

export const DEFAULT_PATTERN: PatternName = 'Pipeline'

interface Pattern {
  /** The rule in words, for the chart and the diagram. */
  rule: string
  /** `from` and `to` are two different positions in `types`, the module's agent types. */
  allows(from: number, to: number, types: readonly string[]): boolean
  /** Whether the last agent may hand to an operator. */
  endsAtOperator?: true
}

function leads(position: number, types: readonly string[]): boolean {
  return position === 0 || types[position] === 'orchestrator'
}

const HUB: Pattern = {
  rule: 'The first agent hands to any other, and they hand back to it.',
  allows: (from, to) => from === 0 || to === 0,
}

export const PATTERNS: Readonly<Record<PatternName, Pattern>> = {
  'Context-Aware Routing': HUB,
  Escalation: {
    rule: 'Each agent hands to the next, and the last to an operator.',
    allows: (from, to) => to === from + 1,
    endsAtOperator: true,
  },
  'Feedback Loop': {
    rule: 'Each agent hands to the next. An evaluator or the last agent may send the work back to any earlier one.',
    allows: (from, to, types) =>
      to === from + 1 || (to < from && (types[from] === 'evaluator' || from === types.length - 1)),
  },
  Hierarchical: {
    rule: 'The first agent and orchestrators hand to any later agent. Each agent reports to the nearest of them before it.',
    allows: (from, to, types) =>
      to > from ? leads(from, types) : to === types.findLastIndex((_type, at) => at < from && leads(at, types)),
  },
  Organic: { rule: 'Any agent hands to any other.', allows: () => true },
  Pipeline: { rule: 'Each agent hands to the next.', allows: (from, to) => to === from + 1 },
  Redundant: {
    rule: 'The first agent hands to any other. The others hand to the next or the last.',
    allows: (from, to, types) => from === 0 || to === from + 1 || to === types.length - 1,
  },
  Star: HUB,
  'Triage with Tasks': {
    rule: 'The first agent hands to the second, which hands to any later one. Those hand back to the second.',
    allows: (from, to) => (from === 1 ? to > 1 : to === 1),
  },
}

export function patternId(name: PatternName): number {
  return PATTERN_NAMES.indexOf(name) + 1
}

export function patternCalled(name: string): PatternName | undefined {
  const wanted = looseName(name)
  return PATTERN_NAMES.find((known) => looseName(known) === wanted)
}

/** The positions that the agent at `from` may hand to. No agent hands to itself. */
export function handoffTargets(pattern: PatternName, types: readonly string[], from: number): number[] {
  return [...types.keys()].filter((to) => to !== from && PATTERNS[pattern].allows(from, to, types))
}
