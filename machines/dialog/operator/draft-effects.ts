// A draft's life: held, worded, then released once, sent back or dropped.
import { clientFacing, closes, internal } from '../../action-kinds.js'
import { tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import type { Action } from '../../vocabulary.js'
import { agentInTurn, agentReplyLimit, type DialogContext, hoursOf, type Routing, routingOf } from '../context.js'
import { effect, limitReached, notice, plan, proposing, rule, withheld } from '../effects.js'
import { fieldOf, operatorOf } from '../events.js'
import type { Draft } from '../memory.js'
import { effectiveMode } from '../mode/rules.js'
import { heldBy, joinedParts } from '../parts.js'
import { untilOpening } from '../schedule/notice-effects.js'
import { heritable, inherited, isUnprompted, stillOpen } from '../unsaid.js'
import { isWaivable, requiredBy, ruleForText } from './approval-rules.js'
import { countsAfterPerson, countsAfterReply, operatorReplied } from './counts.js'
import { withoutPayment, withPayment } from './draft-payment.js'
import { draftPlan, pendingDraft, whyDrafted } from './draft-plan.js'
import { callOperator, escalationProposal } from './routing-effects.js'

const MAX_ALSO_ANSWERS = 10

export function maxRedrafts(context: DialogContext): number {
  const agentLimit = agentInTurn(context)?.human_interaction === 'feedback' ? agentReplyLimit(context) : null
  return agentLimit ?? context.facts.policy.approval.max_redrafts
}

/** The client has waited since the first draft, so a later one keeps its deadline, unless nobody may get to read it. */
function nextDeadlineMs(context: DialogContext): number | null {
  const { memory, facts, routing } = context
  const draft = memory.draft ?? routing?.withdrawn
  const { timeout_seconds: seconds, on_timeout: onTimeout } = facts.policy.approval
  if (seconds === null) return draft?.deadlineMs ?? null
  const after = (fromMs: number, times: number): number =>
    hoursOf(context).afterOpenMs(fromMs, times * Math.ceil(seconds * 1000))
  if (!draft || draft.deadlineMs === null) return after(facts.nowMs, 1)
  if (onTimeout !== 'approve') return draft.deadlineMs
  return Math.max(draft.deadlineMs, Math.min(after(facts.nowMs, 1), after(draft.sinceMs, 2)))
}

/** Left out where the draft has all from its latest input, as most have. */
function partsAfter(replaced: Draft, routing: Routing, kept: Action[]): Draft['parts'] {
  if (kept.length === 0 && routing.proposal.goal !== null) return routing.parts
  return joinedParts(heldBy(replaced), routing, routing.arrived?.editedSeq)
}

function inSemiAutoOr(context: DialogContext, why: Reason): Reason {
  return effectiveMode(context) === 'semi_auto' ? because('semi_auto') : why
}

export const draftEffects = {
  holdDraft: effect((context) => {
    const { memory, facts } = context
    const routing = routingOf(context)
    const { proposal, source, alsoAnswers = [], withdrawn, caughtText, payment } = routing
    const replaced = memory.draft
    const held = replaced?.heldActions ?? []
    const kept = replaced ? inherited(context, heritable(replaced), replaced.source, routing) : []
    const keepsGoal = replaced !== null && proposal.goal === null
    const inputs = stillOpen(context, [...(replaced ? [...replaced.alsoAnswers, replaced.source] : []), ...alsoAnswers])
    const required = requiredBy(context) ?? replaced?.required
    const isFallback = proposal.replacedBy === 'fallback'
    const reply = keepsGoal ? replaced.reply || proposal.reply : proposal.reply
    const isUnwritten = reply && !facts.wiring.hasWriter
    const needsPerson = (keepsGoal && replaced.needsPerson) || withdrawn?.needsPerson === true
    const proposed: Draft = {
      planId: facts.planId,
      reply,
      goal: keepsGoal ? replaced.goal : proposal.goal,
      heldActions: tidyActions([...kept, ...clientFacing(facts.policy, proposal.actions)]),
      text: replaced ? null : (caughtText ?? null),
      source,
      alsoAnswers: inputs.slice(-Math.max(MAX_ALSO_ANSWERS, alsoAnswers.length, replaced?.alsoAnswers.length ?? 0)),
      parts: replaced ? partsAfter(replaced, routing, kept) : routing.parts,
      needsPerson: needsPerson || isFallback || isUnwritten || required !== undefined,
      required,
      isSpotCheck: isWaivable(context) || undefined,
      isUnwritten: isUnwritten || undefined,
      loopId: facts.traceId,
      rejectedPlanIds: [],
      sinceMs: (replaced ?? withdrawn)?.sinceMs ?? facts.nowMs,
      deadlineMs: nextDeadlineMs(context),
    }
    const { draft, output: aboutPayment } = withPayment(context, proposed, payment)
    const why = whyDrafted(draft) ?? inSemiAutoOr(context, isFallback ? proposal.why : because('draft_pending'))
    return {
      remember: { draft },
      output: [
        ...(required ? [rule('approval.required')] : draft.isSpotCheck ? [rule('approval.spot_check')] : []),
        ...(isUnwritten ? [rule('approval.no_writer')] : []),
        ...aboutPayment,
        rule('route.draft'),
        draftPlan(context, draft, internal(facts.policy, proposal.actions), why),
        ...withheld(held.filter((item) => !kept.includes(item))),
      ],
    }
  }),

  keepDraftText: effect((context, event) => {
    const { memory, facts } = context
    const text = fieldOf(event, 'text') ?? ''
    const draft = { ...pendingDraft(context), text }
    const required = draft.required ?? ruleForText(facts.policy, text)
    return {
      remember: {
        draft: required ? { ...draft, required, needsPerson: true } : draft,
        reportsReplies: memory.reportsReplies || event.type === 'reply.ready',
      },
    }
  }),

  releaseDraft: effect<{ by: 'person' | 'bot' }>((context, event, { by }) => {
    const { memory } = context
    const { goal, heldActions, alsoAnswers, source, ...draft } = pendingDraft(context)
    // A client who is writing again keeps the dialog open.
    const closing = memory.burst ? heldActions.filter((action) => closes(context.facts.policy, action)) : []
    const actions = heldActions.filter((action) => !closing.includes(action))
    const text = fieldOf(event, 'text')
    const reply = draft.reply || text !== undefined
    const approvedText = text ?? draft.text
    const counts =
      reply && !isUnprompted(source)
        ? countsAfterReply(context, goal, by)
        : by === 'person' && countsAfterPerson(memory)
    // An approval with no text leaves the words to the bot, so a person stepping in must still silence it.
    const author = by === 'person' && approvedText !== null ? 'person' : 'bot'
    const proposal = { reply, goal, actions, why: because(by === 'person' ? 'approved' : 'draft_overdue_sent') }
    return {
      remember: {
        ...counts,
        ...(by === 'person' &&
          reply && { operatorReplied: operatorReplied(context, operatorOf(event)), ...untilOpening(context) }),
        draft: null,
      },
      route: { proposal, source, unchecked: null },
      output: [
        rule(by === 'person' ? 'approval.approved' : 'approval.timeout.approve'),
        plan(context, { ...proposal, author, approvedText, source, alsoAnswers }),
        ...withheld(closing),
      ],
    }
  }),

  redraft: effect((context, event) => {
    const { draft: rejected, output: aboutPayment } = withoutPayment(pendingDraft(context))
    const draft: Draft = {
      ...rejected,
      planId: context.facts.planId,
      text: null,
      needsPerson: true,
      isUnwritten: (rejected.reply && !context.facts.wiring.hasWriter) || undefined,
      rejectedPlanIds: [...rejected.rejectedPlanIds, rejected.planId],
      deadlineMs: nextDeadlineMs(context),
    }
    return {
      remember: { draft },
      output: [
        rule('approval.redraft'),
        draftPlan(context, draft, [], inSemiAutoOr(context, because('redraft')), fieldOf(event, 'reason')),
        ...aboutPayment,
      ],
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
