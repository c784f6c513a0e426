// A reply on its way out: the executor asks before it sends, and reports after.

import type { Reason, ReasonCode } from '../../reasons.js'
import { type Action, cut, MAX_PROSE_LENGTH, type Proposal } from '../../vocabulary.js'
import type { DialogContext, NamedPlan, Receipt, Routing } from '../context.js'
import { effect, type GuardArgs, rule } from '../effects.js'
import { type DialogEvent, fieldOf, isReport } from '../events.js'
import type { Memory } from '../memory.js'
import { ruleForText } from '../operator/approval-rules.js'
import { countsLessReply } from '../operator/counts.js'
import { whyPaymentWaits } from '../operator/draft-plan.js'
import type { DialogOutput } from '../outputs.js'
import { answerAlone } from '../waits/settle-effects.js'
import { superseding } from './superseded.js'

const ECHO_WINDOW_MS = 120_000
const GIST_LENGTH = 200
const FAILURES: (ReasonCode | undefined)[] = ['plan_dead', 'not_delivered', 'not_delivered_because']

/** Enough to know a text again, in bounded room. Messengers trim and rewrap what they echo. */
function gistOf(text: string): string {
  const plain = text.trim().replace(/\s+/g, ' ')
  return `${plain.length}:${cut(plain, GIST_LENGTH)}`
}

/** An operator's words come first, then the first that the executor gave. */
function wordsOf({ facts: { namedPlan, receipt } }: DialogContext, event: DialogEvent): string | null {
  return namedPlan?.hasReply ? (namedPlan.approvedText ?? receipt?.text ?? fieldOf(event, 'text') ?? null) : null
}

function onRecord(status: Receipt['status'], text: string | null): DialogOutput {
  return { type: 'receipt', receipt: { status, text, amount: null, currency: null } }
}

function isOvertaken({ context: { memory, facts } }: GuardArgs): boolean {
  const { seq = 0, maySend } = facts.namedPlan ?? {}
  const hasClient = memory.escalatedSinceMs !== null || memory.owed !== null || memory.draft !== null
  return !maySend && (hasClient || memory.silencedSeq >= seq || memory.botRepliedSeq > seq)
}

function wasMuted({ event }: GuardArgs): boolean {
  return fieldOf(event, 'muted') === true
}

function ruleForWords(context: DialogContext, event: DialogEvent): Reason | undefined {
  const { namedPlan, policy } = context.facts
  const text = namedPlan?.approvedText === null ? wordsOf(context, event) : null
  return text === null ? undefined : ruleForText(policy, text)
}

/** The plan is past being taken back, and its executor may have shown that it asks first. */
function heardOf({ memory, facts }: DialogContext, event: DialogEvent): Partial<Memory> {
  return {
    unsent: memory.unsent?.seq === facts.namedPlan?.seq ? null : memory.unsent,
    reportsReplies: memory.reportsReplies || (event.type === 'reply.ready' && !event.muted),
  }
}

/** Supersedes a plan with a proposal that has its inputs and its client-facing actions. */
function reroute(
  { memory }: DialogContext,
  named: NamedPlan,
  propose: (actions: Action[]) => Proposal,
): { remember: Partial<Memory>; route: Routing } {
  const { seq, actions, alsoAnswers } = named
  const unsent = memory.unsent?.seq === seq ? memory.unsent : null
  const text = memory.message?.seq === seq ? memory.message.text : null
  const source = named.source ?? unsent?.source ?? { seq, type: 'message', text }
  // A plan is delivered with the latest message, so an earlier one must be named.
  const isEarlier = source.type === 'message' && source.seq !== (memory.message?.seq ?? source.seq)
  return {
    remember: { ...superseding(memory, seq), ...(unsent && { asked: unsent.counts.asked, unsent: null }) },
    route: {
      proposal: propose(actions.map(({ client_facing: _, ...action }) => action)),
      source,
      alsoAnswers: isEarlier ? [...alsoAnswers, source] : alsoAnswers,
      parts: unsent?.parts,
      unchecked: null,
    },
  }
}

