// One update, whether it came by polling or by webhook. Taking it twice does nothing twice.
import type { Message, Update } from '@grammyjs/types'
import { ProviderError } from '../provider.js'
import { callBriefly } from './api.js'
import { hearClient, markUnread } from './clients.js'
import { type Bot, botIdOf } from './config.js'
import { answerMessage, operatorChatOf } from './operator-chat.js'
import { takePress } from './presses.js'
import { takeReply } from './replies.js'

export const UPDATE_KINDS = ['message', 'edited_message', 'callback_query'] as const

/** Long enough for an overload to pass, and short enough that the updates behind it still matter. */
const PATIENCE = { tries: 3, ms: 120_000 }

/** An update was given up on. It counts as taken, and the owner is told. */
export class GivenUp extends ProviderError {}

export function chatOf({ message, edited_message, callback_query }: Update): number | undefined {
  return (message ?? edited_message ?? callback_query?.message)?.chat?.id
}

function idsFor({ chat, from, sender_chat }: Message): string {
  const user = sender_chat
    ? '# You wrote anonymously, which hides your user id.'
    : `operators: {"${from?.id}": ${JSON.stringify(from?.username ?? from?.first_name)}}`
  return `operator_chat_id: ${chat.id}\n${user}`
}

async function isFromClient(bot: Bot, { chat }: Message): Promise<boolean> {
  return chat?.type === 'private' && chat.id !== (await operatorChatOf(bot))
}

/** The event's key covers a crash before the note is written. The note covers what was refused or only answered. */
async function once(bot: Bot, id: string, act: (key: string) => Promise<unknown>): Promise<void> {
  const key = `telegram:${botIdOf(bot)}:${id}`
  if (await bot.notes.read(key)) return
  await act(key)
  await bot.notes.write(key, true)
}

async function route(bot: Bot, update: Update): Promise<void> {
  const { callback_query: press, edited_message: edited } = update
  if (press) return once(bot, `press:${press.id}`, (key) => takePress(bot, press, key))
  const message = update.message ?? edited
  if (!message) return
  const id = `${edited ? 'edit' : 'message'}:${message.chat.id}:${message.message_id}`
  if (/^\/id(?:@\w+)?$/i.test(message.text?.trim() ?? ''))
    return once(bot, id, () => answerMessage(bot, message, idsFor(message)))
  if (await isFromClient(bot, message)) return hearClient(bot, message, edited !== undefined)
  if (message.chat.id === (await operatorChatOf(bot)))
    return once(bot, id, (key) => takeReply(bot, message, key, edited !== undefined))
}

/** While the database is down nothing can be counted, so an outage never uses patience up. */
async function isHopeless(bot: Bot, update: Update, error: unknown): Promise<boolean> {
  if (error instanceof ProviderError && error.fault.isFinal) return true
  const key = `failing:${botIdOf(bot)}:${update.update_id}`
  const before = await bot.notes.read<{ tries: number; sinceMs: number }>(key)
  const failing = { tries: (before?.tries ?? 0) + 1, sinceMs: before?.sinceMs ?? bot.now() }
  await bot.notes.write(key, failing)
  return failing.tries >= PATIENCE.tries && bot.now() - failing.sinceMs >= PATIENCE.ms
}

async function giveUp(bot: Bot, update: Update): Promise<never> {
  const message = update.message ?? update.edited_message
  const words = `Telegram update ${update.update_id}, of chat ${chatOf(update)}, could not be stored and was skipped`
  const isMarked =
    message &&
    (await isFromClient(bot, message)) &&
    (await markUnread(bot, message).then(
      () => true,
      () => false,
    ))
  const operatorChat = await operatorChatOf(bot)
  if (!isMarked && operatorChat) await callBriefly(bot, 'sendMessage', { chat_id: operatorChat, text: words })
  throw new GivenUp(words)
}

/** Unless it throws `GivenUp`, an update that throws must come again. */
export async function takeUpdate(bot: Bot, update: Update): Promise<void> {
  try {
    await route(bot, update)
  } catch (error) {
    if (await isHopeless(bot, update, error)) await giveUp(bot, update)
    throw error
  }
}
