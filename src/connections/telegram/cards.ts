// Which cards a dialog should have now, and what is true of one that it should no longer have.

import { hash } from 'node:crypto'
import type { DialogView } from '../../contract/answers.js'
import type { TranscriptItem } from '../../contract/conversation.js'
import { stringifyJson } from '../../contract/json.js'
import { oneLine } from '../one-line.js'
import { clientOf, conversationBody, draftBody, paymentWarning, quoted, TRANSCRIPT_ITEMS } from './card-text.js'
import type { Bot } from './config.js'
import type { Button, Subject } from './operator-chat.js'

/** A dialog, with what was said up to that version of it. */
export interface Sight {
  dialog: DialogView
  transcript: TranscriptItem[]
}

export interface Card {
  /** A change calls for a new card, since an edit makes no sound and may go unread. Null keeps any that stands. */
  news: string | null
  subject: Subject
  body: string
  status: string
  buttons: Button[]
  /** Of a draft. */
  words?: string | null
}

export async function sightOf(bot: Bot, dialog: DialogView): Promise<Sight> {
  const items = await bot.dialogs.transcript(dialog.dialog_id, TRANSCRIPT_ITEMS)
  return { dialog, transcript: items.filter(({ seq }) => seq <= dialog.version) }
}

export function subjectIn({ dialog_id, version }: DialogView, planId: string | null = null): Subject {
  return { dialogId: dialog_id, planId, seenSeq: version }
}

function needOf({ needs }: DialogView, wanted: 'answer' | 'notice'): DialogView['needs'][number] | undefined {
  return needs.find(({ kind }) => kind === wanted)
}

function isEscalated({ wait_for_event }: DialogView): boolean {
  return wait_for_event === 'operator_response'
}

export function wantsPerson(dialog: DialogView): boolean {
  return isEscalated(dialog) || needOf(dialog, 'answer') !== undefined
}

function lastWordsSeq({ transcript }: Sight): number {
  return transcript.findLast(({ from }) => from === 'client')?.seq ?? 0
}

function repliesSince({ transcript }: Sight, { seenSeq }: Subject): TranscriptItem[] {
  return transcript.filter(
    ({ seq, from, notice, status }) =>
      seq > seenSeq && (from === 'bot' || from === 'operator') && !notice && status !== 'not_sent',
  )
}

function draftCard(bot: Bot, sight: Sight): Card | null {
  const { dialog, transcript } = sight
  const draft = dialog.pending
  if (!draft) return null
  const lacksText = draft.should_respond && draft.draft === null
  if (lacksText && bot.dialogs.getsDraftText(dialog.dialog_id)) return null
  const content = hash('sha256', stringifyJson([draft.draft, draft.held_actions]))
  return {
    news: `${draft.plan_id} ${lastWordsSeq(sight)} ${content}`,
    subject: subjectIn(dialog, draft.plan_id),
    body: draftBody(dialog, draft, transcript),
    status: `Reply to this card to approve it with your own words.${paymentWarning(draft)}`,
    buttons: ['approve', 'edit', 'reject'],
    words: draft.draft,
  }
}

export function callButtons(dialog: DialogView): Button[] {
  const canAnswer = isEscalated(dialog) && needOf(dialog, 'answer') && dialog.operator_mode !== 'manual'
  return [...(dialog.assignee ? [] : ['take' as const]), 'release', ...(canAnswer ? ['answer' as const] : [])]
}

