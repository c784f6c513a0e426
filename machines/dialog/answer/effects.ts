// What a person owes the dialog, and whether they have seen all of it.
import { because, type PlainReasonCode } from '../../reasons.js'
import { alerting, effect, type GuardArgs, need, rule } from '../effects.js'
import { fieldOf, operatorOf } from '../events.js'
import { waitingSinceMs } from '../unsaid.js'

export const answerGuards = {
  hasUnseen: ({ context: { memory }, event }: GuardArgs): boolean => {
    const { message, operatorReplied: replied } = memory
    const othersSeq = replied?.by === operatorOf(event) ? replied.otherSeq : replied?.seq
    return Math.max(message?.seq ?? 0, memory.editedSeq, othersSeq ?? 0) > (fieldOf(event, 'seen_seq') ?? Infinity)
  },
  isAnswerOwed: ({ context }: GuardArgs): boolean => context.memory.owed !== null,
  asksForOwedAnswer: ({ context, event }: GuardArgs): boolean =>
    fieldOf(event, 'answer') === true && context.memory.owed !== null,
}

export const answerEffects = {
  /** Run it before any draft is dropped: the client has waited since that was made. */
  oweAnswer: effect<{ reason: PlainReasonCode }>((context, event, { reason }) => {
    const { memory, routing } = context
    // A reply in auto escalates too, and is its own answer.
    if (event.type === 'operator.reply') return {}
    const calling = routing?.proposal.goal?.type === 'escalate' ? routing.proposal.why : null
    const why = calling ?? memory.owed?.why ?? because(reason)
    return { remember: { owed: need(memory.owed, waitingSinceMs(context), why) } }
  }),

  settleAnswer: effect(() => ({ remember: { owed: null, unansweredSinceMs: null } })),

  turnOwedIntoNotice: effect(({ memory }) => ({ remember: { owed: null, notice: memory.notice ?? memory.owed } })),

  notifyOfEdit: effect((context) => {
    const { remember, output } = alerting(context, because('message_edited'), rule('message.edited'))
    return { remember: { ...remember, editedSeq: context.facts.seq }, output }
  }),

  clearNotice: effect(() => ({ remember: { notice: null } })),
}
