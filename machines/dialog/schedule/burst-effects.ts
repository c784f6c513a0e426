// Several messages become one proposal, which also takes in what the bot had yet to say.
import { clientFacing, internal } from '../../action-kinds.js'
import { isPaymentRequest } from '../../action-list.js'
import { because } from '../../reasons.js'
import type { Action } from '../../vocabulary.js'
import { agentReplyLimit, type DialogContext, knownUnsent, routingOf } from '../context.js'
import { effect, type GuardArgs, type Outcome, plan, rule, withheld } from '../effects.js'
import type { Unsaid } from '../memory.js'
import { effectiveMode } from '../mode/rules.js'
import { requiredBy } from '../operator/approval-rules.js'
import { superseding } from '../replies/superseded.js'
import { isEdited, merged, unsaidOf } from '../unsaid.js'

export function isGathering(context: DialogContext): boolean {
  const { memory, facts } = context
  return (
    routingOf(context).arrived !== undefined && (facts.policy.burst.window_seconds !== null || memory.burst !== null)
  )
}

/** In auto, a draft that a rule or a payment required waits by itself, unless its own message is edited. */
export function draftStandsAside(context: DialogContext): boolean {
  const { draft } = context.memory
  if (!draft?.required && !draft?.payment) return false
  return effectiveMode(context) === 'auto' && !isEdited(context, draft.source)
}

function joinsBurst({ context }: GuardArgs): boolean {
  // An agent that has used up its replies escalates, and an escalation never waits.
  return isGathering(context) && (context.memory.team?.replies ?? 0) < (agentReplyLimit(context) ?? Infinity)
}

export const burstGuards = {
  joinsBurst,
  withdrawsDraft: (args: GuardArgs): boolean =>
    args.context.memory.draft !== null && joinsBurst(args) && !draftStandsAside(args.context),
  supersedesReply: ({ context }: GuardArgs): boolean => {
    if (!knownUnsent(context)) return false
    return isGathering(context) || routingOf(context).arrived?.editedSeq != null
  },
  hasTakenBack: ({ context }: GuardArgs): boolean => routingOf(context).takenBack !== undefined,
}

function gathered(context: DialogContext, earlier: Unsaid[], latest: Unsaid): { unsaid: Unsaid; dropped: Action[] } {
  const [first, ...rest] = [...earlier.toSorted((a, b) => a.source.seq - b.source.seq), latest]
  let all = { unsaid: first as Unsaid, dropped: [] as Action[] }
  for (const later of rest) {
    const { unsaid, dropped } = merged(context, all.unsaid, later)
    all = { unsaid, dropped: [...all.dropped, ...dropped] }
  }
  return all
}

export const burstEffects = {
  takeBackReply: effect((context) => {
    const { memory } = context
    const routing = routingOf(context)
    if (!memory.unsent) return {}
    const { seq, counts, ...takenBack } = memory.unsent
    const { autoReplies, asked } = counts
    const team = memory.team && { ...memory.team, replies: Math.min(memory.team.replies, counts.team?.replies ?? 0) }
    return {
      // A reply that was never sent counts toward no limit.
      remember: { ...superseding(memory, seq), unsent: null, autoReplies, asked, team },
      route: { ...routing, takenBack, unchecked: routing.unchecked && { ...routing.unchecked, autoReplies, asked } },
      output: [rule('reply.superseded')],
    }
  }),

  addTakenBack: effect((context) => {
    const { takenBack, ...routing } = routingOf(context)
    const { unsaid, dropped } = gathered(context, takenBack ? [takenBack] : [], routing)
    return { route: { ...routing, ...unsaid }, output: withheld(dropped) }
  }),

  joinBurst: effect<{ withDraft: boolean }>((context, _event, { withDraft }): Outcome => {
    const { memory, facts } = context
    const { proposal, source, takenBack } = routingOf(context)
    const draft = withDraft && memory.draft ? unsaidOf(memory.draft, proposal.why) : null
    const unasked = draft ? (memory.draft?.heldActions.filter(isPaymentRequest) ?? []) : []
    const own = { ...proposal, actions: clientFacing(facts.policy, proposal.actions) }
    const earlier = [draft, takenBack, memory.burst].filter((part) => part != null)
    const { unsaid, dropped } = gathered(context, earlier, { proposal: own, source, required: requiredBy(context) })
    return {
      remember: {
        burst: { ...unsaid, sinceMs: memory.burst?.sinceMs ?? facts.nowMs },
        nudgesEndedSeq: facts.seq,
        ...(withDraft && { draft: null }),
      },
      output: [
        rule('route.burst'),
        plan(context, { actions: internal(facts.policy, proposal.actions), why: because('burst_waits') }),
        ...withheld([...unasked, ...dropped]),
      ],
    }
  }),

  proposeBurst: effect(({ memory: { burst } }) =>
    burst ? { remember: { burst: null }, route: { ...burst, unchecked: null }, output: [rule('burst.ended')] } : {},
  ),
}

export function burstDelayMs(context: DialogContext): number {
  const { memory, facts } = context
  const { window_seconds: window, max_wait_seconds: maxWait } = facts.policy.burst
  if (window === null || effectiveMode(context) === 'manual') return 0
  return Math.min(window * 1000, (memory.burst?.sinceMs ?? 0) + maxWait * 1000 - facts.nowMs)
}
