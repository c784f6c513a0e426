// A person has the dialog: escalation, replies, release and closing.
import { makeAction, tidyActions } from '../../action-list.js'
import type { DialogContext } from '../context.js'
import { action, actionOn, type DialogAction, plan, rule, withheld } from '../effects.js'
import { type DialogOutput, isReport } from '../events.js'
import { countsAfterPerson } from './replies.js'
import { escalationProposal } from './routing.js'

function releaseToBot(ruleId: string, reason: string, notice?: 'action_required'): DialogAction {
  return action((context) => {
    // Collectors keep this flag, and would escalate the very next message again.
    const clearFlag = makeAction('update_context', { fields: { requires_escalation: false } })
    return {
      remember: { ...countsAfterPerson(context.memory), asked: null, fallbacks: 0, unansweredSinceMs: null },
      output: [rule(ruleId), plan(context, { actions: tidyActions([clearFlag], notice), reason })],
    }
  })
}

function callAgain(context: DialogContext, reason: string, config: Record<string, unknown>): DialogOutput {
  const actions = [makeAction('notify_operator', { type: 'escalation', ...config })]
  return plan(context, { goal: escalationProposal(context, reason).goal, actions, reason })
}

export const operatorActions = {
  setOverride: actionOn('mode.set', (_context, { mode }) => ({ remember: { modeOverride: mode } })),

  setVip: actionOn('vip.set', (_context, { is_vip: isVip }) => ({ remember: { isVip } })),

  silenceBot: action(({ memory: { draft, unansweredSinceMs }, moment }) => ({
    remember: {
      silencedSeq: moment.seq,
      draft: null,
      escalatedSinceMs: unansweredSinceMs ?? draft?.sinceMs ?? moment.nowMs,
    },
    output: withheld(draft?.heldActions ?? []),
  })),

  endEscalation: action(() => ({ remember: { escalatedSinceMs: null, assignee: null, reminders: 0 } })),

  restartClientWait: action(({ moment }) => ({ remember: { escalatedSinceMs: moment.nowMs } })),

  assignOperator: action(({ memory }, event) => {
    if (!('operator_id' in event)) return {}
    // Another app seldom knows who wrote, and its report must not lock the assignee out.
    const assignee = (isReport(event) && !event.force && memory.assignee) || event.operator_id
    return { remember: { assignee, reminders: 0 }, output: [rule('operator.claims')] }
  }),

  sendOperatorReply: actionOn('operator.reply', (context, { text = null, already_sent: alreadySent }) => {
    const { memory, moment } = context
    const reply = plan(context, {
      author: 'person',
      reply: true,
      approvedText: text,
      reason: 'An operator wrote this reply',
    })
    return {
      remember: { ...countsAfterPerson(memory), asked: null, unansweredSinceMs: null, silencedSeq: moment.seq },
      output: alreadySent ? [rule('operator.replied_elsewhere')] : [rule('operator.replied'), reply],
    }
  }),

  remind: action((context) => {
    const reminder = context.memory.reminders + 1
    return {
      remember: { reminders: reminder },
      output: [rule('escalation.reminder'), callAgain(context, 'No operator has taken this dialog yet', { reminder })],
    }
  }),

  unassign: action((context) => ({
    remember: { assignee: null },
    output: [rule('escalation.reply_overdue'), callAgain(context, 'The operator has not answered the client', {})],
  })),

  release: releaseToBot('escalation.released', 'An operator gave the dialog back to the bot'),
  releaseIdle: releaseToBot('escalation.released_idle', 'The client was answered and the dialog went quiet'),
  releaseUnclaimed: releaseToBot(
    'escalation.released_unclaimed',
    'No operator took the dialog, so it goes back to the bot',
    'action_required',
  ),

  closeByOperator: actionOn('operator.close', (context, { reason }) => ({
    remember: { silencedSeq: context.moment.seq },
    output: [
      rule('operator.closed'),
      plan(context, {
        author: 'person',
        actions: [makeAction('close_dialog', reason === undefined ? {} : { reason })],
        reason: 'An operator closed the dialog',
      }),
    ],
  })),

  endEveryWait: action(({ memory }) => ({
    remember: {
      draft: null,
      payment: null,
      callback: null,
      unansweredSinceMs: null,
      team: null,
      autoReplies: 0,
      asked: null,
      fallbacks: 0,
    },
    output: withheld(memory.draft?.heldActions ?? []),
  })),

  handleReopened: action((_context, event) => ({ output: [rule('dialog.reopened')], raise: [event] })),
}
