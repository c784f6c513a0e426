// Turns what the chart put out into a plan, a governance record and an escalation log entry.
import type { Receipt } from '../../machines/dialog/context.js'
import type { Decision, DialogOutput, LimitReached, Refusal } from '../../machines/dialog/outputs.js'
import type { Action, Plan, PlannedAction } from '../../machines/vocabulary.js'
import type { EscalationEntry } from '../contract/escalation-entry.js'
import { detectEscalation } from '../governance/detector.js'
import type { GovernanceRecord, Verdict } from '../governance/govern.js'
import type { DialogState } from './state.js'
import { waitForEvent } from './waiting.js'

export interface Gathered {
  rules: string[]
  withheld: Action[]
  decision?: Decision
  receipt?: { receipt: Receipt; key?: string }
  clearance?: { text: string | null; actions: PlannedAction[] }
  limit?: LimitReached
  refusal?: Refusal
  isDuplicate?: true
}

export function gather(outputs: DialogOutput[], earlierRules: string[]): Gathered {
  const all: Gathered = { rules: earlierRules, withheld: [] }
  for (const output of outputs) {
    if (output.type === 'rule') all.rules.push(output.id)
    else if (output.type === 'withheld') all.withheld = all.withheld.concat(output.actions)
    else if (output.type === 'plan') {
      // An entry holds one plan, and losing the other without a word could lose a reply.
      if (all.decision) throw new Error('The chart made two plans in one step')
      all.decision = output.decision
    } else if (output.type === 'receipt') all.receipt = output
    else if (output.type === 'clearance') all.clearance = { text: output.text, actions: output.actions }
    else if (output.type === 'limit') all.limit = output.limit
    else if (output.type === 'refused') all.refusal = output.refusal
    else all.isDuplicate = true
  }
  return all
}

export function toPlan(planId: string, decision: Decision, actions: PlannedAction[], after: DialogState): Plan {
  return {
    plan_id: planId,
    should_respond: decision.reply,
    response_goal: decision.goal,
    actions_to_execute: actions,
    operator_mode: decision.mode,
    wait_for_event: waitForEvent(after),
    skip_response: !decision.reply,
    approved_text: decision.approvedText,
    also_answers: decision.alsoAnswers,
    feedback: decision.feedback,
    reason: decision.why.reason,
    reason_code: decision.why.reason_code,
    reason_params: decision.why.reason_params,
    agent: decision.agent,
  }
}

/** A limit in the chart rejects plans just as a governance check does. */
function limitRecord(
  { planIds, metric, value, threshold }: LimitReached,
  earlier?: GovernanceRecord,
): GovernanceRecord {
  const candidates = earlier?.candidates ?? planIds.map((id) => ({ plan_id: id, strategy: 'proposal' }))
  const rejections = candidates.map(({ plan_id: id }) => ({ plan_id: id, metric, value, threshold }))
  return { candidates, rejections: [...(earlier?.rejections ?? []), ...rejections], chosen: null }
}

export function governanceRecord(
  verdict: Verdict | null,
  limit: LimitReached | undefined,
  removed: Action[],
): GovernanceRecord | undefined {
  const record = limit ? limitRecord(limit, verdict?.record) : verdict?.record
  if (removed.length === 0) return record
  return { candidates: [], rejections: [], chosen: null, ...record, removed_actions: removed }
}

export function escalationEntry(
  { candidates, rejections, chosen }: GovernanceRecord,
  fallback: Verdict['allRejected'] | undefined,
  loop: { loopId: string; dialogId: string; planId: string; nowMs: number },
): EscalationEntry | null {
  if (chosen !== null && chosen !== 'fallback') return null
  const considered = candidates.filter(({ strategy }) => strategy !== chosen)
  return detectEscalation(
    {
      loopId: loop.loopId,
      setId: loop.planId,
      dialogId: loop.dialogId,
      planIds: considered.map(({ plan_id: id }) => id),
    },
    rejections.map(({ plan_id: planId, metric }) => ({ planId, metric })),
    { entryId: loop.planId, nowMs: loop.nowMs, fallbackTriggered: false, fallbackDetails: null, ...fallback },
  )
}
