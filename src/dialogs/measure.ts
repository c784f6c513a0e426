import type { DialogEvent } from '../../machines/dialog/events.js'
import type { Decision } from '../../machines/dialog/outputs.js'
import { isUnprompted } from '../../machines/dialog/unsaid.js'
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

function draftOutcome(before: DialogState, after: DialogState, event: DialogEvent, type: string): Measures['draft'] {
  const { draft } = before.memory
  if (!draft) return null
  const about = { goal: draft.goal?.type ?? null, isSpotCheck: draft.isSpotCheck }
  if (event.type === 'operator.approve') {
    const isUnchanged = event.text === undefined || event.text.trim() === draft.text?.trim()
    return { ...about, outcome: isUnchanged ? 'approved' : 'edited' }
  }
  const isDroppedByMode = type === 'mode.set' && after.memory.draft === null
  if (REJECTING.includes(type) || isDroppedByMode) return { ...about, outcome: 'rejected' }
  return type === 'timer.approval' ? { ...about, outcome: 'timed_out' } : null
}

/** Null if no client waits for an operator to act. */
export function waitingForPersonSinceMs(state: DialogState): number | null {
  const { draft, escalatedSinceMs, unansweredSinceMs, owed } = state.memory
  if (hasTag(state, 'operator_response')) return hasTag(state, 'unclaimed') ? escalatedSinceMs : null
  // A redraft's wait was counted when an operator sent the first draft back.
  if (draft) return draft.rejectedPlanIds.length === 0 && !isUnprompted(draft.source) ? draft.sinceMs : null
  return unansweredSinceMs ?? owed?.sinceMs ?? null
}

/** Where the bot answers what the client wrote: at once, after a burst, or in place of a reply that may not be sent. */
const ANSWERING = ['message', 'timer.burst', 'reply.ready', 'delivery.failed']

function answeredEarlier({ version }: DialogState, type: string, decision: Decision | undefined): number {
  if (!decision?.reply || decision.author !== 'bot' || !ANSWERING.includes(type)) return 0
  const inputs = [decision.source, ...decision.alsoAnswers]
  return new Set(inputs.flatMap((input) => (input?.type === 'message' && input.seq !== version ? [input.seq] : [])))
    .size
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
    draft: draftOutcome(before, after, event, type),
    answeredEarlier: answeredEarlier(after, type, decision),
    escalationCause: escalates ? (CAUSES.find(([rule]) => rules.includes(rule))?.[1] ?? 'message') : null,
    waitedMs: sinceMs === null ? null : after.atMs - sinceMs,
  }
}
