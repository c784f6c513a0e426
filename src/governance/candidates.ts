import { internal, kindOf } from '../../machines/action-kinds.js'
import { isSend } from '../../machines/action-list.js'
import { because, type Reason } from '../../machines/reasons.js'
import { type Action, type Goal, makeGoal } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import type { Signals } from '../contract/signals.js'
import { withoutPricing } from '../planning/action-planner.js'
import { withPrompt } from '../planning/response-planner.js'
import { commits, sells } from './checks.js'

export interface Candidate {
  strategy: 'proposal' | 'without_selling' | 'check_first' | 'fallback'
  goal: Goal
  actions: Action[]
  why: Reason
}

/** The proposal and its safer forms, in order of preference. */
export function candidatesFor(proposed: Candidate, signals: Signals, settings: Settings): Candidate[] {
  const { goal, actions } = proposed
  const candidates = [proposed]
  if (sells(goal)) {
    candidates.push({
      strategy: 'without_selling',
      goal: withPrompt(makeGoal(goal.type, 'formal', { field_to_ask: goal.field_to_ask }), settings),
      actions: withoutPricing(actions, settings).filter(
        (action) => !isSend(action) || kindOf(settings, action) !== 'client_facing',
      ),
      why: because('client_unhappy'),
    })
  }
  const doubtful = signals.leastConfident
  if (commits(goal) && doubtful && doubtful.confidence < (settings.governance.trust.min_score ?? 0)) {
    candidates.push({
      strategy: 'check_first',
      goal: withPrompt(makeGoal('ask_field', settings.tone, { field_to_ask: doubtful.type }), settings),
      actions: internal(settings, withoutPricing(actions, settings)),
      why: because('value_doubtful', { field: doubtful.type }),
    })
  }
  return candidates
}
