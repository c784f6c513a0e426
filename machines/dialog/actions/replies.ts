// What a reply that goes out does to the counts that governance and agents are limited by.
import { closes } from '../../action-kinds.js'
import type { Action, Goal } from '../../vocabulary.js'
import type { DialogContext, Memory, TeamPosition } from '../context.js'
import type { DialogEvent } from '../events.js'

export function countsAfterPerson({ team }: Memory): Pick<Memory, 'autoReplies' | 'team'> {
  return { autoReplies: 0, team: team && { ...team, replies: 0, handoffs: 0 } }
}

function teamAfterReply(position: TeamPosition | null, { moment }: DialogContext): TeamPosition | null {
  if (!position?.turn || !moment.team) return position
  const turn = moment.team.afterReply(position.turn)
  return turn === position.turn ? position : { ...position, turn, sinceSeq: moment.seq + 1, replies: 0 }
}

export function countsAfterReply(context: DialogContext, goal: Goal | null, by: 'bot' | 'person'): Partial<Memory> {
  const { memory } = context
  const { team, autoReplies } =
    by === 'person'
      ? countsAfterPerson(memory)
      : {
          autoReplies: memory.autoReplies + 1,
          team: memory.team && { ...memory.team, replies: memory.team.replies + 1 },
        }
  const field = goal?.field_to_ask
  return {
    autoReplies,
    team: teamAfterReply(team, context),
    asked: field ? { field, times: memory.asked?.field === field ? memory.asked.times + 1 : 1 } : null,
    unansweredSinceMs: null,
  }
}

export function closeIfAmong({ moment }: DialogContext, actions: Action[]): DialogEvent[] {
  return actions.some((action) => closes(moment.policy, action)) ? [{ type: 'plan.closes' }] : []
}
