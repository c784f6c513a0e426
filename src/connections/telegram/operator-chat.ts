// The operators' chat, and what each of the bot's messages there is about.
import { hash } from 'node:crypto'
import type { InlineKeyboardMarkup, Message } from '@grammyjs/types'
import { ProviderError } from '../provider.js'
import { callBriefly, type Fields, TelegramRefusal } from './api.js'
import { type Bot, botIdOf } from './config.js'

/** What a press or a reply acts on. */
export interface Subject {
  dialogId: string
  /** Of a draft. Without one, a reply answers the client. */
  planId: string | null
  /** The dialog's version as the message shows it. */
  seenSeq: number
}

const LABELS = {
  approve: 'Approve',
  edit: 'Edit',
  reject: 'Reject',
  take: 'Take over',
  release: 'Release',
  answer: 'Let the bot answer',
} as const
export type Button = keyof typeof LABELS

const BUTTONS_IN_A_ROW = 3
/** A client's link must not be opened by Telegram, or stand in a card as a picture. */
export const NO_PREVIEW = { link_preview_options: { is_disabled: true } } as const

/** A group that becomes a supergroup gets a new id, and is followed there. */
export async function operatorChatOf({ config, notes }: Bot): Promise<number | undefined> {
  const id = config.operator_chat_id
  return id !== undefined && id < 0 ? ((await notes.read<number>(`moved:${id}`)) ?? id) : id
}

/** Its refusals are faults of the connection, and name the field to check. */
export async function inOperatorChat<Result>(bot: Bot, call: (chatId: number) => Promise<Result>): Promise<Result> {
  const chatId = (await operatorChatOf(bot)) as number
  try {
    return await call(chatId)
  } catch (error) {
    if (!(error instanceof TelegramRefusal) || !error.fault.isAboutDialog) throw error
    if (error.movedTo !== undefined && error.movedTo !== chatId) {
      await bot.notes.write(`moved:${bot.config.operator_chat_id}`, error.movedTo)
      return call(error.movedTo)
    }
    throw new ProviderError(
      `${error.message}. Check operator_chat_id: the bot must be in that group, or that user must have started it.`,
    )
  }
}

/** A button holds 64 bytes, so it carries a handle to its subject, which is noted before anyone can press. */
export async function keyboardFor(bot: Bot, subject: Subject, buttons: Button[]): Promise<InlineKeyboardMarkup> {
  if (buttons.length === 0) return { inline_keyboard: [] }
  const handle = hash('sha256', JSON.stringify(subject), 'base64url').slice(0, 22)
  await bot.notes.write(`subject:${handle}`, subject, subject.dialogId)
  const keys = buttons.map((button) => ({ text: LABELS[button], callback_data: `${button}:${handle}` }))
  const width = buttons.includes('answer') ? keys.length - 1 || 1 : BUTTONS_IN_A_ROW
  return { inline_keyboard: [keys.slice(0, width), keys.slice(width)].filter((row) => row.length > 0) }
}

export async function readButton(bot: Bot, data = ''): Promise<{ button: Button; subject: Subject } | null> {
  const [, button = '', handle] = /^(\w+):([\w-]{22})$/.exec(data) ?? []
  const subject = Object.hasOwn(LABELS, button) ? await bot.notes.read<Subject>(`subject:${handle}`) : undefined
  return subject ? { button: button as Button, subject } : null
}

function subjectKey(bot: Bot, { chat, message_id }: Pick<Message, 'chat' | 'message_id'>): string {
  return `about:${botIdOf(bot)}:${chat.id}:${message_id}`
}

export function noteSubject(bot: Bot, sent: Message, subject: Subject): Promise<void> {
  return bot.notes.write(subjectKey(bot, sent), subject, subject.dialogId)
}

export function subjectOf(bot: Bot, message: Message): Promise<Subject | undefined> {
  return bot.notes.read<Subject>(subjectKey(bot, message))
}

/** With a `subject`, the answer can be replied to as a card can. False if it did not go out. */
export async function answerMessage(
  bot: Bot,
  { chat, message_id }: Pick<Message, 'chat' | 'message_id'>,
  text: string,
  { subject, markup }: { subject?: Subject; markup?: Fields<'sendMessage'>['reply_markup'] } = {},
): Promise<boolean> {
  const sent = await callBriefly(bot, 'sendMessage', {
    chat_id: chat.id,
    text,
    reply_parameters: { message_id, allow_sending_without_reply: true },
    ...(markup && { reply_markup: markup }),
    ...NO_PREVIEW,
  })
  if (sent && subject) await noteSubject(bot, sent, subject)
  return sent !== null
}
