// A message in the operators' chat. Only a reply to one of the bot's own is meant for it.
import type { Message } from '@grammyjs/types'
import { oneLine } from '../one-line.js'
import { type Bot, botIdOf, operatorNamed } from './config.js'
import { answerMessage, subjectOf } from './operator-chat.js'
import { catchUp, notAnOperator, TOO_LATE, UNKNOWN_CARD, whyRefused } from './refusals.js'

const HINT = 'This is the operator chat, so the bot does not answer here. Reply to a card to write to its client.'

export async function takeReply(bot: Bot, message: Message, key: string, isEdit: boolean): Promise<unknown> {
  const { reply_to_message: card, from, text } = message
  if (!card || (card.from && String(card.from.id) !== botIdOf(bot)))
    return message.chat.type === 'private' && !isEdit && answerMessage(bot, message, HINT)
  // Pinning a card, for one, is no reply.
  if (message.pinned_message) return
  const refuse = (why: string): Promise<boolean> => answerMessage(bot, message, `Not sent. ${why}`)
  const operator = from && operatorNamed(bot, from.id)
  if (!operator) return refuse(notAnOperator(from?.id))
  if (isEdit) return refuse('An edit does not reach the client. Write a new reply.')
  if (text === undefined) return refuse('Only text can go to a client from here.')
  if (/^\/\w+(?:@\w+)?(?:\s|$)/.test(text)) return refuse("That looks like a command. Use the card's buttons.")
  const subject = await subjectOf(bot, card)
  if (!subject) return refuse(UNKNOWN_CARD)

  const { dialogId, planId, seenSeq } = subject
  const event = planId === null ? { type: 'operator.reply' } : { type: 'operator.approve', plan_id: planId }
  const posted = await bot.dialogs.post(dialogId, { ...event, text, seen_seq: seenSeq, operator_id: operator }, { key })
  if (posted.status !== 'refused') return
  const why = await whyRefused(bot, subject, posted)
  if (why === TOO_LATE || posted.code === 'unseen') return catchUp(bot, message, subject, `Not sent. ${why}`)
  return refuse(oneLine(why, 300))
}
