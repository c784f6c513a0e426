// What the chart emits. The step gathers these into a history entry and its plan.
import type { Reason } from '../reasons.js'
import type { Agent } from '../team.js'
import type { Action, Goal, Mode, PlannedAction, Unanswered } from '../vocabulary.js'
import type { Receipt } from './context.js'

/** `draft`: nothing goes to the client yet. `person`: an operator read or wrote what goes. */
export type Author = 'bot' | 'draft' | 'person'

/** A plan, less what is known only once the chart has come to rest. */
export interface Decision {
  author: Author
  reply: boolean
  goal: Goal | null
  actions: Action[]
  /** The chart made these actions itself, so a tenant's `action_kinds` have no say in them. */
  hasOwnActions?: true
  why: Reason
  mode: Mode
  agent: Agent | null
  approvedText: string | null
  /** The input that its reply answers. */
  source?: Unanswered
  alsoAnswers: Unanswered[]
  feedback: string | null
}

export interface Refusal {
  code: 'stale_plan' | 'assigned' | 'not_allowed' | 'unseen' | 'invalid_input' | 'dialog_full'
  detail: string
  allowed?: string[]
}

export interface LimitReached {
  loopId: string
  planIds: string[]
  metric: string
  value: number
  threshold: number
}

export type DialogOutput =
  | { type: 'plan'; decision: Decision }
  | { type: 'rule'; id: string }
  | { type: 'withheld'; actions: Action[] }
  /** Under the input's own key, unless it has another. */
  | { type: 'receipt'; receipt: Receipt; key?: string }
  /** The answer to `reply.ready` is to send, with these words. */
  | { type: 'clearance'; text: string | null; actions: PlannedAction[] }
  | { type: 'limit'; limit: LimitReached }
  | { type: 'refused'; refusal: Refusal }
  | { type: 'duplicate' }