function callCard(_bot: Bot, sight: Sight): Card | null {
  const { dialog, transcript } = sight
  if (!wantsPerson(dialog)) return null
  const need = needOf(dialog, 'answer')
  const holder = dialog.assignee ? `${dialog.assignee} has this dialog.` : 'Nobody has taken this dialog.'
  const owed = need ? 'The client is waiting.' : 'No answer is owed.'
  const head = need
    ? `Operator called: ${clientOf(dialog)}\n${oneLine(need.reason, 300)}`
    : `With an operator: ${clientOf(dialog)}`
  return {
    news: need ? `${need.since} ${lastWordsSeq(sight)} ${need.reason}` : null,
    subject: subjectIn(dialog),
    body: conversationBody(head, transcript),
    status: `${holder} ${owed}${isEscalated(dialog) ? ' The bot is silent.' : ''}\nReply to this card to write to the client.`,
    buttons: callButtons(dialog),
  }
}

function noticeCard(_bot: Bot, { dialog, transcript }: Sight): Card | null {
  const need = needOf(dialog, 'notice')
  if (!need) return null
  return {
    news: `${need.since} ${need.reason}`,
    subject: subjectIn(dialog),
    body: conversationBody(`Notice: ${clientOf(dialog)}\n${oneLine(need.reason, 300)}`, transcript),
    status: 'Reply to this card to write to the client.',
    buttons: [],
  }
}

export function rejectionKey(planId: string | null): string {
  return `rejected:${planId}`
}

/** An approval does not name its draft, so it counts as this one's only if the words are the same. */
async function draftOutcome(bot: Bot, sight: Sight, { subject, words }: Card): Promise<string> {
  const { dialog } = sight
  if (dialog.pending?.plan_id === subject.planId) return 'The dialog has moved on. Use the newer card.'
  const rejecter = await bot.notes.read<string>(rejectionKey(subject.planId))
  if (rejecter) return `Rejected by ${rejecter}. This draft was not sent.`
  const reply = repliesSince(sight, subject).find(({ author, text }) => author !== null || (words && text === words))
  if (reply?.from === 'operator') return `No longer waiting. ${reply.author} wrote to the client.`
  if (reply && !reply.author) return 'No longer waiting. These words were released with no approval.'
  if (reply?.text && reply.text !== words)
    return `${reply.author} approved a reply in other words:\n${quoted(reply.text, 300)}`
  if (reply) return reply.text === words ? `Approved by ${reply.author}.` : `${reply.author} approved another draft.`
  if (dialog.pending) return 'Outdated. A newer draft waits.'
  if (dialog.status === 'closed') return 'No longer waiting. The dialog is closed.'
  if (dialog.assignee) return `No longer waiting. ${dialog.assignee} has this dialog.`
  const need = needOf(dialog, 'answer')
  if (need) return `No longer waiting. ${oneLine(need.reason, 300)}.`
  if (lastWordsSeq(sight) > subject.seenSeq) return 'No longer waiting. The client has written since.'
  return 'No longer waiting: decided elsewhere, or outdated.'
}

async function callOutcome(_bot: Bot, sight: Sight, { subject }: Card): Promise<string> {
  const { dialog } = sight
  const reply = repliesSince(sight, subject).findLast(({ from }) => from === 'operator')
  const replied = reply ? `${reply.author} replied. ` : ''
  if (wantsPerson(dialog)) return `${replied}The dialog has moved on. Use the newer card.`
  if (dialog.status === 'closed') return `${replied}The dialog is closed.`
  return replied + (dialog.operator_mode === 'manual' ? 'No answer is owed.' : 'The bot has this dialog.')
}

async function noticeOutcome(_bot: Bot, { dialog }: Sight): Promise<string> {
  return needOf(dialog, 'notice') ? 'A newer notice follows.' : 'No longer open.'
}

interface CardKind {
  wanted(bot: Bot, sight: Sight): Card | null
  outcome(bot: Bot, sight: Sight, card: Card): Promise<string>
}

/** A dialog has at most one standing card of each kind. */
export const CARD_KINDS: Record<'draft' | 'call' | 'notice', CardKind> = {
  draft: { wanted: draftCard, outcome: draftOutcome },
  call: { wanted: callCard, outcome: callOutcome },
  notice: { wanted: noticeCard, outcome: noticeOutcome },
}
