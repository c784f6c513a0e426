// The conversation as the client knows it, in the strict alternation that many chat templates demand.
import type { Media, TranscriptItem } from '../../contract/conversation.js'
import type { WriteRequest } from '../writer.js'
import type { ChatMessage } from './chat.js'

const MAX_TURNS = 20
const NO_FIRST_MESSAGE = '[Earlier messages, if any, are not shown.]'
const NO_NEW_MESSAGE = '[The client has written nothing new. Write the next message, as your task says.]'
export const ANSWERED_APART = '[The staff will answer this message separately. Leave it out of your reply.]'
/** A local server reads these as its template's own, so a client could open a system turn with one. */
const TEMPLATE_TOKEN = /<(?=[|｜]|\/?s>|(?:start|end)_of_turn>|<\/?SYS>>)|\[(?=\/?(?:INST|SYSTEM_PROMPT)\])/g

interface Turn {
  role: 'user' | 'assistant'
  text: string
}

export function withoutTemplateTokens(text: string): string {
  return text.replace(TEMPLATE_TOKEN, '$& ')
}

function attachmentInWords({ type, file_name: name, caption, transcription }: Media, text: string | null): string {
  const parts = [
    `Attachment: ${type ?? 'file'}`,
    name && `name: ${name}`,
    caption && caption !== text && `caption: ${caption}`,
    transcription && transcription !== text && `transcription: ${transcription}`,
  ]
  return `[${parts.filter(Boolean).join('; ')}]`
}

function turnOf({ from, text, media, edited }: TranscriptItem, isHeld: boolean): Turn {
  const lines = [
    edited && '[The client changed an earlier message to this:]',
    text?.trim(),
    ...media.map((item) => attachmentInWords(item, text)),
    isHeld && from === 'client' && ANSWERED_APART,
  ]
  const words = lines.filter(Boolean).join('\n')
  return from === 'client'
    ? { role: 'user', text: words || '[A message with no text]' }
    : { role: 'assistant', text: words }
}

function isKnownToClient({ from, status, text, media }: TranscriptItem): boolean {
  if (from === 'client') return true
  return from !== 'note' && (status === 'sent' || status === 'unconfirmed') && (Boolean(text) || media.length > 0)
}

function alternating(turns: Turn[]): Turn[] {
  const joined: Turn[] = []
  for (const turn of turns) {
    const last = joined.at(-1)
    if (last?.role === turn.role) last.text += `\n\n${turn.text}`
    else joined.push({ ...turn })
  }
  if (joined[0]?.role === 'assistant') joined.unshift({ role: 'user', text: NO_FIRST_MESSAGE })
  if (joined.at(-1)?.role !== 'user') joined.push({ role: 'user', text: NO_NEW_MESSAGE })
  return joined
}

/** The messages that another plan's draft answers. To answer them again would hold this reply for approval too. */
function heldSeqs({ plan, dialog: { pending } }: WriteRequest): number[] {
  if (!pending || pending.plan_id === plan.plan_id) return []
  return [pending.answers, ...pending.also_answers].map(({ seq }) => seq)
}

export function turnsOf(request: WriteRequest): ChatMessage[] {
  const { seq, plan, transcript } = request
  const held = heldSeqs(request).filter((at) => at < seq && !plan.also_answers.some((input) => input.seq === at))
  const shown = transcript
    .filter((item) => item.seq <= seq && item.plan_id !== plan.plan_id && isKnownToClient(item))
    .slice(-MAX_TURNS)
  // A long burst reaches further back than the turns that are shown.
  const stillOpen = plan.also_answers.flatMap(({ type, seq: at, text }): Turn[] =>
    type === 'message' && text && at < (shown[0]?.seq ?? Infinity) ? [{ role: 'user', text }] : [],
  )
  const turns = shown.map((item) => turnOf(item, held.includes(item.seq)))
  return alternating([...stillOpen, ...turns]).map(({ role, text }) => {
    const words = withoutTemplateTokens(text)
    // A model follows the form of its earlier answers.
    return { role, content: role === 'user' ? words : JSON.stringify({ reply: words }) }
  })
}