export const replyGuards = {
  // One that was cleared may have gone out.
  lacksSuccessor: ({ context: { facts } }: GuardArgs): boolean =>
    facts.namedPlan?.lacksSuccessor === true && facts.receipt === null,
  isSuperseded: ({ context }: GuardArgs): boolean => context.facts.namedPlan?.isSuperseded === true,
  textNeedsApproval: ({ context, event }: GuardArgs): boolean => ruleForWords(context, event) !== undefined,
  isNotForClient: ({ context }: GuardArgs): boolean => !context.facts.namedPlan?.reachesClient,
  isRecordedAs: ({ context }: GuardArgs, { status }: { status: Receipt['status'] }): boolean =>
    context.facts.receipt?.status === status,
  isOvertaken,
  isMutedForAnother: (args: GuardArgs): boolean =>
    wasMuted(args) && (isOvertaken(args) || !args.context.facts.namedPlan?.hasReply),
  wasMuted,
  makesUpForFailure: ({ context: { memory, facts } }: GuardArgs): boolean =>
    FAILURES.includes(memory.owed?.why.reason_code) &&
    facts.namedPlan?.hasReply === true &&
    facts.namedPlan.reasonCode !== 'payment_link' &&
    facts.namedPlan.seq >= (memory.message?.seq ?? 0),
  hasLostMaySend: ({ context }: GuardArgs): boolean => !context.facts.namedPlan?.maySend,
  lacksWords: ({ context, event }: GuardArgs): boolean =>
    context.facts.namedPlan?.hasReply === true && wordsOf(context, event) === null,
  // A long reply goes in several parts, each with an id of its own.
  repeatsSending: ({ context, event }: GuardArgs): boolean =>
    context.facts.receipt?.status === 'sent' && fieldOf(event, 'external_id') === undefined,
  isOwnEcho: ({
    context: {
      memory: { cleared },
      facts,
    },
    event,
  }: GuardArgs): boolean =>
    isReport(event) &&
    cleared?.gist === gistOf(fieldOf(event, 'text') ?? '') &&
    facts.nowMs - cleared.atMs <= ECHO_WINDOW_MS,
}

export const replyEffects = {
  clearReply: effect((context, event) => {
    const text = wordsOf(context, event)
    const { namedPlan, nowMs } = context.facts
    const heard = text ?? namedPlan?.noticeText
    return {
      remember: { ...heardOf(context, event), ...(heard && { cleared: { gist: gistOf(heard), atMs: nowMs } }) },
      output: [onRecord('cleared', text), { type: 'clearance', text, actions: namedPlan?.actions ?? [] }],
    }
  }),

  catchReply: effect((context, event) => {
    const { namedPlan } = context.facts
    if (!namedPlan) return {}
    const required = ruleForWords(context, event)
    const payment = fieldOf(event, 'payment')
    const why = payment ? whyPaymentWaits(payment) : (required as Reason)
    const { remember, route } = reroute(context, namedPlan, (actions) => ({
      reply: true,
      goal: namedPlan.goal,
      actions,
      why,
    }))
    return { remember, route: { ...route, required, caughtText: wordsOf(context, event) ?? '', payment } }
  }),

  proposeSuccessor: effect((context) => {
    const { namedPlan, policy } = context.facts
    if (!namedPlan) return {}
    const { remember, route } = reroute(context, namedPlan, (actions) => answerAlone(policy, namedPlan.goal, actions))
    return {
      remember: { ...remember, ...countsLessReply(context.memory) },
      route,
      output: [rule('payment.asks_dropped')],
    }
  }),

  recordNotSent: effect((context, event) => ({
    remember: heardOf(context, event),
    output: [{ type: 'rule', id: 'reply.not_sent' }, onRecord('not_sent', wordsOf(context, event))],
  })),

  recordUnconfirmed: effect((context, event) => {
    const { receipt, seq } = context.facts
    const text = receipt?.text ?? wordsOf(context, event)
    return {
      remember: heardOf(context, event),
      output: [{ type: 'receipt', receipt: { status: 'unconfirmed', text, seq, amount: null, currency: null } }],
    }
  }),

  recordSent: effect((context, event) => {
    const { receipt, seq } = context.facts
    const [earlier, part] = [receipt?.status === 'sent' ? receipt.text : null, fieldOf(event, 'text')]
    // Each part of a reply that the messenger split may bring its own words, or all of them again.
    const joined =
      earlier && part && !earlier.endsWith(part) ? cut([earlier, part].join('\n'), MAX_PROSE_LENGTH) : earlier
    const text = joined ?? part ?? wordsOf(context, event)
    return {
      remember: heardOf(context, event),
      output: [{ type: 'receipt', receipt: { status: 'sent', text, seq, amount: null, currency: null } }],
    }
  }),
}
