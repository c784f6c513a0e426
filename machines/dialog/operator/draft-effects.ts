// A draft's life: held, worded, then released once, sent back or dropped.
import { clientFacing, closes, internal } from '../../action-kinds.js'
import { makeAction, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import type { Action } from '../../vocabulary.js'
import { agentInTurn, agentReplyLimit, type DialogContext, type Draft, routingOf } from '../context.js'
import { effect, limitReached, notice, plan, proposing, rule, withheld } from '../effects.js'
import { fieldOf, operatorOf } from '../events.js'
import { effectiveMode } from '../mode/rules.js'
import type { DialogOutput } from '../outputs.js'
import { countsAfterPerson, countsAfterReply, operatorReplied } from './counts.js'
import { callOperator, escalationProposal } from './routing-effects.js'

const MAX_ALSO_ANSWERS = 10
const MAX_INHERITED_ACTIONS = 50

function pendingDraft({ memory }: DialogContext): Draft {
  if (!memory.draft) throw new Error('The dialog is in operator_approval with no draft')
  return memory.draft
}

export function maxRedrafts(context: DialogContext): number {
  const agentLimit = agentInTurn(context)?.human_interaction === 'feedback' ? agentReplyLimit(context) : null
  return agentLimit ?? context.facts.policy.approval.max_redrafts
}

/** The client has waited since the first draft, so a later one keeps its deadline, unless nobody may get to read it. */
function nextDeadlineMs({ memory: { draft }, facts }: DialogContext): number | null {
  const { timeout_seconds: seconds, on_timeout: onTimeout } = facts.policy.approval
  if (seconds === null) return draft?.deadlineMs ?? null
  const timeoutMs = Math.ceil(seconds * 1000)
  if (!draft || draft.deadlineMs === null) return facts.nowMs + timeoutMs
  if (onTimeout !== 'approve') return draft.deadlineMs
  return Math.max(draft.deadlineMs, Math.min(facts.nowMs + timeoutMs, draft.sinceMs + 2 * timeoutMs))
}

function draftPlan(
  context: DialogContext,
  draft: Draft,
  actions: Action[],
  why: Reason,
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
    why: effectiveMode(context) === 'semi_auto' ? because('semi_auto') : why,
  })
}

export const draftEffects = {
  holdDraft: effect((context) => {
    const { memory, facts } = context
    const { proposal, source } = routingOf(context)
    const replaced = memory.draft
    const held = replaced?.heldActions ?? []
    const inherited = proposal.replacedBy
      ? []
      : held.filter((item) => !closes(facts.policy, item)).slice(-MAX_INHERITED_ACTIONS)
    const keepsGoal = replaced !== null && proposal.goal === null
    const draft: Draft = {
      planId: facts.planId,
      reply: keepsGoal ? replaced.reply : proposal.reply,
      goal: keepsGoal ? replaced.goal : proposal.goal,
      heldActions: tidyActions([...inherited, ...clientFacing(facts.policy, proposal.actions)]),
      text: null,
      source,
      alsoAnswers: replaced ? [...replaced.alsoAnswers, replaced.source].slice(-MAX_ALSO_ANSWERS) : [],
      needsPerson: proposal.replacedBy === 'fallback' || (keepsGoal && replaced.needsPerson),
      loopId: facts.traceId,
      rejectedPlanIds: [],
      sinceMs: replaced?.sinceMs ?? facts.nowMs,
      deadlineMs: nextDeadlineMs(context),
    }
    const why = proposal.replacedBy === 'fallback' ? proposal.why : because('draft_pending')
    return {
      remember: { draft },
      output: [
        rule('route.draft'),
        draftPlan(context, draft, internal(facts.policy, proposal.actions), why),
        ...withheld(held.filter((item) => !inherited.includes(item))),
      ],
    }
  }),

  keepDraftText: effect((context, event) => ({
    remember: { draft: { ...pendingDraft(context), text: fieldOf(event, 'text') ?? '' } },
  })),

  releaseDraft: effect<{ by: 'person' | 'bot' }>((context, event, { by }) => {
    const { memory } = context
    const { goal, heldActions: actions, alsoAnswers, source, ...draft } = pendingDraft(context)
    const text = fieldOf(event, 'text')
    const reply = draft.reply || text !== undefined
    const approvedText = text ?? draft.text
    const counts = reply ? countsAfterReply(context, goal, by) : by === 'person' && countsAfterPerson(memory)
    // An approval with no text leaves the words to the bot, so a person stepping in must still silence it.
    const author = by === 'person' && approvedText !== null ? 'person' : 'bot'
    const proposal = { reply, goal, actions, why: because(by === 'person' ? 'approved' : 'draft_overdue_sent') }
    return {
      remember: {
        ...counts,
        ...(by === 'person' && reply && { operatorReplied: operatorReplied(context, operatorOf(event)) }),
        draft: null,
      },
      route: { proposal, source, unchecked: null },
      output: [
        rule(by === 'person' ? 'approval.approved' : 'approval.timeout.approve'),
        plan(context, { ...proposal, author, approvedText, alsoAnswers }),
      ],
    }
  }),

  redraft: effect((context, event) => {
    const rejected = pendingDraft(context)
    const draft: Draft = {
      ...rejected,
      planId: context.facts.planId,
      text: null,
      needsPerson: true,
      rejectedPlanIds: [...rejected.rejectedPlanIds, rejected.planId],
      deadlineMs: nextDeadlineMs(context),
    }
    return {
      remember: { draft },
      output: [rule('approval.redraft'), draftPlan(context, draft, [], because('redraft'), fieldOf(event, 'reason'))],
    }
  }),

  logRedraftLimit: effect((context) => {
    const { loopId, rejectedPlanIds, planId } = pendingDraft(context)
    const planIds = [...rejectedPlanIds, planId]
    const threshold = maxRedrafts(context)
    return {
      output: limitReached({ loopId, planIds, metric: 'approval.max_redrafts', value: planIds.length, threshold }),
    }
  }),

  callOperator: effect<{ reason: 'redrafts_used_up' | 'draft_overdue' }>((context, { type }, { reason }) => {
    const proposal = escalationProposal(context, because(reason))
    return { route: proposing(context, type, proposal), output: callOperator(context, proposal) }
  }),

  notifyOfDraft: effect<{ reason: 'draft_overdue_dropped' | 'manual' }>((context, _event, { reason }) => ({
    output: [notice(context, because(reason), pendingDraft(context).goal)],
  })),

  leaveDraftUnanswered: effect((context) => ({
    remember: { unansweredSinceMs: context.memory.unansweredSinceMs ?? pendingDraft(context).sinceMs },
  })),

  dropDraft: effect(({ memory: { draft } }) =>
    draft ? { remember: { draft: null }, output: withheld(draft.heldActions) } : {},
  ),
}
