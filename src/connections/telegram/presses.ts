// A press of a card's button.
import { setTimeout as sleep } from 'node:timers/promises'
import type { CallbackQuery } from '@grammyjs/types'
import { cut } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import { callBriefly } from './api.js'
import { clientOf, paymentWarning } from './card-text.js'
import { rejectionKey, wantsPerson } from './cards.js'
import { type Bot, operatorNamed } from './config.js'
import { answerMessage, type Button, readButton, type Subject } from './operator-chat.js'
import { catchUp, notAnOperator, TOO_LATE, UNKNOWN_CARD, whyRefused } from './refusals.js'

const MAX_ANSWER_LENGTH = 200
const ANSWER_WAIT_MS = 1000

interface Answer {
  text: string
  isRefusal?: true
}

const DONE: Record<Exclude<Button, 'edit'>, string> = {
  approve: 'Approved.',
  reject: 'Rejected.',
  take: 'You have this dialog. Reply to the card to write to the client.',
  release: 'Released.',
  answer: 'Released, for the bot to answer.',
}

function refusal(why: string): Answer {
  return { text: `${why} Nothing was done.`, isRefusal: true }
}

function eventOf(button: keyof typeof DONE, { planId, seenSeq }: Subject): { type: string } & Record<string, unknown> {
  if (button === 'approve') return { type: 'operator.approve', plan_id: planId, seen_seq: seenSeq }
  if (button === 'reject') return { type: 'operator.reject', plan_id: planId }
  if (button === 'take') return { type: 'operator.takeover' }
  return { type: 'operator.release', answer: button === 'answer', seen_seq: seenSeq }
}

async function askForText(bot: Bot, press: CallbackQuery, dialog: DialogView, subject: Subject): Promise<Answer> {
  // A forced reply opens for everyone in a group, unless it can name someone.
  const { username } = press.from
  const text = `${username ? `@${username}, reply` : 'Reply'} to this with the text for ${clientOf(dialog)}. It approves the draft in your words.${paymentWarning(dialog.pending)}`
  const markup = { force_reply: true, selective: username !== undefined } as const
  const isAsked = press.message && (await answerMessage(bot, press.message, text, { subject, markup }))
  return { text: isAsked ? 'Write your text as a reply.' : 'Reply to the card with your text.' }
}

async function act(bot: Bot, press: CallbackQuery, key: string): Promise<Answer> {
  const operator = operatorNamed(bot, press.from.id)
  if (!operator) return refusal(notAnOperator(press.from.id))
  const pressed = await readButton(bot, press.data)
  const dialog = pressed && (await bot.dialogs.view(pressed.subject.dialogId))
  if (!pressed || !dialog) return refusal(UNKNOWN_CARD)
  const { button, subject } = pressed
  if (subject.planId !== null && dialog.pending?.plan_id !== subject.planId) return refusal(TOO_LATE)
  // The chart would take a takeover at any time, and even reopen the dialog for it.
  if (subject.planId === null && !wantsPerson(dialog)) return refusal('Too late: this dialog no longer needs a person.')
  if (button === 'edit') return askForText(bot, press, dialog, subject)

  // A rejection leaves no trace in the transcript, and the card may be rewritten the moment that it is committed.
  const isNoted = button === 'reject' && (await bot.notes.add(rejectionKey(subject.planId), operator, subject.dialogId))
  let isDone = false
  try {
    const event = { ...eventOf(button, subject), operator_id: operator }
    const posted = await bot.dialogs.post(subject.dialogId, event, { key })
    isDone = posted.status !== 'refused'
    if (posted.status !== 'refused') return { text: DONE[button] }
    const answer = refusal(await whyRefused(bot, subject, posted))
    if (posted.code === 'unseen' && press.message) await catchUp(bot, press.message, subject, answer.text)
    return answer
  } finally {
    if (isNoted && !isDone) await bot.notes.remove(rejectionKey(subject.planId))
  }
}

export async function takePress(bot: Bot, press: CallbackQuery, key: string): Promise<void> {
  const { text, isRefusal = false } = await act(bot, press, key)
  const answering = callBriefly(bot, 'answerCallbackQuery', {
    callback_query_id: press.id,
    text: cut(text, MAX_ANSWER_LENGTH),
    show_alert: isRefusal,
  })
  // A slow answer carries on by itself, since the next poll waits for this one.
  await Promise.race([answering, sleep(ANSWER_WAIT_MS, undefined, { ref: false })])
}
