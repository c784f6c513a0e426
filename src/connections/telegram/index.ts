// A Telegram bot: a channel for clients, and cards for operators.
import { type Provider, ProviderError } from '../provider.js'
import { callTelegram, MAX_TEXT_LENGTH } from './api.js'
import { type Bot, configSchema, originOf, type TelegramConfig } from './config.js'
import { fetchMedia } from './media.js'
import { inOperatorChat } from './operator-chat.js'
import { poll } from './polling.js'
import { watch } from './watch.js'
import { isOwnWebhook, receive, removeWebhook, setUp } from './webhook.js'

async function test(bot: Bot): Promise<string> {
  const { username } = await callTelegram(bot, 'getMe', {})
  const { url } = await callTelegram(bot, 'getWebhookInfo', {})
  if (url && !isOwnWebhook(bot, url))
    throw new ProviderError(`The updates of @${username} go to another program's webhook, at ${new URL(url).host}`)
  if (bot.config.operator_chat_id === undefined) return `@${username}`
  const chat = await inOperatorChat(bot, (chatId) => callTelegram(bot, 'getChat', { chat_id: chatId }))
  return `@${username}, with cards to ${chat.title ?? chat.first_name}`
}

/** With no `parse_mode`, so that no text can be bad markup. */
async function send(bot: Bot, chatId: string, text: string): Promise<string> {
  const { message_id } = await callTelegram(bot, 'sendMessage', { chat_id: chatId, text })
  return String(message_id)
}

export const telegram: Provider<TelegramConfig> = {
  type: 'telegram',
  role: 'channel',
  config: configSchema,
  secrets: ['token'],
  address: originOf,
  account: ({ token }) => `the bot ${token.split(':')[0]}`,
  test,
  needsPublicUrl: (config) => config.receive === 'webhook',
  setUp,
  async tearDown(bot) {
    await removeWebhook(bot)
  },
  hook: { receive, isSigned: true },
  poll,
  polls: (config) => config.receive === 'polling',
  watch,
  watches: (config) => (config.operator_chat_id === undefined ? null : 'all'),
  channel: { maxLength: MAX_TEXT_LENGTH, send, fetchMedia },
}
