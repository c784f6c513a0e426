// Outputs after which nothing is stored.
import { fillIn } from '../reasons.js'
import { effect } from './effects.js'
import type { Refusal } from './outputs.js'

export const REFUSALS = {
  stale_plan: ['stale_plan', 'This is not the pending plan: it was replaced, decided or timed out.'],
  unknown_plan: ['stale_plan', 'This dialog has no such plan.'],
  other_turn: ['stale_plan', "This plan is not from the present agent's turn."],
  assigned: ['assigned', '{assignee} has this dialog. Set "force" to act anyway.'],
  other_text: ['not_allowed', 'This plan already has another draft text, which an operator may have read.'],
  needless_text: ['not_allowed', 'The pending plan has no reply, so it takes no draft text.'],
  not_escalated: ['not_allowed', 'The dialog is not escalated, so there is nothing to release.'],
  unseen: ['unseen', 'The client or another operator has written since seen_seq. Read it first.'],
  unseen_payment: ['unseen', 'The draft has gained a request for payment since seen_seq. Read it first.'],
  no_writer: ['invalid_input', 'is required, since the draft has none and no model is connected to write it'],
  no_text: ['invalid_input', 'is required, since the plan has a reply and no approved_text'],
  not_for_client: ['not_allowed', 'This plan is a draft, or has nothing for the client.'],
  no_provider: ['not_allowed', 'No payment provider is connected, so no payment can be made.'],
  payments_forbidden: ['not_allowed', 'The setting governance.invariants.forbidden_actions forbids request_payment.'],
  no_wait: ['not_allowed', 'The dialog has no such wait.'],
  closed: ['not_allowed', 'The dialog is closed.'],
  no_action_plan: ['not_allowed', 'No action plan runs in this dialog.'],
  handoff: ['not_allowed', "The module's pattern does not allow this handoff."],
  unhandled: ['not_allowed', 'The dialog does not take {type} in its present state.'],
} as const satisfies Record<string, [Refusal['code'], string]>

export type RefusalName = keyof typeof REFUSALS

export const refusalEffects = {
  markDuplicate: effect(() => ({ output: [{ type: 'duplicate' }] })),

  refuse: effect<{ as: RefusalName }>(({ memory, facts }, { type }, { as }) => {
    const [code, sentence] = REFUSALS[as]
    const refusal: Refusal = { code, detail: fillIn(sentence, { assignee: memory.assignee ?? '', type }) }
    const turn = memory.team?.turn
    if (as === 'handoff') refusal.allowed = (turn && facts.team?.allowedHandoffs(turn)) ?? []
    return { output: [{ type: 'refused', refusal }] }
  }),
}
