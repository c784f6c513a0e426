// Outputs after which nothing is stored.
import { action, type DialogAction, type Effect } from '../effects.js'
import type { Refusal } from '../events.js'

function refused(refusal: Refusal): Effect {
  return { output: [{ type: 'refused', refusal }] }
}

function refuse(code: Refusal['code'], detail: string): DialogAction {
  return action(() => refused({ code, detail }))
}

export const refusalActions = {
  markDuplicate: action(() => ({ output: [{ type: 'duplicate' }] })),
  refuseStalePlan: refuse('stale_plan', 'This is not the pending plan: it was replaced, decided or timed out.'),
  refuseUnknownPlan: refuse('stale_plan', 'This dialog has no such plan.'),
  refuseOtherTurn: refuse('stale_plan', "This plan is not from the present agent's turn."),
  refuseOtherText: refuse('not_allowed', 'This plan already has another draft text, which an operator may have read.'),
  refuseNeedlessText: refuse('not_allowed', 'The pending plan has no reply, so it takes no draft text.'),
  refuseNotEscalated: refuse('not_allowed', 'The dialog is not escalated, so there is nothing to release.'),
  refuseClosed: refuse('not_allowed', 'The dialog is closed.'),
  refuseNoActionPlan: refuse('not_allowed', 'No action plan runs in this dialog.'),

  refuseAssigned: action(({ memory }) =>
    refused({ code: 'assigned', detail: `${memory.assignee} has this dialog. Set "force" to act anyway.` }),
  ),

  refuseHandoff: action(({ memory, moment }) => {
    const turn = memory.team?.turn
    const allowed = (turn && moment.team?.allowedHandoffs(turn)) ?? []
    return refused({ code: 'not_allowed', detail: "The module's pattern does not allow this handoff.", allowed })
  }),
}
