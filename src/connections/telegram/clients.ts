// A client's message, as the planner takes it.
import type { Message } from '@grammyjs/types'
import { ProviderError } from '../provider.js'
import { type Bot, botIdOf } from './config.js'
import { attachmentOf, joined } from './media.js'

function ownPhone({ contact, from }: Message): string | undefined {
  if (!contact || contact.user_id !== from?.id) return undefined
  // Some of Telegram's apps leave the plus out.
  return contact.phone_number.replace(/^(?=\d)/, '+')
}

async function say(bot: Bot, message: Message, fields: Record<string, unknown>): Promise<void> {
  const chatId = String(message.chat.id)
  const posted = await bot.dialogs.say(chatId, {
    message_id: `${botIdOf(bot)}:${message.message_id}`,
    channel: 'telegram',
    client_id: chatId,
    ...fields,
  })
  if (posted.status === 'refused') throw new ProviderError(`refused as ${posted.code}`, { isFinal: true })
}

/** A caption is the message's text, so that changing it is an edit like any other. */
export async function hearClient(bot: Bot, message: Message, isEdit: boolean): Promise<void> {
  const text = message.text ?? message.caption
  // A live location is edited every few seconds.
  if (isEdit && text === undefined) return
  const attachment = attachmentOf(bot, message)
  // A pin, a change of wallpaper and the like.
  if (text === undefined && !attachment) return
  const { first_name, last_name, username } = message.from ?? message.chat
  const phone = ownPhone(message)
  await say(bot, message, {
    client: { name: joined([first_name, last_name], ' '), ...(username && { username }), ...(phone && { phone }) },
    ...(text !== undefined && { text }),
    ...(attachment && { media: [attachment] }),
  })
}

/** Stands in for a message that cannot be stored, and calls a person to ask the client again. */
export function markUnread(bot: Bot, message: Message): Promise<void> {
  return say(bot, message, {
    message_id: `${botIdOf(bot)}:${message.message_id}:unread`,
    media: [{ type: 'unread', caption: 'This message could not be read' }],
    context: { requires_escalation: true },
  })
}
