import type { Team } from '../../machines/team.js'
import type { DialogView } from '../contract/answers.js'
import type { DialogKey, DialogState } from './state.js'
import { statusOf, waitForEvent, waitingOf } from './waiting.js'

function iso(ms: number): string {
  return new Date(ms).toISOString()
}

function isoOrNull(ms: number | null | undefined): string | null {
  return ms == null ? null : iso(ms)
}

function waitingView(state: DialogState): DialogView['waiting'] {
  const waiting = waitingOf(state)
  if (!waiting) return null
  return { for: waiting.kind, since: iso(waiting.sinceMs), deadline: isoOrNull(waiting.deadlineMs) }
}

export function dialogView(key: DialogKey, state: DialogState, team: Team | null): DialogView {
  const { memory } = state
  const { draft, message, payment } = memory
  const turn = memory.team?.turn
  return {
    tenant_id: key.tenantId,
    dialog_id: key.dialogId,
    status: statusOf(state),
    operator_mode: state.mode,
    mode_override: memory.modeOverride,
    is_vip: memory.isVip,
    wait_for_event: waitForEvent(state),
    waiting: waitingView(state),
    unanswered_since: isoOrNull(memory.unansweredSinceMs),
    assignee: memory.assignee,
    pending: draft && {
      plan_id: draft.planId,
      should_respond: draft.reply,
      draft: draft.text,
      response_goal: draft.goal,
      held_actions: draft.heldActions,
      also_answers: draft.alsoAnswers,
      deadline: isoOrNull(draft.deadlineMs),
    },
    payment: payment && { payment_id: payment.id, amount: payment.amount, currency: payment.currency },
    last_message: message && { text: message.text, at: iso(message.atMs) },
    agent: turn && team ? team.agentAt(turn) : null,
    state: state.value,
    version: state.version,
  }
}
