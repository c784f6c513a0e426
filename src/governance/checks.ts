import type { Counts } from '../../machines/dialog/memory.js'
import type { Goal } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import type { Signals } from '../contract/signals.js'

export interface Situation {
  signals: Signals
  limits: Settings['governance']
  counts: Counts
}

export interface Breach {
  value: number
  threshold: number
}

export interface Check {
  metric: string
  /** Invariants also bind the fallback. The other checks do not, since a person reads that draft. */
  isInvariant: boolean
  /** What the holding reply should say when this check rejected every plan. */
  fallbackPrompt: string
  breach(goal: Goal, situation: Situation): Breach | null
}

export function sells(goal: Goal): boolean {
  return goal.include_price || goal.include_cta
}

export function commits(goal: Goal): boolean {
  return goal.type === 'confirm' || goal.type === 'closing'
}

function below(value: number | null, threshold: number | null): Breach | null {
  return value !== null && threshold !== null && value < threshold ? { value, threshold } : null
}

function above(value: number | null, threshold: number | null): Breach | null {
  return value !== null && threshold !== null && value > threshold ? { value, threshold } : null
}

function reached(value: number, threshold: number | null): Breach | null {
  return threshold !== null && value >= threshold ? { value, threshold } : null
}

const APOLOGISE = 'The client is upset. Apologise, say that a colleague is looking into it, and offer nothing for sale.'

/** To add a check, add its definition here. */
export const CHECKS: readonly Check[] = [
  {
    metric: 'emotion.valence',
    isInvariant: false,
    fallbackPrompt: APOLOGISE,
    breach: (_goal, { signals, limits }) => below(signals.valence, limits.emotion.min_valence),
  },
  {
    metric: 'emotion.arousal',
    isInvariant: false,
    fallbackPrompt: APOLOGISE,
    breach: (_goal, { signals, limits }) =>
      below(signals.valence, 0) && above(signals.arousal, limits.emotion.max_arousal_if_negative),
  },
  {
    metric: 'emotion.valence_to_sell',
    isInvariant: false,
    fallbackPrompt: APOLOGISE,
    breach: (goal, { signals, limits }) =>
      sells(goal) ? below(signals.valence, limits.emotion.min_valence_to_sell) : null,
  },
  {
    metric: 'trust.score',
    isInvariant: false,
    fallbackPrompt: 'Some details are uncertain. Confirm nothing, and ask the client to say them again in other words.',
    breach: (goal, { signals, limits }) => (commits(goal) ? below(signals.trust, limits.trust.min_score) : null),
  },
  {
    metric: 'invariants.max_field_attempts',
    isInvariant: true,
    fallbackPrompt: 'The same question has not worked. Explain why it is needed, and ask in other words.',
    breach: (goal, { counts: { asked }, limits }) =>
      asked?.field === goal.field_to_ask ? reached(asked.times, limits.invariants.max_field_attempts) : null,
  },
  {
    metric: 'invariants.max_consecutive_auto_reply',
    isInvariant: true,
    fallbackPrompt: 'Tell the client that a colleague will take over.',
    breach: (_goal, { counts, limits }) => reached(counts.autoReplies, limits.invariants.max_consecutive_auto_reply),
  },
]
