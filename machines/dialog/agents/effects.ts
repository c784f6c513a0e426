// Turns within an action plan. The plan's own compiled chart, behind `Team`, says which moves exist.
import { because } from '../../reasons.js'
import type { Turn } from '../../team.js'
import { makeGoal } from '../../vocabulary.js'
import { agentInTurn, agentReplyLimit, type DialogContext, routingOf, startingTeam } from '../context.js'
import { effect, type GuardArgs, limitReached, type Outcome, proposing } from '../effects.js'
import { fieldOf } from '../events.js'
import type { TeamPosition } from '../memory.js'
import { escalationProposal } from '../operator/routing-effects.js'
import { promptFor } from '../policy.js'
import { isUnprompted } from '../unsaid.js'

const MAX_HANDOFFS = 50
/** On a channel each handoff may be a message to the client, and no executor is there to stop a loop. */
const MAX_HANDOFFS_ON_CHANNEL = 10

function handoffLimit({ facts: { wiring, team } }: DialogContext): number {
  return wiring.isOnChannel ? Math.max(MAX_HANDOFFS_ON_CHANNEL, team?.size ?? 0) : MAX_HANDOFFS
}

function handoffsOf({ memory }: DialogContext): number {
  return memory.team?.handoffs ?? 0
}

/** Under rules `agent.done` can lead back, and on a channel it adds a message to any loop that it is part of. */
function countsDone(context: DialogContext): boolean {
  return context.facts.wiring.isOnChannel || agentInTurn(context)?.handoff_rules !== undefined
}

function handoffTarget({ context: { memory, facts }, event }: GuardArgs): Turn | 'operator' | 'refused' {
  const turn = memory.team?.turn
  return turn && facts.team ? facts.team.handOff(turn, fieldOf(event, 'to') ?? '') : 'refused'
}

function turnAfter({ memory, facts }: DialogContext, move: 'afterReply' | 'finishModule'): Turn | null {
  const turn = memory.team?.turn
  return (turn && facts.team?.[move](turn)) ?? null
}

/** Starts a turn, which makes every earlier plan stale. */
function startTurn({ memory, facts }: DialogContext, changes: Partial<TeamPosition>): Outcome {
  return { remember: { team: memory.team && { ...memory.team, sinceSeq: facts.seq, ...changes } } }
}

function isAgentsReply(context: DialogContext): boolean {
  const { proposal, source } = routingOf(context)
  return proposal.reply && !isUnprompted(source)
}

export const agentGuards = {
  hasTeamToStart: ({ context: { memory, facts } }: GuardArgs): boolean => memory.team === null && facts.team !== null,
  hasNoActionPlan: ({ context }: GuardArgs): boolean => context.memory.team === null,
  isFromAnotherTurn: ({ context: { memory, facts } }: GuardArgs): boolean =>
    !memory.team?.turn || (facts.namedPlan?.seq ?? 0) < memory.team.sinceSeq,
  handoffLeadsTo: (args: GuardArgs, { end }: { end: 'operator' | 'refused' }): boolean => handoffTarget(args) === end,
  exceedsHandoffLimit: ({ context, event }: GuardArgs): boolean =>
    handoffsOf(context) >= handoffLimit(context) &&
    (event.type !== 'agent.done' || (countsDone(context) && turnAfter(context, 'finishModule') !== null)),
  exceedsAgentReplyLimit: ({ context }: GuardArgs): boolean =>
    isAgentsReply(context) &&
    routingOf(context).caughtText === undefined &&
    (context.memory.team?.replies ?? 0) >= (agentReplyLimit(context) ?? Infinity),
  endsAgentsTurn: ({ context }: GuardArgs): boolean =>
    isAgentsReply(context) &&
    // A reply that a rule turned into a draft has ended its turn already.
    routingOf(context).source.seq >= (context.memory.team?.sinceSeq ?? 0) &&
    turnAfter(context, 'afterReply') !== (context.memory.team?.turn ?? null),
  hasNextModule: ({ context }: GuardArgs): boolean => turnAfter(context, 'finishModule') !== null,
}

export const agentEffects = {
  startTeam: effect((context) => ({ remember: { team: startingTeam(context) } })),

  handOff: effect((context, event) =>
    startTurn(context, {
      turn: handoffTarget({ context, event }) as Turn,
      replies: 0,
      handoffs: handoffsOf(context) + 1,
    }),
  ),

  finishModule: effect((context) =>
    startTurn(context, {
      turn: turnAfter(context, 'finishModule'),
      replies: 0,
      handoffs: handoffsOf(context) + (countsDone(context) ? 1 : 0),
    }),
  ),

  // The plan of this step is still the last agent's.
  passTurn: effect((context) =>
    startTurn(context, { turn: turnAfter(context, 'afterReply'), replies: 0, sinceSeq: context.facts.seq + 1 }),
  ),

  proposeIntroduction: effect((context, { type }) => {
    const { policy } = context.facts
    const goal = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, type, 'inform') })
    const why = because('agent_turn', { agent: agentInTurn(context)?.agent_name ?? '' })
    return { route: proposing(context, type, { reply: true, goal, actions: [], why }) }
  }),

  proposePerson: effect<{ reason: 'agent_to_operator' | 'agent_handoff_limit' }>((context, { type }, { reason }) => {
    const why = reason === 'agent_to_operator' ? because(reason) : because(reason, { limit: handoffLimit(context) })
    return { ...startTurn(context, {}), route: proposing(context, type, escalationProposal(context, why)) }
  }),

  logHandoffLimit: effect((context) => {
    const { traceId: loopId, planId } = context.facts
    const threshold = handoffLimit(context)
    const limit = {
      loopId,
      planIds: [`${planId}:proposal`],
      metric: 'agent.max_handoffs',
      value: threshold + 1,
      threshold,
    }
    // The log is of escalations, and a dialog that a person already has does not escalate again.
    return { output: context.memory.escalatedSinceMs === null ? limitReached(limit) : [] }
  }),
}
