import { internal } from '../../machines/action-kinds.js'
import { because } from '../../machines/reasons.js'
import { makeGoal } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import { withoutPricing } from '../planning/action-planner.js'
import type { Candidate } from './candidates.js'
import type { Check } from './checks.js'

/** The loop planned again with another strategy: a reply that holds the client until a person has looked. */
export function holdingReply(proposed: Candidate, failed: Check, settings: Settings): Candidate {
  return {
    strategy: 'fallback',
    goal: makeGoal('inform', 'formal', { prompt_override: failed.fallbackPrompt }),
    actions: internal(settings, withoutPricing(proposed.actions, settings)),
    why: because('fallback', { check: failed.metric }),
  }
}
