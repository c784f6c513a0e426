import { isInternal } from '../../machines/action-list.js'
import { makeGoal } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import { type Candidate, withoutPricing } from './candidates.js'
import type { Check } from './checks.js'

/** The loop planned again with another strategy: a reply that holds the client until a person has looked. */
export function holdingReply(proposed: Candidate, failed: Check, settings: Settings): Candidate {
  return {
    strategy: 'fallback',
    goal: makeGoal('inform', 'formal', { prompt_override: failed.fallbackPrompt }),
    actions: withoutPricing(proposed.actions, settings).filter(isInternal),
    reason: `Fallback: ${failed.metric} rejected every plan, so a holding reply waits for approval`,
  }
}
