// The words of cards. They are plain text, and what anyone wrote is quoted, so that it cannot pose as the card's own.
import { type Action, cut } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import type { Media, TranscriptItem } from '../../contract/conversation.js'
import { stringifyJson } from '../../contract/json.js'
import { paymentRequestSchema, priceOf } from '../../contract/payment-request.js'
import { oneLine } from '../one-line.js'
import { MAX_TEXT_LENGTH } from './api.js'

export type Draft = NonNullable<DialogView['pending']>

/** Kept free in every card, for the line that says what became of it. */
const MAX_STATUS_LENGTH = 500
const MAX_BODY_LENGTH = MAX_TEXT_LENGTH - MAX_STATUS_LENGTH - 2
const MIN_TURNS_LENGTH = 600
export const TRANSCRIPT_ITEMS = 40
const CONTEXT_TURNS = 4
const MAX_ACTIONS = 5
const CUT_MARK = '… [cut: the rest is in the console]'
const EARLIER_MARK = '[Earlier messages are in the console]'

export function quoted(text: string, length: number): string {
  const lines = `> ${text.trim().replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '\n> ')}`
  return lines.length > length ? cut(lines, length - CUT_MARK.length) + CUT_MARK : lines
}

export function clientOf({ client, dialog_id }: DialogView): string {
  const known = [client.name, client.username && `@${client.username}`, client.phone].filter(Boolean).join(', ')
  return known ? `${oneLine(known, 120)} (${dialog_id})` : dialog_id
}

function attachmentText({ type, file_name, caption, transcription }: Media): string {
  return [`[${type ?? 'attachment'}]`, file_name, caption, transcription].filter(Boolean).join(' ')
}

function speakerOf({ from, author, edited, status }: TranscriptItem): string {
  if (from === 'client') return edited ? 'Client, edited' : 'Client'
  const speaker = from === 'bot' ? 'Bot' : oneLine(author ?? 'Operator', 60)
  if (from === 'note') return `Note by ${speaker}`
  return status === 'failed' ? `${speaker}, not delivered` : speaker
}

/** All that the client said since `fromSeq` or their last answer, and a little before. The newest are kept. */
function turnsText(transcript: TranscriptItem[], length: number, fromSeq = Infinity): string {
  const turns = transcript.filter(({ status, text, media }) => status !== 'not_sent' && (text || media.length > 0))
  const answered = turns.findLastIndex(({ from, notice }) => (from === 'bot' && !notice) || from === 'operator')
  const wanted = turns.filter(({ seq }, at) => seq >= fromSeq || at > answered || at >= turns.length - CONTEXT_TURNS)
  const shown: string[] = []
  let room = length - EARLIER_MARK.length - 1
  for (const turn of wanted.toReversed()) {
    const speaker = `${speakerOf(turn)}:\n`
    if (room < speaker.length + 2 * CUT_MARK.length) return [EARLIER_MARK, ...shown].join('\n')
    const words = [...turn.media.map(attachmentText), turn.text ?? ''].join('\n')
    const share = turn.from === 'client' ? room : Math.min(room, 300)
    const text = speaker + quoted(words, share - speaker.length)
    shown.unshift(text)
    room -= text.length + 1
  }
  const mayLackSome = transcript.length >= TRANSCRIPT_ITEMS && wanted.length === turns.length
  return [...(mayLackSome ? [EARLIER_MARK] : []), ...shown].join('\n')
}

function paragraphs(parts: string[]): string {
  return parts.filter(Boolean).join('\n\n')
}

function actionText({ action_type, action_config }: Action): string {
  const payment = action_type === 'request_payment' ? paymentRequestSchema.safeParse(action_config).data : undefined
  if (payment) return `• Asks for a payment of ${priceOf(payment)}: ${oneLine(payment.description, 120)}`
  const config = Object.keys(action_config).length > 0 ? stringifyJson(action_config) : ''
  return `• ${oneLine(`${action_type} ${config}`, 160)}`
}

/** A payment stands first, so that it is never among those left out. */
function actionsText(actions: Action[]): string {
  if (actions.length === 0) return ''
  const rank = ({ action_type }: Action): number => (action_type === 'request_payment' ? 0 : 1)
  const shown = actions.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_ACTIONS)
  const rest = actions.length - shown.length
  const more = rest > 0 ? [`• ${rest} more, which the console shows`] : []
  return ['Approving also does this:', ...shown.map(actionText), ...more].join('\n')
}

/** An operator who writes another price would expect the link to ask for it. */
export function paymentWarning(draft: Draft | null): string {
  const holdsPayment = draft?.held_actions.some(({ action_type }) => action_type === 'request_payment')
  return holdsPayment ? ' Your words do not change the amount to pay: for that, reject the draft.' : ''
}

function draftText({ draft, should_respond }: Draft, length: number): string {
  if (draft !== null) return `Draft:\n${quoted(draft, length - 'Draft:\n'.length)}`
  return should_respond ? 'The draft has no text.' : 'The draft has no reply, only actions.'
}

export function draftBody(dialog: DialogView, draft: Draft, transcript: TranscriptItem[]): string {
  const head = `Draft for ${clientOf(dialog)}\n${oneLine(draft.reason, 200)}`
  const actions = actionsText(draft.held_actions)
  const room = MAX_BODY_LENGTH - head.length - actions.length - 6
  const words = draftText(draft, room - MIN_TURNS_LENGTH)
  const fromSeq = Math.min(draft.answers.seq, ...draft.also_answers.map(({ seq }) => seq))
  return paragraphs([head, turnsText(transcript, room - words.length, fromSeq), words, actions])
}

/** A heading over the end of the conversation. */
export function conversationBody(head: string, transcript: TranscriptItem[], fromSeq?: number): string {
  return paragraphs([head, turnsText(transcript, MAX_BODY_LENGTH - head.length - 2, fromSeq)])
}

export function withStatus(body: string, status: string): string {
  return paragraphs([body, cut(status, MAX_STATUS_LENGTH)])
}
