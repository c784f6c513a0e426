// The all-rejected detector, for dialogs and for other agents' loops alike.
import type { EscalationEntry } from '../contract/escalation-entry.js'

export interface CandidateSet {
  loopId: string
  setId: string
  dialogId: string | null
  /** In order of preference. An id that is listed twice is one plan. */
  planIds: readonly string[]
}

export interface PlanRejection {
  planId: string
  metric?: string | null
  reason?: string | null
}

export interface EscalationOutcome {
  entryId: string
  nowMs: number
  fallbackTriggered: boolean
  fallbackDetails: string | null
}

const MAX_NAMED_CHECKS = 8
const MAX_CHECK_NAME_LENGTH = 100

/** One short line, whatever a caller wrote. */
function asCheckName(written: string | null | undefined): string {
  const line = (written ?? '').replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim()
  if (line.length <= MAX_CHECK_NAME_LENGTH) return line.replace(/\.$/, '')
  return `${line.slice(0, MAX_CHECK_NAME_LENGTH - 1).replace(/\p{Cs}$/u, '')}…`
}

function describeRejections(planCount: number, rejections: readonly PlanRejection[]): string {
  const written = new Set(rejections.map(({ metric, reason }) => metric?.trim() || reason))
  const names = new Set([...written].map(asCheckName))
  names.delete('')
  const subject = planCount === 1 ? 'The only candidate plan was' : `All ${planCount} candidate plans were`
  if (names.size === 0) return `${subject} rejected, with no check named.`
  const unnamed = names.size > MAX_NAMED_CHECKS ? `; and ${names.size - MAX_NAMED_CHECKS} more` : ''
  return `${subject} rejected: ${[...names].slice(0, MAX_NAMED_CHECKS).join('; ')}${unnamed}.`
}

/** The log entry for a set, or null unless the set has plans and each of them has one of `rejections`. */
export function detectEscalation(
  set: CandidateSet,
  rejections: readonly PlanRejection[],
  outcome: EscalationOutcome,
): EscalationEntry | null {
  const byPlan = new Map(set.planIds.map((planId): [string, PlanRejection[]] => [planId, []]))
  for (const rejection of rejections) byPlan.get(rejection.planId)?.push(rejection)
  const inCandidateOrder = [...byPlan.values()]
  if (byPlan.size === 0 || inCandidateOrder.some((ofPlan) => ofPlan.length === 0)) return null
  return {
    log_entry_id: outcome.entryId,
    loop_id: set.loopId,
    comparison_set_id: set.setId,
    dialog_id: set.dialogId,
    escalation_reason: describeRejections(byPlan.size, inCandidateOrder.flat()),
    rejected_plan_ids: [...byPlan.keys()],
    governance_summary: { total_plans_considered: byPlan.size, total_plans_rejected: byPlan.size },
    recommended_action: outcome.fallbackTriggered ? 'trigger_fallback_procedure' : 'operator_review_required',
    operator_alert_flag: !outcome.fallbackTriggered,
    fallback_triggered: outcome.fallbackTriggered,
    fallback_details: outcome.fallbackDetails,
    timestamp: new Date(outcome.nowMs).toISOString(),
  }
}
