// What may still be done with a plan, now that the dialog has moved on.
import { tidyActions } from '../../machines/action-list.js'
import { ownMode } from '../../machines/dialog/mode/rules.js'
import { waives } from '../../machines/dialog/operator/approval-rules.js'
import type { Author } from '../../machines/dialog/outputs.js'
import type { Policy } from '../../machines/dialog/policy.js'
import {
  callsForSettled,
  isLinkSuperseded,
  isNoticeSuperseded,
  isReplySuperseded,
  withoutSettledAsks,
} from '../../machines/dialog/replies/superseded.js'
import { isUnprompted } from '../../machines/dialog/unsaid.js'
import { because } from '../../machines/reasons.js'
import { isStricter, type Plan, type PlannedAction, type Unanswered } from '../../machines/vocabulary.js'
import type { EntryRecord } from './entry.js'
import type { DialogState } from './state.js'

export interface StoredPlan {
  seq: number
  plan: Plan
  author: Author
  /** From its history entry. */
  rules?: string[]
  answers?: Unanswered | undefined
  /** The plan was dead, and a later reply has gone out since. */
  isOvertaken?: boolean
}

/** For a record that has a plan. */
export function storedPlan(
  seq: number,
  { plan, rules, answers }: EntryRecord,
  author: Author,
  isOvertaken = false,
): StoredPlan {
  return { seq, plan: plan as Plan, author, rules, answers, isOvertaken }
}

export function reachesClient({ plan, author }: StoredPlan): boolean {
  return author !== 'draft' && (plan.should_respond || plan.actions_to_execute.some((action) => action.client_facing))
}

/** The kind and the words of a plan that is a notice. */
export function noticeIn(plan: Plan | null): { notice: 'handover' | 'away'; text: string } | undefined {
  if (plan?.reason_code !== 'handover_notice' && plan?.reason_code !== 'away_notice') return undefined
  return plan.actions_to_execute[0]?.action_config as ReturnType<typeof noticeIn>
}

export function actionsStillDue({ seq, plan }: StoredPlan, { memory }: DialogState): PlannedAction[] {
  return withoutSettledAsks(memory, seq, plan.actions_to_execute)
}

/** The mode is worked out from today's settings, so switching a tenant to manual also stops replies under way. */
function botMaySpeak({ seq, plan, rules }: StoredPlan, { memory }: DialogState, policy: Policy): boolean {
  if (seq <= memory.silencedSeq) return false
  const mode = ownMode(memory, policy)
  if (!isStricter(mode, plan.operator_mode)) return true
  return mode === 'semi_auto' && rules?.includes('route.waived') === true && waives(memory, policy, plan.response_goal)
}

/** Its call to action is to pay, and the payment has been made or called off. */
function asksToPayAgain(stored: StoredPlan, state: DialogState): boolean {
  const { seq, plan, answers } = stored
  if (!plan.response_goal?.include_cta) return false
  const inputs = answers ? [...plan.also_answers, answers] : plan.also_answers
  const hasLostAsks = actionsStillDue(stored, state).length < plan.actions_to_execute.length
  return hasLostAsks || callsForSettled(state.memory, seq, inputs)
}

/** A follow-up or a reminder that a stricter mode has stopped, now or earlier. */
function isStoppedNudge(stored: StoredPlan, state: DialogState, policy: Policy): boolean {
  const { seq, plan, rules, answers } = stored
  if (!isUnprompted(answers)) return false
  const restsOnAuto = plan.operator_mode === 'auto' && !rules?.includes('route.waived')
  return (restsOnAuto && seq < state.memory.autoEndedSeq) || !botMaySpeak(stored, state, policy)
}

/** Only a payment has superseded it, and neither another reply nor a person has taken its client on. */
export function lacksSuccessor(stored: StoredPlan, state: DialogState): boolean {
  const { seq, plan, author, answers, isOvertaken } = stored
  if (author !== 'bot' || !plan.should_respond || isOvertaken || seq <= state.memory.silencedSeq) return false
  return asksToPayAgain(stored, state) && !isUnprompted(answers) && !isReplySuperseded(state.memory, seq, answers)
}

/** It may not be sent, and that is no cause for alarm. */
export function isSuperseded(stored: StoredPlan, state: DialogState, policy: Policy): boolean {
  const { seq, plan, author, answers } = stored
  if (!reachesClient(stored)) return false
  if (noticeIn(plan)) return isNoticeSuperseded(state.memory, seq)
  if (plan.reason_code === 'payment_link') return isLinkSuperseded(state.memory, seq)
  if (!plan.should_respond) return !actionsStillDue(stored, state).some((action) => action.client_facing)
  if (author === 'person') return false
  return (
    isReplySuperseded(state.memory, seq, answers) ||
    asksToPayAgain(stored, state) ||
    isStoppedNudge(stored, state, policy)
  )
}

export function maySend(stored: StoredPlan, state: DialogState, policy: Policy): boolean {
  if (!reachesClient(stored) || stored.isOvertaken || isSuperseded(stored, state, policy)) return false
  return stored.author === 'person' || noticeIn(stored.plan) !== undefined || botMaySpeak(stored, state, policy)
}

/** The plan as a destination gets it. One that may no longer be sent keeps only its internal actions. */
export function planAsOfNow(stored: StoredPlan, state: DialogState, policy: Policy): Plan {
  const actions = actionsStillDue(stored, state)
  if (!reachesClient(stored) || maySend(stored, state, policy)) return { ...stored.plan, actions_to_execute: actions }
  const kept = actions.filter((action) => !action.client_facing)
  const isQuiet = isSuperseded(stored, state, policy)
  return {
    ...stored.plan,
    should_respond: false,
    skip_response: true,
    approved_text: null,
    actions_to_execute: isQuiet
      ? kept
      : tidyActions(kept, 'action_required').map((action) => ({ ...action, client_facing: false })),
    // The outbox tells the chart of a `muted` plan, which then proposes the successor.
    ...because(isQuiet && !lacksSuccessor(stored, state) ? 'superseded' : 'muted'),
  }
}

export function isMuted({ reason_code: code }: Plan): boolean {
  return code === 'muted' || code === 'superseded'
}
