// A message becomes a proposal, and a proposal goes out, or to a person.
import { clientFacing, internal } from '../../action-kinds.js'
import { type Notice, tidyActions } from '../../action-list.js'
import { makeGoal, type Proposal } from '../../vocabulary.js'
import { agentReplyLimit, type DialogContext, type TeamPosition } from '../context.js'
import { actionOn, type Effect, plan, rule, withheld } from '../effects.js'
import type { DialogEvent, DialogOutput, LimitReached } from '../events.js'
import { effectiveMode } from '../mode.js'
import { promptFor } from '../policy.js'
import { closeIfAmong, countsAfterReply } from './replies.js'

const MANUAL_ESCALATION = 'Manual mode: operator handles escalation'

export function propose({ moment }: DialogContext, type: string, proposal: Proposal): DialogEvent {
  return { type: 'proposal', proposal, source: { seq: moment.seq, type, text: proposal.goal?.prompt_override ?? null } }
}

export function escalationProposal({ moment: { policy } }: DialogContext, reason: string): Proposal {
  const goal = makeGoal('escalate', policy.tone, { prompt_override: promptFor(policy, 'escalate') })
  return { reply: false, goal, actions: [], reason }
}

/** The plan for a proposal that the bot may not act on toward the client. */
function silence(context: DialogContext, proposal: Proposal, notice: Notice, reason: string): DialogOutput[] {
  const { policy } = context.moment
  return [
    plan(context, { goal: proposal.goal, actions: tidyActions(internal(policy, proposal.actions), notice), reason }),
    ...withheld(clientFacing(policy, proposal.actions)),
  ]
}

export function callOperator(context: DialogContext, proposal: Proposal): DialogOutput[] {
  const reason = effectiveMode(context) === 'manual' ? MANUAL_ESCALATION : proposal.reason
  return silence(context, proposal, 'escalation', reason)
}

export function limitReached(limit: LimitReached): DialogOutput[] {
  return [rule(limit.metric), { type: 'limit', limit }]
}

function startingTeam({ moment }: DialogContext): TeamPosition | null {
  if (!moment.team) return null
  const { name, version, firstTurn } = moment.team
  return { name, version, turn: firstTurn, sinceSeq: moment.seq, replies: 0, handoffs: 0 }
}

export const routingActions = {
  takeMessage: actionOn('message', (context, { message, proposal, waits }): Effect => {
    const raise: DialogEvent[] = waits.map((wait) => ({
      type: wait === 'payment_confirmation' ? 'payment.expected' : 'callback.expected',
    }))
    raise.push({ type: 'proposal', proposal, source: { seq: message.seq, type: 'message', text: message.text } })
    const fallbacks = proposal.replacedBy === 'fallback' ? context.memory.fallbacks + 1 : 0
    const team = context.memory.team ? { ...context.memory.team, handoffs: 0 } : startingTeam(context)
    return { remember: { message, fallbacks, team }, raise }
  }),

  // The first agent may raise the mode, so the proposal is routed afresh.
  startTeam: actionOn('proposal', (context, event) => ({ remember: { team: startingTeam(context) }, raise: [event] })),

  proposeEscalation: actionOn('escalation.requested', (context, { type, reason }) => ({
    output: [rule(type)],
    raise: [propose(context, type, escalationProposal(context, `Escalation requested: ${reason}`))],
  })),

  proposeEscalationOfFailure: actionOn('delivery.failed', (context, { type, reason }) => ({
    output: [rule(type), { type: 'receipt', receipt: { status: 'complete', amount: null, currency: null } }],
    raise: [
      propose(context, type, escalationProposal(context, `A plan was not delivered${reason ? `: ${reason}` : ''}`)),
    ],
  })),

  leaveToEscalation: actionOn('proposal', (context, { proposal, source }) => {
    const isManual = effectiveMode(context) === 'manual'
    const reason = isManual ? MANUAL_ESCALATION : 'Escalated: an operator has this dialog'
    const notice = source.type === 'message' ? 'new_message' : 'action_required'
    return { output: [rule('route.escalated'), ...silence(context, proposal, notice, reason)] }
  }),

  escalate: actionOn('proposal', (context, { proposal }) => ({
    output: [rule('route.escalate'), ...callOperator(context, proposal)],
  })),

  escalateReplyLimit: actionOn('proposal', (context, { proposal }) => {
    const { moment, memory } = context
    const threshold = agentReplyLimit(context) ?? 0
    const reason = `The agent has used its ${threshold} replies in a row`
    return {
      output: [
        ...limitReached({
          loopId: moment.traceId,
          planIds: [`${moment.planId}:proposal`],
          metric: 'agent.max_consecutive_auto_reply',
          value: memory.team?.replies ?? 0,
          threshold,
        }),
        ...callOperator(context, { ...escalationProposal(context, reason), actions: proposal.actions }),
      ],
    }
  }),

  leaveToOperator: actionOn('proposal', (context, { proposal, source }) => {
    const { memory, moment } = context
    const notice = source.type === 'message' ? 'new_message' : 'action_required'
    return {
      remember: { unansweredSinceMs: memory.unansweredSinceMs ?? memory.draft?.sinceMs ?? moment.nowMs },
      output: [rule('route.manual'), ...silence(context, proposal, notice, 'Manual mode: operator handles everything')],
    }
  }),

  stayQuiet: actionOn('proposal', (context, { proposal: { goal, actions, reason } }) => ({
    output: [rule('route.no_reply'), plan(context, { goal, actions, reason })],
  })),

  sendReply: actionOn('proposal', (context, { proposal: { reply, goal, actions, reason } }) => ({
    remember: reply ? countsAfterReply(context, goal, 'bot') : undefined,
    output: [rule('route.auto'), plan(context, { reply, goal, actions, reason })],
    raise: closeIfAmong(context, actions),
  })),
}
