// A message becomes a proposal, and a proposal goes out, or to a person.
import { clientFacing, internal } from '../../action-kinds.js'
import { type Notice, tidyActions } from '../../action-list.js'
import { because, type Reason } from '../../reasons.js'
import { makeGoal, type Proposal } from '../../vocabulary.js'
import {
  agentReplyLimit,
  type DialogContext,
  type LatestMessage,
  plainReply,
  routingOf,
  startingTeam,
} from '../context.js'
import { effect, limitReached, plan, proposing, rule, withheld } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import { effectiveMode } from '../mode/rules.js'
import type { DialogOutput } from '../outputs.js'
import { promptFor } from '../policy.js'
import { countsAfterReply } from './counts.js'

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

function bareMessage({ memory, facts: { seq, nowMs: atMs, traceId } }: DialogContext): LatestMessage {
  const channelAccountId = memory.message?.channelAccountId ?? null
  return { seq, atMs, text: null, traceId, channelAccountId, requestedMode: null, isHighPriority: false }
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

export const routingEffects = {
  takeMessage: effect((context, event) => {
    const { memory, facts } = context
    const message = fieldOf(event, 'message') ?? bareMessage(context)
    const source = { seq: message.seq, type: 'message', text: message.text }
    const team = memory.team ? { ...memory.team, handoffs: 0 } : startingTeam(context)
    return {
      remember: { message, fallbacks: 0, team },
      route: { proposal: proposalIn(event, context), source, unchecked: facts.govern && memory },
    }
  }),

  checkProposal: effect((context) => {
    const { proposal: proposed, source, unchecked: counts } = routingOf(context)
    const proposal = (counts && context.facts.govern?.(proposed, counts)) ?? proposed
    const fallbacks = proposal.replacedBy === 'fallback' ? (counts?.fallbacks ?? 0) + 1 : 0
    return { remember: { fallbacks }, route: { proposal, source, unchecked: null } }
  }),

  proposeEscalation: effect((context, event) => {
    const type = event.type === 'reply.lost' ? 'delivery.failed' : event.type
    return { output: [rule(type)], route: proposing(context, type, escalationProposal(context, whyEscalated(event))) }
  }),

  putOnRecord: effect(({ facts: { seq } }) => ({
    output: [{ type: 'receipt', receipt: { status: 'complete', seq, amount: null, currency: null } }],
  })),

  leaveToEscalation: effect((context) => ({
    output: [rule('route.escalated'), ...leaveToPerson(context, inManualOr(context, because('escalated')))],
  })),

  leaveToOperator: effect((context) => {
    const { memory, facts } = context
    return {
      remember: { unansweredSinceMs: memory.unansweredSinceMs ?? memory.draft?.sinceMs ?? facts.nowMs },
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

  letOut: effect<{ rule: 'route.auto' | 'route.no_reply' }>((context, _event, { rule: id }) => {
    const { reply, goal, actions, why } = routingOf(context).proposal
    return {
      remember: reply ? countsAfterReply(context, goal, 'bot') : undefined,
      output: [rule(id), plan(context, { reply, goal, actions, why })],
    }
  }),
}
