// What a dialog on a channel and a chat in the playground both go by when the model writes.
import type { Team } from '../../../machines/team.js'
import type { DialogState } from '../../dialogs/state.js'
import type { WriteRequest, Written } from '../writer.js'

/** Notes and unsent replies are among them, and the model is to see 20 turns. */
export const TRANSCRIPT_ITEMS = 60
/** The reasons of a plan that sends a draft, and so makes the move that came with it. */
export const APPROVALS = ['approved', 'draft_overdue_sent']

export const WHY = {
  noModel: 'the tenant has no model',
  noReply: (error: string): string => `the model wrote no reply (${error})`,
  unsendable: (detail: string): string => `the model's reply cannot be sent (${detail})`,
  moveRefused: (detail: string): string => `the agent's handoff was refused (${detail})`,
}

export type MoveEvent = { type: 'agent.handoff'; to: string } | { type: 'agent.done' }

export function agentsPart(
  seq: number,
  { memory }: DialogState,
  team: Team | null,
): Pick<WriteRequest, 'handoffs' | 'isTurnOver'> {
  const isTurnOver = seq < (memory.team?.sinceSeq ?? 0)
  const turn = isTurnOver ? null : memory.team?.turn
  return { handoffs: team && turn ? team.allowedHandoffs(turn) : [], isTurnOver }
}

/** With no reply and no agent to come, the client would hear nothing. */
export function concluded(written: Written, { memory }: DialogState, team: Team | null): Written {
  const turn = memory.team?.turn
  const isLeftAlone = written.reply === null && written.isDone && !(turn && team?.finishModule(turn))
  return isLeftAlone ? { ...written, handover: 'the last agent was done, and wrote no reply' } : written
}

export function moveIn({ handoffTo: to, isDone }: Written): MoveEvent | null {
  if (to !== null) return { type: 'agent.handoff', to }
  return isDone ? { type: 'agent.done' } : null
}
