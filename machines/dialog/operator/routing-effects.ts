// A message becomes a proposal, and a proposal goes out, or to a person.
import { clientFacing, closes, internal } from '../../action-kinds.js'
import { type Notice, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import { firstPhrase } from '../../text-match.js'
import { makeGoal, type Proposal } from '../../vocabulary.js'
import {
  agentReplyLimit,
  asksBeforeSending,
  type DialogContext,
  plainReply,
  routingOf,
  startingTeam,
} from '../context.js'
import { effect, limitReached, plan, proposing, rule, withheld } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { LatestMessage, Memory } from '../memory.js'
import { effectiveMode } from '../mode/rules.js'
import type { DialogOutput } from '../outputs.js'
import { promptFor } from '../policy.js'
import { FOLLOW_UP, isUnprompted, waitingSinceMs } from '../unsaid.js'
import { checksText } from './approval-rules.js'
import { countsAfterReply } from './counts.js'

const MAX_VERSIONS = 10

export function escalationProposal({ facts: { policy } }: DialogContext, why: Reason): Proposal {
  const goal = makeGoal('escalate', policy.tone, { prompt_override: promptFor(policy, 'escalate') })
  return { reply: false, goal, actions: [], why }
}

/** The plan for a proposal that the bot may not act on toward the client. */
function silence(context: DialogContext, { goal, actions }: Proposal, notice: Notice, why: Reason): DialogOutput[] {
  const { policy } = context.facts
  return [
    plan(context, { goal, actions: tidyActions(internal(policy, actions), notice), why }),
    ...withheld(clientFacing(policy, actions)),
  ]
}

function inManualOr(context: DialogContext, why: Reason): Reason {
  return effectiveMode(context) === 'manual' ? because('manual_escalation') : why
}

export function callOperator(context: DialogContext, proposal: Proposal): DialogOutput[] {
  return silence(context, proposal, 'escalation', inManualOr(context, proposal.why))
}

function leaveToPerson(context: DialogContext, why: Reason): DialogOutput[] {
  const { proposal, source } = routingOf(context)
  return silence(context, proposal, source.type === 'message' ? 'new_message' : 'action_required', why)
}

function bareMessage(
  { memory, facts: { seq, nowMs: atMs, traceId } }: DialogContext,
  text: string | null,
): LatestMessage {
  const channelAccountId = memory.message?.channelAccountId ?? null
  return { seq, atMs, text, traceId, channelAccountId, requestedMode: null, isHighPriority: false }
}

function versionsWith({ versions }: Memory, { firstSeq, seq }: LatestMessage): Memory['versions'] {
  if (firstSeq === undefined) return versions
  return [...versions.filter(([first]) => first !== firstSeq).slice(1 - MAX_VERSIONS), [firstSeq, seq]]
}

function proposalIn(event: DialogEvent, context: DialogContext): Proposal {
  const given = fieldOf(event, 'proposal')
  return given?.why ? (given as Proposal) : { ...plainReply(context), ...given }
}

function whyEscalated(event: DialogEvent): Reason {
  if (event.type === 'reply.lost') return because('reply_not_sent')
  const cause = fieldOf(event, 'reason') ?? ''
  if (event.type !== 'delivery.failed') return because('escalation_requested', { cause })
  return cause ? because(event.dead ? 'plan_dead' : 'not_delivered_because', { cause }) : because('not_delivered')
}

export function phraseIn(context: DialogContext): string | undefined {
  const { arrived, proposal } = routingOf(context)
  const phrases = context.facts.policy.escalation.on_phrases
  return arrived && proposal.goal?.type !== 'escalate' ? firstPhrase(arrived.text, phrases) : undefined
}

/** Kept only where something could take it back, since it is stored with every reply. */
function unsentReply(context: DialogContext): Memory['unsent'] {
  const { autoReplies, asked, team } = context.memory
  const { policy, seq } = context.facts
  if (!asksBeforeSending(context) && policy.burst.window_seconds === null && !checksText(policy)) return null
  const { proposal, source, alsoAnswers, parts } = routingOf(context)
  const actions = clientFacing(policy, proposal.actions)
  return { seq, proposal: { ...proposal, actions }, source, alsoAnswers, parts, counts: { autoReplies, asked, team } }
}

export const routingEffects = {
  takeMessage: effect((context, event) => {
    const { memory, facts } = context
    const message = fieldOf(event, 'message') ?? bareMessage(context, fieldOf(event, 'text') ?? null)
    const editedSeq = message.firstSeq === undefined ? null : (memory.message?.seq ?? null)
    const arrived = { text: fieldOf(event, 'text') ?? message.text ?? '', editedSeq }
    const source = { seq: message.seq, type: 'message', text: message.text }
    const team = memory.team ? { ...memory.team, handoffs: 0 } : startingTeam(context)
    return {
      remember: { message, fallbacks: 0, team, versions: versionsWith(memory, message) },
      route: { proposal: proposalIn(event, context), source, unchecked: facts.govern && memory, arrived },
    }
  }),

  checkProposal: effect((context) => {
    const routing = routingOf(context)
    const { proposal: proposed, unchecked: counts } = routing
    const proposal = (counts && context.facts.govern?.(proposed, counts)) ?? proposed
    const fallbacks = proposal.replacedBy === 'fallback' ? (counts?.fallbacks ?? 0) + 1 : 0
    return { remember: { fallbacks }, route: { ...routing, proposal, unchecked: null } }
  }),

  proposeAskedPerson: effect((context) => {
    const routing = routingOf(context)
    const why = because('asked_for_person', { phrase: phraseIn(context) ?? '' })
    const proposal = { ...escalationProposal(context, why), actions: routing.proposal.actions }
    return { route: { ...routing, proposal }, output: [rule('escalation.phrase')] }
  }),

  skipUnprompted: effect((context) => ({
    output: [rule(routingOf(context).source.type === FOLLOW_UP ? 'follow_up.skipped' : 'payment.reminder_skipped')],
  })),

  proposeEscalation: effect((context, event) => {
    const type = event.type === 'reply.lost' ? 'delivery.failed' : event.type
    return { output: [rule(type)], route: proposing(context, type, escalationProposal(context, whyEscalated(event))) }
  }),

  putOnRecord: effect<{ status: 'complete' | 'not_sent' }>(({ facts: { seq } }, _event, { status }) => ({
    output: [{ type: 'receipt', receipt: { status, seq, amount: null, currency: null } }],
  })),

  leaveToEscalation: effect((context) => ({
    output: [rule('route.escalated'), ...leaveToPerson(context, inManualOr(context, because('escalated')))],
  })),

  leaveToOperator: effect((context) => {
    const { memory } = context
    return {
      remember: { unansweredSinceMs: memory.unansweredSinceMs ?? waitingSinceMs(context) },
      output: [rule('route.manual'), ...leaveToPerson(context, because('manual'))],
    }
  }),

  escalate: effect((context) => ({
    output: [rule('route.escalate'), ...callOperator(context, routingOf(context).proposal)],
  })),

  escalateReplyLimit: effect((context) => {
    const { facts, memory } = context
    const threshold = agentReplyLimit(context) ?? 0
    const routing = routingOf(context)
    const proposal = {
      ...escalationProposal(context, because('agent_reply_limit', { limit: threshold })),
      actions: routing.proposal.actions,
    }
    return {
      route: { ...routing, proposal },
      output: [
        ...limitReached({
          loopId: facts.traceId,
          planIds: [`${facts.planId}:proposal`],
          metric: 'agent.max_consecutive_auto_reply',
          value: memory.team?.replies ?? 0,
          threshold,
        }),
        ...callOperator(context, proposal),
      ],
    }
  }),

  keepDialogOpen: effect((context) => {
    const routing = routingOf(context)
    const closing = routing.proposal.actions.filter((action) => closes(context.facts.policy, action))
    const actions = routing.proposal.actions.filter((action) => !closing.includes(action))
    return { route: { ...routing, proposal: { ...routing.proposal, actions } }, output: withheld(closing) }
  }),

  letOut: effect<{ rule: 'route.auto' | 'route.no_reply' | 'route.waived' }>((context, _event, { rule: id }) => {
    const { proposal, source, alsoAnswers = [] } = routingOf(context)
    const { reply, goal, actions, why } = proposal
    const decision: Parameters<typeof plan>[1] = { reply, goal, actions, why, source, alsoAnswers }
    // Executors hold back whatever says semi_auto.
    if (id === 'route.waived') decision.mode = 'auto'
    const counts = reply && !isUnprompted(source) ? countsAfterReply(context, goal, 'bot') : undefined
    if (counts) counts.unsent = unsentReply(context)
    return { remember: counts, output: [rule(id), plan(context, decision)] }
  }),
}
