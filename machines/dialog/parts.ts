// Which input brought what to a proposal or a draft that answers several.
import { markOf } from '../action-list.js'
import { because } from '../reasons.js'
import type { Action } from '../vocabulary.js'
import type { Draft, Part, Unsaid } from './memory.js'

export const MAX_PARTS = 50

export function partsOf({ parts, proposal: { goal, actions }, source }: Unsaid): Part[] {
  if (parts) return parts
  return goal || actions.length > 0 ? [{ seq: source.seq, goal: goal?.type ?? null, marks: actions.map(markOf) }] : []
}

/** All that a draft holds, in the form of a proposal. */
export function heldBy({ reply, goal, heldActions, source, alsoAnswers, parts }: Draft): Unsaid {
  return { proposal: { reply, goal, actions: heldActions, why: because('draft_waits') }, source, alsoAnswers, parts }
}

/** What an edited message had brought belongs to its new version. */
export function joinedParts(earlier: Unsaid, later: Unsaid, editedSeq: number | null | undefined): Part[] {
  const { seq } = later.source
  const kept = partsOf(earlier).map((part) => (part.seq === editedSeq ? { ...part, seq } : part))
  return [...kept, ...partsOf(later)].slice(-MAX_PARTS)
}

/** The seq of the input whose goal it has. */
export function goalSeqOf(unsaid: Unsaid): number | undefined {
  return partsOf(unsaid).findLast(({ goal }) => goal !== null)?.seq
}

/** The actions that this input brought, and no other. */
export function broughtBy(unsaid: Unsaid, seq: number): Action[] {
  const parts = partsOf(unsaid)
  return unsaid.proposal.actions.filter((action) => {
    const mark = markOf(action)
    const bringers = parts.filter(({ marks }) => marks.includes(mark))
    return bringers.length > 0 && bringers.every((part) => part.seq === seq)
  })
}
