import type { DialogEvent } from '../../machines/dialog/events.js'
import type { Measures } from './entry.js'
import type { DialogState } from './state.js'
import { hasTag } from './waiting.js'

/** The rules that can begin an escalation, most specific first, each with the cause that the stats report. */
const CAUSES: [rule: string, cause: string][] = [
  ['governance.all_rejected', 'governance'],
  ['approval.max_redrafts', 'redraft_limit'],
  ['approval.timeout.escalate', 'approval_timeout'],
  ['agent.max_consecutive_auto_reply', 'agent_limit'],
  ['agent.max_handoffs', 'agent_limit'],
  ['agent.to_operator', 'agent_handoff'],
  ['payment.mismatch', 'payment_mismatch'],
  ['delivery.failed', 'delivery_failed'],
  ['escalation.requested', 'requested'],
  ['operator.claims', 'takeover'],
]

/** What ends a client's wait for a person. A note or a word about a payment does not. */
const ATTENDING = ['approve', 'reject', 'reply', 'takeover', 'release', 'close', 'dismiss'].map(
  (what) => `operator.${what}`,
)

function draftOutcome({ memory: { draft } }: DialogState, event: DialogEvent, type: string): Measures['draft'] {
  if (!draft) return null
  const goal = draft.goal?.type ?? null
  if (event.type === 'operator.approve') {
    const isUnchanged = event.text === undefined || event.text.trim() === draft.text?.trim()
    return { goal, outcome: isUnchanged ? 'approved' : 'edited' }
  }
  if (event.type === 'operator.reject') return { goal, outcome: 'rejected' }
  return type === 'timer.approval' ? { goal, outcome: 'timed_out' } : null
}

function waitingForPersonSinceMs(state: DialogState): number | null {
  const { draft, escalatedSinceMs, unansweredSinceMs } = state.memory
  if (hasTag(state, 'operator_response')) return hasTag(state, 'unclaimed') ? escalatedSinceMs : null
  // A redraft's wait was counted when an operator sent the first draft back.
  if (draft) return draft.rejectedPlanIds.length === 0 ? draft.sinceMs : null
  return unansweredSinceMs
}

export function measure(
  before: DialogState,
  after: DialogState,
  event: DialogEvent,
  type: string,
  rules: string[],
): Measures {
  const sinceMs = ATTENDING.includes(type) ? waitingForPersonSinceMs(before) : null
  const escalates = hasTag(after, 'operator_response') && !hasTag(before, 'operator_response')
  return {
    draft: draftOutcome(before, event, type),
    escalationCause: escalates ? (CAUSES.find(([rule]) => rules.includes(rule))?.[1] ?? 'message') : null,
    waitedMs: sinceMs === null ? null : after.atMs - sinceMs,
  }
}
