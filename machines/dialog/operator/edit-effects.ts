// What an edit does to a draft, a burst or an unsent reply that was made for the old words.
import { clientFacing } from '../../action-kinds.js'
import { isSend, markOf } from '../../action-list.js'
import { because } from '../../reasons.js'
import { type Action, makeGoal, type Unanswered } from '../../vocabulary.js'
import { type DialogContext, knownUnsent, routingOf } from '../context.js'
import { effect, type GuardArgs, withheld } from '../effects.js'
import { fieldOf } from '../events.js'
import type { Memory, Unsaid } from '../memory.js'
import { broughtBy, goalSeqOf, heldBy, partsOf } from '../parts.js'
import { promptFor } from '../policy.js'
import { inputsOf, stillOpen, withGreeting } from '../unsaid.js'

/** The seq of the version that is being edited, if the new one has nothing for the client. */
function retractedSeq(context: DialogContext): number | null {
  const { arrived, proposal, hasRetracted } = routingOf(context)
  if (arrived?.editedSeq == null || hasRetracted || proposal.reply) return null
  return clientFacing(context.facts.policy, proposal.actions).length === 0 ? arrived.editedSeq : null
}

function hasPart(unsaid: Unsaid | null, seq: number): unsaid is Unsaid {
  return unsaid !== null && partsOf(unsaid).some((part) => part.seq === seq)
}

function isAllRetracted(context: DialogContext, unsaid: Unsaid | null): boolean {
  const seq = retractedSeq(context)
  return seq !== null && hasPart(unsaid, seq) && stillOpen(context, inputsOf(unsaid)).length === 0
}

function draftOf({ memory: { draft } }: DialogContext): Unsaid | null {
  return draft && heldBy(draft)
}

function lessActions<Kind extends Unsaid>(unsaid: Kind, dropped: Action[]): Kind {
  const actions = unsaid.proposal.actions.filter((action) => !dropped.includes(action))
  return { ...unsaid, proposal: { ...unsaid.proposal, actions } }
}

/** If the goal was that input's, the other inputs get a plain answer. */
function lessPart<Kind extends Unsaid>(context: DialogContext, unsaid: Kind, seq: number): Kind {
  const { policy } = context.facts
  const rest = {
    ...lessActions(unsaid, broughtBy(unsaid, seq)),
    parts: partsOf(unsaid).filter((part) => part.seq !== seq),
  }
  if (goalSeqOf(unsaid) !== seq) return rest
  const reply = stillOpen(context, inputsOf(unsaid)).length > 0
  const plain = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, 'inform') })
  const goal = reply ? withGreeting(policy, unsaid.proposal.goal, plain) : null
  return {
    ...rest,
    proposal: { ...rest.proposal, reply, goal, why: because(reply ? 'no_stage_rule' : 'no_reply_proposed') },
  }
}

/** They never ran, so a later edit may ask for them again. */
function unreleasing({ message }: Memory, actions: Action[]): Pick<Memory, 'message'> {
  const marks = actions.map(markOf)
  return { message: message && { ...message, released: message.released?.filter((mark) => !marks.includes(mark)) } }
}

export const editGuards = {
  retractsDraft: ({ context }: GuardArgs): boolean =>
    retractedSeq(context) !== null && isAllRetracted(context, draftOf(context)),
  retractsReply: ({ context }: GuardArgs): boolean => isAllRetracted(context, knownUnsent(context)),
  retractsPart: ({ context }: GuardArgs): boolean => {
    const seq = retractedSeq(context)
    return (
      seq !== null && [draftOf(context), knownUnsent(context), context.memory.burst].some((held) => hasPart(held, seq))
    )
  },
}

export const editEffects = {
  dropTakenBack: effect((context) => {
    const { takenBack, ...route } = routingOf(context)
    const dropped = takenBack?.proposal.actions ?? []
    return { remember: unreleasing(context.memory, dropped), route, output: withheld(dropped) }
  }),

  /** The edit then proposes the reply that the other inputs are owed, and so takes over as any edit does. */
  retractPart: effect((context) => {
    const { memory } = context
    const routing = routingOf(context)
    const seq = retractedSeq(context) ?? 0
    const less = <Kind extends Unsaid>(held: Kind | null): Kind | null =>
      hasPart(held, seq) ? lessPart(context, held, seq) : null
    const before = [draftOf(context), knownUnsent(context), memory.burst] as const
    const [draft, unsent, burst] = [less(before[0]), less(before[1]), less(before[2])]
    const dropped = before.flatMap((held) => (held ? broughtBy(held, seq) : []))
    const owed = (draft ?? unsent)?.proposal
    return {
      remember: {
        ...unreleasing(memory, dropped),
        draft:
          memory.draft && draft
            ? { ...memory.draft, heldActions: draft.proposal.actions, parts: draft.parts }
            : memory.draft,
        unsent: unsent ?? memory.unsent,
        burst: burst ?? memory.burst,
      },
      route: {
        ...routing,
        proposal: owed?.reply ? { ...owed, actions: routing.proposal.actions } : routing.proposal,
        hasRetracted: true,
      },
      output: withheld(dropped),
    }
  }),

  /** An older message is not planned again, so the bot does not act unread on its old words. */
  reviseInput: effect(({ memory: { draft, burst, unsent, versions } }, event) => {
    const firstSeq = fieldOf(event, 'firstSeq') ?? 0
    const seq = versions.find(([first]) => first === firstSeq)?.[1] ?? firstSeq
    const isIt = (input: Unanswered): boolean => input.type === 'message' && input.seq === seq
    const reworded = (input: Unanswered): Unanswered =>
      isIt(input) ? { ...input, text: fieldOf(event, 'words') ?? null } : input
    const revised = <Kind extends Pick<Unsaid, 'source' | 'alsoAnswers'>>(held: Kind): Kind => ({
      ...held,
      source: reworded(held.source),
      alsoAnswers: held.alsoAnswers?.map(reworded),
    })
    const stale = burst ? broughtBy(burst, seq).filter((action) => !isSend(action)) : []
    return {
      remember: {
        draft: draft && inputsOf(draft).some(isIt) ? { ...revised(draft), needsPerson: true } : draft,
        burst: burst && revised(lessActions(burst, stale)),
        unsent: unsent && revised(unsent),
      },
      output: withheld(stale),
    }
  }),
}
