// Turns within an action plan. The plan's own compiled chart, behind `Team`, says which moves exist.
import type { Turn } from '../../team.js'
import { makeGoal } from '../../vocabulary.js'
import type { DialogContext, TeamPosition } from '../context.js'
import { actionOn, type Effect, rule } from '../effects.js'
import type { DialogEvent } from '../events.js'
import { promptFor } from '../policy.js'
import { escalationProposal, limitReached, propose } from './routing.js'

export const MAX_HANDOFFS = 50

export function handoffTarget({ memory, moment }: DialogContext, event: DialogEvent): Turn | 'operator' | 'refused' {
  const turn = memory.team?.turn
  return turn && moment.team && event.type === 'agent.handoff' ? moment.team.handOff(turn, event.to) : 'refused'
}

/** Starts a turn, which makes every earlier plan stale. */
function startTurn({ memory, moment }: DialogContext, changes: Partial<TeamPosition>): Effect['remember'] {
  return { team: memory.team && { ...memory.team, sinceSeq: moment.seq, ...changes } }
}

function proposeIntroduction(context: DialogContext, type: string, turn: Turn): DialogEvent {
  const { policy, team } = context.moment
  const goal = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, type, 'inform') })
  return propose(context, type, {
    reply: true,
    goal,
    actions: [],
    reason: `${team?.agentAt(turn).agent_name} takes its turn`,
  })
}

export const agentActions = {
  handOff: actionOn('agent.handoff', (context, event) => {
    const turn = handoffTarget(context, event) as Turn
    return {
      remember: startTurn(context, { turn, replies: 0, handoffs: (context.memory.team?.handoffs ?? 0) + 1 }),
      output: [rule(event.type)],
      raise: [proposeIntroduction(context, event.type, turn)],
    }
  }),

  handOffToOperator: actionOn('agent.handoff', (context, { type }) => ({
    remember: startTurn(context, {}),
    output: [rule('agent.to_operator')],
    raise: [propose(context, type, escalationProposal(context, 'The last agent handed the dialog to an operator'))],
  })),

  escalateHandoffChain: actionOn('agent.handoff', (context, { type }) => {
    const { traceId: loopId, planId } = context.moment
    const reason = `Agents handed off more than ${MAX_HANDOFFS} times with no message from the client`
    const limit = {
      loopId,
      planIds: [`${planId}:proposal`],
      metric: 'agent.max_handoffs',
      value: MAX_HANDOFFS + 1,
      threshold: MAX_HANDOFFS,
    }
    return {
      remember: startTurn(context, {}),
      // The log is of escalations, and a dialog that a person already has does not escalate again.
      output: context.memory.escalatedSinceMs === null ? limitReached(limit) : [],
      raise: [propose(context, type, escalationProposal(context, reason))],
    }
  }),

  finishModule: actionOn('agent.done', (context, { type }) => {
    const present = context.memory.team?.turn
    const turn = (present && context.moment.team?.finishModule(present)) ?? null
    return {
      remember: startTurn(context, { turn, replies: 0 }),
      output: [rule(type)],
      raise: turn ? [proposeIntroduction(context, type, turn)] : [],
    }
  }),
}
