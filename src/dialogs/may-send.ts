import { tidyActions } from '../../machines/action-list.js'
import { ownMode } from '../../machines/dialog/mode/rules.js'
import type { Author } from '../../machines/dialog/outputs.js'
import type { Policy } from '../../machines/dialog/policy.js'
import { because } from '../../machines/reasons.js'
import { isStricter, type Plan } from '../../machines/vocabulary.js'
import type { DialogState } from './state.js'

export interface StoredPlan {
  seq: number
  plan: Plan
  author: Author
  /** The plan was dead, and a later reply has gone out since. */
  isOvertaken?: boolean
}

export function reachesClient({ plan, author }: StoredPlan): boolean {
  return author !== 'draft' && (plan.should_respond || plan.actions_to_execute.some((action) => action.client_facing))
}

/** The mode is worked out from today's settings, so switching a tenant to manual also stops replies under way. */
export function maySend(stored: StoredPlan, { memory }: DialogState, policy: Policy): boolean {
  if (!reachesClient(stored) || stored.isOvertaken) return false
  if (stored.author === 'person') return true
  return stored.seq > memory.silencedSeq && !isStricter(ownMode(memory, policy), stored.plan.operator_mode)
}

export function muted(plan: Plan): Plan {
  const kept = plan.actions_to_execute.filter((action) => !action.client_facing)
  return {
    ...plan,
    should_respond: false,
    skip_response: true,
    approved_text: null,
    actions_to_execute: tidyActions(kept, 'action_required').map((action) => ({ ...action, client_facing: false })),
    ...because('muted'),
  }
}
