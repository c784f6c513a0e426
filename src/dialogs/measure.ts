import type { DialogEvent } from '../../machines/dialog/events.js'
import type { Decision } from '../../machines/dialog/outputs.js'
import { isUnprompted } from '../../machines/dialog/unsaid.js'
import type { Unanswered } from '../../machines/vocabulary.js'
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
  ['escalation.phrase', 'asked_for_person'],
  ['escalation.requested', 'requested'],
  ['operator.claims', 'takeover'],
]

/** What ends a client's wait for a person. A note or a word about a payment does not. */
const ATTENDING = ['approve', 'reject', 'reply', 'takeover', 'release', 'close', 'dismiss'].map(
  (what) => `operator.${what}`,
)

/** An operator who writes their own reply, takes over or closes has not used the draft either. */
const REJECTING = ['reject', 'reply', 'takeover', 'close'].map((what) => `operator.${what}`)

function draftOutcome({ memory: { draft } }: DialogState, event: DialogEvent, type: string): Measures['draft'] {
  if (!draft) return null
  const about = { goal: draft.goal?.type ?? null, isSpotCheck: draft.isSpotCheck }
  if (event.type === 'operator.approve') {
    const isUnchanged = event.text === undefined || event.text.trim() === draft.text?.trim()
    return { ...about, outcome: isUnchanged ? 'approved' : 'edited' }
  }
  if (REJECTING.includes(type)) return { ...about, outcome: 'rejected' }
  return type === 'timer.approval' ? { ...about, outcome: 'timed_out' } : null
}

function waitingForPersonSinceMs(state: DialogState): number | null {
  const { draft, escalatedSinceMs, unansweredSinceMs } = state.memory
  if (hasTag(state, 'operator_response')) return hasTag(state, 'unclaimed') ? escalatedSinceMs : null
  // A redraft's wait was counted when an operator sent the first draft back.
  if (draft) return draft.rejectedPlanIds.length === 0 && !isUnprompted(draft.source) ? draft.sinceMs : null
  return unansweredSinceMs
}

function messagesAmong(inputs: (Unanswered | undefined)[]): number {
  return inputs.filter((input) => input?.type === 'message').length
}

function answeredEarlier(
  before: DialogState,
  after: DialogState,
  type: string,
  decision: Decision | undefined,
): number {
  const { unsent } = before.memory
  const isTakenBack = unsent !== null && after.memory.superseded.includes(unsent.seq)
  const takenBack = isTakenBack ? messagesAmong([unsent.source, ...(unsent.alsoAnswers ?? [])]) : 0
  if (!decision?.reply || decision.author !== 'bot' || (type !== 'message' && type !== 'timer.burst'))
    return 0 - takenBack
  return messagesAmong([type === 'message' ? undefined : decision.source, ...decision.alsoAnswers]) - takenBack
}

export function measure(
  before: DialogState,
  after: DialogState,
  event: DialogEvent,
  type: string,
  { rules, decision }: { rules: string[]; decision: Decision | undefined },
): Measures {
  const sinceMs = ATTENDING.includes(type) ? waitingForPersonSinceMs(before) : null
  const escalates = hasTag(after, 'operator_response') && !hasTag(before, 'operator_response')
  return {
    draft: draftOutcome(before, event, type),
    answeredEarlier: answeredEarlier(before, after, type, decision),
    escalationCause: escalates ? (CAUSES.find(([rule]) => rules.includes(rule))?.[1] ?? 'message') : null,
    waitedMs: sinceMs === null ? null : after.atMs - sinceMs,
  }
}
