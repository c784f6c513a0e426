// A reply on its way out: the executor asks before it sends, and reports after.
import { cut } from '../../vocabulary.js'
import type { DialogContext, Receipt } from '../context.js'
import { effect, type GuardArgs } from '../effects.js'
import { type DialogEvent, fieldOf, isReport } from '../events.js'
import type { DialogOutput } from '../outputs.js'

const ECHO_WINDOW_MS = 120_000
const GIST_LENGTH = 200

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

export const replyGuards = {
  isNotForClient: ({ context }: GuardArgs): boolean => !context.facts.namedPlan?.reachesClient,
  isRecordedAs: ({ context }: GuardArgs, { status }: { status: Receipt['status'] }): boolean =>
    context.facts.receipt?.status === status,
  isOvertaken: ({ context: { memory, facts } }: GuardArgs): boolean => {
    const { seq = 0, maySend } = facts.namedPlan ?? {}
    const hasClient = memory.escalatedSinceMs !== null || memory.owed !== null || memory.draft !== null
    return !maySend && (hasClient || memory.silencedSeq >= seq || memory.botRepliedSeq > seq)
  },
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
    const isFirst = context.facts.receipt?.status !== 'sent'
    return { output: [onRecord('sent', (isFirst && fieldOf(event, 'text')) || wordsOf(context, event))] }
  }),
}
