// Drafts as private notes, and agents' decisions on them.
import type { DialogView } from '../../contract/answers.js'
import { paymentRequestSchema, priceOf } from '../../contract/payment-request.js'
import { dialogIdOf, ProviderError } from '../provider.js'
import { postNote } from './api.js'
import type { ChatwootLink } from './config.js'
import type { Message } from './events.js'
import { type Memory, type ShownDraft, withMemory } from './memory.js'
import { operatorOf } from './translate.js'

type Draft = NonNullable<DialogView['pending']>

const MAX_REMEMBERED_DRAFTS = 5
/** It is posted within the hook's five seconds. */
const REFUSAL_TIMEOUT_MS = 3000
/** Chatwoot's editor writes a line break as a backslash and a newline. */
const COMMAND = /^\s*\/(approve|reject)(?:[:.!]?(?:\\?\s)+|[:.!]?$)(.*)$/is

const OUTDATED = 'that draft has been decided, replaced or dropped.'
const NEEDS_TEXT = 'the draft has no text. Write /approve and your reply.'

function describeAction({ action_type: type, action_config: config }: Draft['held_actions'][number]): string {
  const payment = type === 'request_payment' ? paymentRequestSchema.safeParse(config).data : undefined
  if (!payment) return `Approving also runs ${type}.`
  return `Approving asks the client to pay **${priceOf(payment)}** for: ${payment.description.replace(/\s+/g, ' ')}`
}

/** The draft's words are quoted and come last, so that they cannot pass for ours. */
function draftNote({ draft, should_respond: hasReply, held_actions: actions, reason }: Draft): string {
  const howTo =
    draft === null && hasReply
      ? 'It has no text. In a private note, write /approve and your reply, or /reject.'
      : 'In a private note, write /approve, /approve and your own text, or /reject.'
  const quoted = draft === null ? [] : [draft.replace(/^/gm, '> ')]
  return [`**Draft.** ${reason}.`, ...actions.map(describeAction), howTo, ...quoted].join('\n\n')
}

export function rememberDraft(memory: Memory, shown: ShownDraft): void {
  const others = memory.drafts.filter(({ noteId }) => noteId !== shown.noteId)
  memory.drafts = [...others, shown].sort((a, b) => a.noteId - b.noteId).slice(-MAX_REMEMBERED_DRAFTS)
}

export async function showDraft(link: ChatwootLink, chatId: string, dialog: DialogView): Promise<void> {
  const draft = dialog.pending
  if (!draft) return
  const [planId, hasText] = [draft.plan_id, draft.draft !== null]
  if (!hasText && draft.should_respond && link.dialogs.getsDraftText(dialog.dialog_id)) return
  const drafts = await withMemory(link, chatId, (memory) => memory.drafts)
  if (drafts.some((shown) => shown.planId === planId && shown.hasText === hasText)) return
  const mark = { kind: 'draft', plan_id: planId, has_text: hasText } as const
  const noteId = await postNote(link, chatId, draftNote(draft), { mark })
  await withMemory(link, chatId, (memory) => rememberDraft(memory, { planId, hasText, noteId }))
}

/** Answers with why it was refused, if it was. */
async function decide(link: ChatwootLink, note: Message, verb: string, words: string): Promise<string | null> {
  const chatId = String(note.conversation.id)
  const dialogId = dialogIdOf(link, chatId)
  const drafts = await withMemory(link, chatId, (memory) => memory.drafts)
  // Ids rise, so a draft that was posted after the agent wrote is not the one that they read.
  const shown = drafts.findLast(({ noteId }) => noteId < note.id)
  if (!shown) return drafts.length > 0 ? OUTDATED : 'no draft has been shown here.'
  if (verb === 'approve' && !words && !shown.hasText) {
    const { pending } = (await link.dialogs.view(dialogId)) ?? {}
    if (pending?.plan_id === shown.planId && pending.should_respond) return NEEDS_TEXT
  }
  const event = {
    type: `operator.${verb}`,
    plan_id: shown.planId,
    operator_id: operatorOf(note),
    ...(words && { [verb === 'approve' ? 'text' : 'reason']: words }),
  }
  const posted = await link.dialogs.post(dialogId, event, { key: `note:${note.id}` })
  if (posted.status !== 'refused') return null
  return posted.code === 'stale_plan' ? OUTDATED : posted.detail
}

export async function takeCommand(link: ChatwootLink, note: Message): Promise<void> {
  const [, written, words = ''] = COMMAND.exec(note.content ?? '') ?? []
  if (!written) return
  const verb = written.toLowerCase()
  const refusal = await decide(link, note, verb, words.trim())
  if (refusal === null) return
  const [chatId, key] = [String(note.conversation.id), `refused:${note.id}`]
  if (!(await link.notes.add(key, true, dialogIdOf(link, chatId)))) return
  try {
    const outcome = verb === 'approve' ? 'Not approved' : 'Not rejected'
    await postNote(link, chatId, `**${outcome}:** ${refusal}`, { timeoutMs: REFUSAL_TIMEOUT_MS })
  } catch (error) {
    if (!(error instanceof ProviderError && error.fault.isUnknown)) await link.notes.remove(key)
    throw error
  }
}
