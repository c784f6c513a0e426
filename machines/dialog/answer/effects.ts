// What a person owes the dialog, and whether they have seen all of it.
import { because, type PlainReasonCode } from '../../reasons.js'
import { effect, type GuardArgs, need } from '../effects.js'
import { fieldOf, operatorOf } from '../events.js'

export const answerGuards = {
  hasUnseen: ({ context: { memory }, event }: GuardArgs): boolean => {
    const { message, operatorReplied: replied } = memory
    const othersSeq = replied?.by === operatorOf(event) ? replied.otherSeq : replied?.seq
    return Math.max(message?.seq ?? 0, othersSeq ?? 0) > (fieldOf(event, 'seen_seq') ?? Infinity)
  },
  isAnswerOwed: ({ context }: GuardArgs): boolean => context.memory.owed !== null,
  asksForOwedAnswer: ({ context, event }: GuardArgs): boolean =>
    fieldOf(event, 'answer') === true && context.memory.owed !== null,
}

export const answerEffects = {
  /** Run it before any draft is dropped: the client has waited since that was made. */
  oweAnswer: effect<{ reason: PlainReasonCode }>(({ memory, facts, routing }, event, { reason }) => {
    // A reply in auto escalates too, and is its own answer.
    if (event.type === 'operator.reply') return {}
    const calling = routing?.proposal.goal?.type === 'escalate' ? routing.proposal.why : null
    const why = calling ?? memory.owed?.why ?? because(reason)
    return { remember: { owed: need(memory.owed, memory.draft?.sinceMs ?? facts.nowMs, why) } }
  }),

  settleAnswer: effect(() => ({ remember: { owed: null, unansweredSinceMs: null } })),

  turnOwedIntoNotice: effect(({ memory }) => ({ remember: { owed: null, notice: memory.notice ?? memory.owed } })),

  clearNotice: effect(() => ({ remember: { notice: null } })),
}
