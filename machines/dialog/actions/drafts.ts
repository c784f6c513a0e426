// A draft's life: held, worded, then released once, sent back or dropped.
import { clientFacing, closes, internal } from '../../action-kinds.js'
import { makeAction, tidyActions } from '../../action-list.js'
import type { Action } from '../../vocabulary.js'
import { agentInTurn, agentReplyLimit, type DialogContext, type Draft } from '../context.js'
import { action, actionOn, type Effect, plan, rule, withheld } from '../effects.js'
import type { DialogOutput } from '../events.js'
import { effectiveMode } from '../mode.js'
import { isForbidden } from '../policy.js'
import { closeIfAmong, countsAfterPerson, countsAfterReply } from './replies.js'
import { callOperator, escalationProposal, limitReached } from './routing.js'

const MAX_ALSO_ANSWERS = 10
const MAX_INHERITED_ACTIONS = 50

function pendingDraft({ memory }: DialogContext): Draft {
  if (!memory.draft) throw new Error('The dialog is in operator_approval with no draft')
  return memory.draft
}

export function maxRedrafts(context: DialogContext): number {
  const agentLimit = agentInTurn(context)?.human_interaction === 'feedback' ? agentReplyLimit(context) : null
  return agentLimit ?? context.moment.policy.approval.max_redrafts
}

/** The client has waited since the first draft, so a later one keeps its deadline, unless nobody may get to read it. */
function nextDeadlineMs({ memory: { draft }, moment }: DialogContext): number | null {
  const { timeout_seconds: seconds, on_timeout: onTimeout } = moment.policy.approval
  if (seconds === null) return draft?.deadlineMs ?? null
  const timeoutMs = Math.ceil(seconds * 1000)
  if (!draft || draft.deadlineMs === null) return moment.nowMs + timeoutMs
  if (onTimeout !== 'approve') return draft.deadlineMs
  return Math.max(draft.deadlineMs, Math.min(moment.nowMs + timeoutMs, draft.sinceMs + 2 * timeoutMs))
}

function draftPlan(
  context: DialogContext,
  draft: Draft,
  actions: Action[],
  ownReason: string,
  feedback?: string,
): DialogOutput {
  return plan(context, {
    author: 'draft',
    // Whatever made it a draft: executors send anything that says auto.
    mode: 'semi_auto',
    reply: draft.reply,
    goal: draft.goal,
    actions: tidyActions([...actions, makeAction('notify_operator_with_draft')]),
    alsoAnswers: draft.alsoAnswers,
    feedback: feedback ?? null,
    reason: effectiveMode(context) === 'semi_auto' ? 'Semi-auto: generate draft, wait for approval' : ownReason,
  })
}

function release(context: DialogContext, by: 'bot' | 'person', text: string | undefined, reason: string): Effect {
  const draft = pendingDraft(context)
  const reply = draft.reply || text !== undefined
  const approvedText = text ?? draft.text
  const { policy } = context.moment
  const counts = reply
    ? countsAfterReply(context, draft.goal, by)
    : by === 'person' && countsAfterPerson(context.memory)
  // An approval with no text leaves the words to the bot, so a person stepping in must still silence it.
  const author = by === 'person' && approvedText !== null ? 'person' : 'bot'
  const { goal, heldActions: actions, alsoAnswers } = draft
  return {
    remember: { ...counts, draft: null },
    output: [
      rule(by === 'person' ? 'approval.approved' : 'approval.timeout.approve'),
      plan(context, { author, reply, goal, actions, approvedText, alsoAnswers, reason }),
    ],
    raise: closeIfAmong(
      context,
      actions.filter((held) => !isForbidden(policy, held)),
    ),
  }
}

