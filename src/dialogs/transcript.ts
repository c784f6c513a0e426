// Who said what, read off the history. Nothing is stored twice, so it covers whatever the history does.

import type { Receipt } from '../../machines/dialog/context.js'
import type { Author } from '../../machines/dialog/outputs.js'
import type { Plan } from '../../machines/vocabulary.js'
import type { ReplyStatus, TranscriptItem } from '../contract/conversation.js'
import { parseJson } from '../contract/json.js'
import { mediaIn, shownText } from '../contract/shown.js'
import type { EntryRecord } from './entry.js'
import { noticeIn } from './may-send.js'

export interface SpokenEntry {
  seq: number
  type: string
  atMs: number
  actor: string
  input: string | null
  author: Author | null
  replied: boolean
  wasDead: boolean
  wasMuted: boolean
  /** Null once its plan has left the outbox, or if it was never there. */
  attempts: number | null
  isDead: boolean | null
}

export interface ReplyFacts {
  plan: Plan | null
  isEdit: boolean
  /** From the `reply.*` events. */
  receipt: Receipt | null
  /** From a `delivery.failed` that named it. */
  failure: Receipt | null
  /** Another reply or a draft took its place while it was known to be unsent. */
  wasReplaced: boolean
  /** As of now. */
  maySend: boolean
}

/** The entry's plan, if it has words for the client. */
export function spokenPlan({ replied }: Pick<SpokenEntry, 'replied'>, { plan }: EntryRecord): Plan | null {
  return replied || noticeIn(plan) ? plan : null
}

/** What is stored about a reply's way to the client. */
export type ReplyTrail = Pick<SpokenEntry, 'wasDead' | 'wasMuted' | 'attempts' | 'isDead'> &
  Record<'receipt' | 'failure', Pick<Receipt, 'status' | 'seq'> | null>

export function replyStatus(entry: ReplyTrail, wasReplaced: boolean, maySend: boolean): ReplyStatus {
  const { receipt, failure } = entry
  // The outbox's own report of a dead plan no longer holds once the plan is tried again.
  const hasFailed = failure !== null && !entry.wasDead
  if (receipt?.status === 'sent' || receipt?.status === 'unconfirmed')
    return hasFailed && (failure.seq ?? 0) > (receipt.seq ?? 0) ? 'failed' : receipt.status
  if (entry.wasMuted || receipt?.status === 'not_sent' || failure?.status === 'not_sent') return 'not_sent'
  if (wasReplaced && !receipt) return 'not_sent'
  if (entry.isDead || hasFailed) return 'failed'
  if (entry.attempts === null || (receipt && entry.attempts === 0)) return 'unconfirmed'
  // It will be muted when its turn comes.
  return !receipt && !maySend ? 'not_sent' : 'queued'
}

function statusOf(entry: SpokenEntry, { plan, receipt, failure, wasReplaced, maySend }: ReplyFacts): ReplyStatus {
  return plan ? replyStatus({ ...entry, receipt, failure }, wasReplaced, maySend) : 'sent'
}

/** None, one, or a client's message and then the reply to it. */
export function itemsOf(entry: SpokenEntry, reply: ReplyFacts): TranscriptItem[] {
  const { seq, type, actor } = entry
  const input = (entry.input === null ? {} : parseJson(entry.input)) as Record<string, unknown>
  const item = (from: TranscriptItem['from'], fields: Partial<TranscriptItem>): TranscriptItem => ({
    seq,
    at: new Date(entry.atMs).toISOString(),
    from,
    author: null,
    text: shownText(input.text) || null,
    media: [],
    status: null,
    edited: false,
    notice: null,
    plan_id: null,
    ...fields,
  })
  if (type === 'operator.note') return [item('note', { author: actor })]
  const items = type === 'message' ? [item('client', { media: mediaIn(input.media), edited: reply.isEdit })] : []
  const { plan, receipt } = reply
  const told = noticeIn(plan)
  if (plan && told) return [item('bot', { ...told, plan_id: plan.plan_id, status: statusOf(entry, reply) })]
  if (!entry.replied) return items
  const answer = item(type === 'operator.reply' ? 'operator' : 'bot', {
    author: type === 'operator.reply' || type === 'operator.approve' ? actor : null,
    ...(plan
      ? { text: shownText(receipt?.text ?? plan.approved_text), plan_id: plan.plan_id }
      : { media: mediaIn(input.media) }),
    status: statusOf(entry, reply),
  })
  return [...items, answer]
}
