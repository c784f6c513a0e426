// Brings a dialog's cards in line with it. Each step is noted once it is done, so a retry goes on from there.
import type { DialogView } from '../../contract/answers.js'
import { callTelegram, TelegramRefusal } from './api.js'
import { withStatus } from './card-text.js'
import { CARD_KINDS, type Card, type Sight, sightOf } from './cards.js'
import { type Bot, botIdOf } from './config.js'
import { inOperatorChat, keyboardFor, NO_PREVIEW, noteSubject, operatorChatOf } from './operator-chat.js'

interface Standing extends Card {
  chatId: number
  messageId: number
}

/** If no answer comes it is sent again: a card too many is harmless, since the chart takes one decision. */
async function post(bot: Bot, card: Card): Promise<Standing> {
  const keyboard = await keyboardFor(bot, card.subject, card.buttons)
  const sent = await inOperatorChat(bot, (chatId) =>
    callTelegram(bot, 'sendMessage', {
      chat_id: chatId,
      text: withStatus(card.body, card.status),
      ...(card.buttons.length > 0 && { reply_markup: keyboard }),
      disable_notification: card.news === null,
      ...NO_PREVIEW,
    }),
  )
  await noteSubject(bot, sent, card.subject)
  return { ...card, chatId: sent.chat.id, messageId: sent.message_id }
}

async function rewrite(bot: Bot, card: Standing): Promise<void> {
  try {
    await callTelegram(bot, 'editMessageText', {
      chat_id: card.chatId,
      message_id: card.messageId,
      text: withStatus(card.body, card.status),
      reply_markup: await keyboardFor(bot, card.subject, card.buttons),
      ...NO_PREVIEW,
    })
  } catch (error) {
    // It reads so already, someone has deleted it, or its chat is out of reach.
    if (!(error instanceof TelegramRefusal && error.fault.isAboutDialog)) throw error
  }
}

async function align(bot: Bot, sight: Sight, kind: keyof typeof CARD_KINDS): Promise<void> {
  const { dialog_id: dialogId } = sight.dialog
  const key = `card:${botIdOf(bot)}:${kind}:${dialogId}`
  const standing = await bot.notes.read<Standing>(key)
  const wanted = CARD_KINDS[kind].wanted(bot, sight)
  if (standing) {
    const isInPlace = standing.chatId === (await operatorChatOf(bot))
    if (wanted && isInPlace && (wanted.news ?? standing.news) === standing.news) {
      if (wanted.status === standing.status && wanted.buttons.join() === standing.buttons.join()) return
      const changed = { ...standing, status: wanted.status, buttons: wanted.buttons }
      await rewrite(bot, changed)
      return bot.notes.write(key, changed, dialogId)
    }
    await rewrite(bot, { ...standing, status: await CARD_KINDS[kind].outcome(bot, sight, standing), buttons: [] })
    await bot.notes.remove(key)
  }
  if (wanted) await bot.notes.write(key, await post(bot, wanted), dialogId)
}

export async function watch(bot: Bot, dialog: DialogView): Promise<void> {
  const sight = await sightOf(bot, dialog)
  for (const kind of ['draft', 'call', 'notice'] as const) await align(bot, sight, kind)
}