export const draftActions = {
  holdDraft: actionOn('proposal', (context, { proposal, source }) => {
    const { memory, moment } = context
    const replaced = memory.draft
    const held = replaced?.heldActions ?? []
    const inherited = proposal.replacedBy
      ? []
      : held.filter((item) => !closes(moment.policy, item)).slice(-MAX_INHERITED_ACTIONS)
    const keepsGoal = replaced !== null && proposal.goal === null
    const draft: Draft = {
      planId: moment.planId,
      reply: keepsGoal ? replaced.reply : proposal.reply,
      goal: keepsGoal ? replaced.goal : proposal.goal,
      heldActions: tidyActions([...inherited, ...clientFacing(moment.policy, proposal.actions)]),
      text: null,
      source,
      alsoAnswers: replaced ? [...replaced.alsoAnswers, replaced.source].slice(-MAX_ALSO_ANSWERS) : [],
      needsPerson: proposal.replacedBy === 'fallback' || (keepsGoal && replaced.needsPerson),
      loopId: moment.traceId,
      rejectedPlanIds: [],
      sinceMs: replaced?.sinceMs ?? moment.nowMs,
      deadlineMs: nextDeadlineMs(context),
    }
    const reason = proposal.replacedBy === 'fallback' ? proposal.reason : 'A draft is pending, so this reply waits too'
    return {
      remember: { draft },
      output: [
        rule('route.draft'),
        draftPlan(context, draft, internal(moment.policy, proposal.actions), reason),
        ...withheld(held.filter((item) => !inherited.includes(item))),
      ],
    }
  }),

  keepDraftText: actionOn('draft.ready', (context, { text }) => ({
    remember: { draft: { ...pendingDraft(context), text } },
  })),

  releaseApproved: actionOn('operator.approve', (context, { text }) =>
    release(context, 'person', text, 'An operator approved the draft'),
  ),

  releaseUnread: action((context) =>
    release(context, 'bot', undefined, 'No operator answered in time, so the draft goes out'),
  ),

  redraft: actionOn('operator.reject', (context, { reason }) => {
    const rejected = pendingDraft(context)
    const draft: Draft = {
      ...rejected,
      planId: context.moment.planId,
      text: null,
      needsPerson: true,
      rejectedPlanIds: [...rejected.rejectedPlanIds, rejected.planId],
      deadlineMs: nextDeadlineMs(context),
    }
    return {
      remember: { draft },
      output: [rule('approval.redraft'), draftPlan(context, draft, [], 'An operator asked for another draft', reason)],
    }
  }),

  escalateRedrafts: action((context) => {
    const { loopId, rejectedPlanIds, planId } = pendingDraft(context)
    const planIds = [...rejectedPlanIds, planId]
    const threshold = maxRedrafts(context)
    return {
      output: [
        ...limitReached({ loopId, planIds, metric: 'approval.max_redrafts', value: planIds.length, threshold }),
        ...callOperator(context, escalationProposal(context, 'Operators rejected every draft')),
      ],
    }
  }),

  escalateOverdueDraft: action((context) => ({
    output: [
      rule('approval.timeout.escalate'),
      ...callOperator(context, escalationProposal(context, 'No operator answered the draft in time')),
    ],
  })),

  notifyOfOverdueDraft: action((context) => ({
    output: [
      rule('approval.timeout.drop'),
      plan(context, {
        goal: pendingDraft(context).goal,
        actions: tidyActions([], 'action_required'),
        reason: 'No operator answered in time, so the draft was dropped',
      }),
    ],
  })),

  handDraftToOperator: action((context) => {
    const { goal, sinceMs } = pendingDraft(context)
    const reason = 'Manual mode: operator handles everything'
    return {
      remember: { unansweredSinceMs: context.memory.unansweredSinceMs ?? sinceMs },
      output: [rule('mode.drops_draft'), plan(context, { goal, actions: tidyActions([], 'action_required'), reason })],
    }
  }),

  dropDraft: action(({ memory: { draft } }) =>
    draft ? { remember: { draft: null }, output: withheld(draft.heldActions) } : {},
  ),
}
