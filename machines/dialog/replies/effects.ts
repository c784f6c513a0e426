// A reply on its way out: the executor asks before it sends, and reports after.
import type { ReasonCode } from '../../reasons.js'
import { cut } from '../../vocabulary.js'
import type { DialogContext, Receipt } from '../context.js'
import { effect, type GuardArgs } from '../effects.js'
import { type DialogEvent, fieldOf, isReport } from '../events.js'
import type { DialogOutput } from '../outputs.js'

const ECHO_WINDOW_MS = 120_000
const GIST_LENGTH = 200
const MAX_JOINED_LENGTH = 20_000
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

export const replyGuards = {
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
    return {
      remember: text === null ? undefined : { cleared: { gist: gistOf(text), atMs: context.facts.nowMs } },
      output: [onRecord('cleared', text), { type: 'clearance', text }],
    }
  }),

  recordNotSent: effect((context, event) => ({
    output: [{ type: 'rule', id: 'reply.not_sent' }, onRecord('not_sent', wordsOf(context, event))],
  })),

  recordSent: effect((context, event) => {
    const { receipt, seq } = context.facts
    const [earlier, part] = [receipt?.status === 'sent' ? receipt.text : null, fieldOf(event, 'text')]
    // Each part of a reply that the messenger split may bring its own words, or all of them again.
    const joined =
      earlier && part && !earlier.endsWith(part)
        ? cut(
            `${earlier}
${part}`,
            MAX_JOINED_LENGTH,
          )
        : earlier
    const text = joined ?? part ?? wordsOf(context, event)
    return { output: [{ type: 'receipt', receipt: { status: 'sent', text, seq, amount: null, currency: null } }] }
  }),
}
