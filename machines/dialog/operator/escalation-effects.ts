// A person has the dialog: escalation, replies, release and closing.
import { makeAction, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import { makeGoal } from '../../vocabulary.js'
import type { DialogContext } from '../context.js'
import { effect, plan, rule, withheld } from '../effects.js'
import { fieldOf, isReport, operatorOf } from '../events.js'
import type { Memory } from '../memory.js'
import type { DialogOutput } from '../outputs.js'
import { promptFor } from '../policy.js'
import { untilOpening } from '../schedule/notice-effects.js'
import { waitingSinceMs } from '../unsaid.js'
import { countsAfterPerson, operatorReplied } from './counts.js'
import { escalationProposal } from './routing-effects.js'

/** Collectors keep this flag, and would escalate the very next message again. */
const CLEAR_FLAG = makeAction('update_context', { fields: { requires_escalation: false } })

function afterRelease({ memory, facts }: DialogContext): Partial<Memory> {
  return {
    ...countsAfterPerson(memory),
    asked: null,
    fallbacks: 0,
    unansweredSinceMs: null,
    noticesEndedSeq: facts.seq,
  }
}

function callAgain(context: DialogContext, why: Reason, config: Record<string, unknown>): DialogOutput {
  const actions = [makeAction('notify_operator', { type: 'escalation', ...config })]
  return plan(context, { goal: escalationProposal(context, why).goal, actions, why })
}

export const escalationEffects = {
  silenceBot: effect((context) => {
    const { draft, unansweredSinceMs } = context.memory
    const escalatedSinceMs = unansweredSinceMs ?? waitingSinceMs(context)
    return {
      remember: { silencedSeq: context.facts.seq, draft: null, unsent: null, escalatedSinceMs },
      output: withheld(draft?.heldActions ?? []),
    }
  }),

  endEscalation: effect(() => ({ remember: { escalatedSinceMs: null, assignee: null, reminders: 0 } })),

  restartClientWait: effect(({ facts }) => ({ remember: { escalatedSinceMs: facts.nowMs } })),

  assignOperator: effect(({ memory }, event) => {
    // Another app seldom knows who wrote, and its report must not lock the assignee out.
    const assignee = (isReport(event) && !fieldOf(event, 'force') && memory.assignee) || operatorOf(event)
    return { remember: { assignee, reminders: 0 }, output: [rule('operator.claims')] }
  }),

  sendOperatorReply: effect((context, event) => {
    const { memory, facts } = context
    const approvedText = fieldOf(event, 'text') ?? null
    const reply = plan(context, { author: 'person', reply: true, approvedText, why: because('operator_replied') })
    return {
      remember: {
        ...countsAfterPerson(memory),
        asked: null,
        unansweredSinceMs: null,
        silencedSeq: facts.seq,
        notice: null,
        ...untilOpening(context),
        operatorReplied: operatorReplied(context, operatorOf(event)),
      },
      output: isReport(event) ? [rule('operator.replied_elsewhere')] : [rule('operator.replied'), reply],
    }
  }),

  remind: effect((context) => {
    const reminder = context.memory.reminders + 1
    return {
      remember: { reminders: reminder },
      output: [rule('escalation.reminder'), callAgain(context, because('unclaimed'), { reminder })],
    }
  }),

  unassign: effect((context) => ({
    remember: { assignee: null },
    output: [rule('escalation.reply_overdue'), callAgain(context, because('reply_overdue'), {})],
  })),

  releaseToBot: effect<{ reason: 'released' | 'released_idle' | 'released_unclaimed' }>(
    (context, _event, { reason }) => {
      const actions = tidyActions([CLEAR_FLAG], reason === 'released_unclaimed' ? 'action_required' : undefined)
      return {
        remember: afterRelease(context),
        output: [rule(`escalation.${reason}`), plan(context, { actions, hasOwnActions: true, why: because(reason) })],
      }
    },
  ),

  proposeOwedAnswer: effect((context, { type }) => {
    const { memory } = context
    const { seq, policy } = context.facts
    const goal = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, 'inform') })
    const proposal = { reply: true, goal, actions: [CLEAR_FLAG], why: because('answer_owed') }
    return {
      remember: afterRelease(context),
      route: { proposal, source: { seq, type, text: memory.message?.text ?? null }, unchecked: null },
      output: [rule('escalation.released')],
    }
  }),

  closeByOperator: effect((context, event) => {
    const reason = fieldOf(event, 'reason')
    const actions = [makeAction('close_dialog', reason === undefined ? {} : { reason })]
    return {
      remember: { silencedSeq: context.facts.seq, noticesEndedSeq: context.facts.seq, notice: null },
      output: [
        rule('operator.closed'),
        plan(context, { author: 'person', actions, hasOwnActions: true, why: because('operator_closed') }),
      ],
    }
  }),

  endEveryWait: effect(({ memory }) => ({
    remember: {
      draft: null,
      payment: null,
      callback: null,
      unansweredSinceMs: null,
      owed: null,
      team: null,
      autoReplies: 0,
      asked: null,
      fallbacks: 0,
    },
    output: withheld(memory.draft?.heldActions ?? []),
  })),
}
