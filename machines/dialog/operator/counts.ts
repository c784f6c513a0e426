// What a reply that goes out does to the counts that governance and agents are limited by.
import type { Goal } from '../../vocabulary.js'
import type { DialogContext } from '../context.js'
import type { Memory } from '../memory.js'

export function countsAfterPerson({ team }: Memory): Pick<Memory, 'autoReplies' | 'team'> {
  return { autoReplies: 0, team: team && { ...team, replies: 0, handoffs: 0 } }
}

/** A reply that was never sent counts toward no limit. */
export function countsLessReply({ autoReplies, team }: Memory): Pick<Memory, 'autoReplies' | 'team'> {
  return {
    autoReplies: Math.max(autoReplies - 1, 0),
    team: team && { ...team, replies: Math.max(team.replies - 1, 0) },
  }
}

export function operatorReplied({ memory, facts }: DialogContext, by: string): Memory['operatorReplied'] {
  const last = memory.operatorReplied
  return { by, seq: facts.seq, otherSeq: (last?.by === by ? last.otherSeq : last?.seq) ?? 0 }
}

export function countsAfterReply(
  { memory, facts }: DialogContext,
  goal: Goal | null,
  by: 'bot' | 'person',
): Partial<Memory> {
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
    team,
    asked: field ? { field, times: memory.asked?.field === field ? memory.asked.times + 1 : 1 } : null,
    botRepliedSeq: facts.seq,
  }
}
