import { whyDrafted } from '../../machines/dialog/operator/draft-plan.js'
import { because } from '../../machines/reasons.js'
import type { Team } from '../../machines/team.js'
import { type DialogView, SCHEDULED_KINDS } from '../contract/answers.js'
import type { Client } from '../contract/conversation.js'
import type { Contact } from '../contract/shown.js'
import { needsOf } from './needs.js'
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

/** Each kind is the name of its timer. */
function scheduledIn({ timers }: DialogState): DialogView['scheduled'] {
  const running = SCHEDULED_KINDS.filter((kind) => timers[kind] !== undefined)
  return running.map((kind) => ({ kind, at: iso(timers[kind] as number) })).sort((a, b) => a.at.localeCompare(b.at))
}

/** What the view shows beside the chart's state. */
export interface Beside {
  contact: Contact
  /** Since when the dialog's next plan has been failing, if that is long enough to need a person. */
  failingSinceMs: number | null
}

export function dialogView(
  key: DialogKey,
  state: DialogState,
  team: Team | null,
  { contact, failingSinceMs }: Beside,
): DialogView {
  const { memory } = state
  const { draft, message, payment } = memory
  const updatedAt = iso(state.atMs)
  const turn = memory.team?.turn
  return {
    tenant_id: key.tenantId,
    dialog_id: key.dialogId,
    client: clientOf(contact),
    channel: contact.channel ?? null,
    status: statusOf(state),
    needs: needsOf(state, failingSinceMs).map(({ kind, sinceMs, why }) => ({ kind, since: iso(sinceMs), ...why })),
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
      answers: draft.source,
      also_answers: draft.alsoAnswers,
      deadline: isoOrNull(draft.deadlineMs),
      ...(whyDrafted(draft) ?? because('draft_waits')),
    },
    payment: payment && { payment_id: payment.id, amount: payment.amount, currency: payment.currency },
    scheduled: scheduledIn(state),
    last_message: message && {
      text: message.text,
      media: message.media ?? null,
      at: message.atMs === state.atMs ? updatedAt : iso(message.atMs),
    },
    agent: turn && team ? team.agentAt(turn) : null,
    state: state.value,
    updated_at: updatedAt,
    version: state.version,
  }
}

export function clientOf({ id, name, phone, email, username }: Contact): Client {
  return { id: id ?? null, name: name ?? null, phone: phone ?? null, email: email ?? null, username: username ?? null }
}
