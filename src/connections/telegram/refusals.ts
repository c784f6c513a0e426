// What an operator is told when the chart did not take their press or reply.
import type { Message } from '@grammyjs/types'
import type { Posted } from '../provider.js'
import { clientOf, conversationBody, draftBody, paymentWarning, withStatus } from './card-text.js'
import { callButtons, sightOf, subjectIn, wantsPerson } from './cards.js'
import type { Bot } from './config.js'
import { answerMessage, type Button, keyboardFor, type Subject } from './operator-chat.js'

type Refused = Extract<Posted, { status: 'refused' }>

export const TOO_LATE = 'Too late: this draft was already decided or is outdated.'
export const UNKNOWN_CARD = 'This is not a card of a dialog that is still on record.'

export function notAnOperator(userId: number | undefined): string {
  return `Only operators may act. Your user id, ${userId}, is not among them.`
}

export async function whyRefused(bot: Bot, { dialogId, planId }: Subject, { code, detail }: Refused): Promise<string> {
  const dialog = await bot.dialogs.view(dialogId)
  if (!dialog) return UNKNOWN_CARD
  if (planId !== null && dialog.pending?.plan_id !== planId) return TOO_LATE
  if (code === 'unseen') return 'There is something newer than this card shows.'
  if (code === 'assigned') return `${dialog.assignee ?? 'A colleague'} has this dialog.`
  const lacksText = code === 'invalid_input' && dialog.pending?.draft === null
  return lacksText ? 'This draft has no text. Reply to the card with yours.' : detail
}

/** Shows the dialog as it is now, in a message that can be acted on in place of the outdated card. */
export async function catchUp(
  bot: Bot,
  to: Pick<Message, 'chat' | 'message_id'>,
  { dialogId, planId, seenSeq }: Subject,
  lead: string,
): Promise<void> {
  const dialog = await bot.dialogs.view(dialogId)
  if (!dialog) return void (await answerMessage(bot, to, lead))
  const { transcript } = await sightOf(bot, dialog)
  const draft = dialog.pending?.plan_id === planId ? dialog.pending : null
  const subject = subjectIn(dialog, draft?.plan_id)
  const body = draft
    ? draftBody(dialog, draft, transcript)
    : conversationBody(clientOf(dialog), transcript, seenSeq + 1)
  const offer = draft ? 'to approve the draft with your own words' : 'to write to the client all the same'
  const buttons: Button[] = draft ? ['approve'] : wantsPerson(dialog) ? callButtons(dialog) : []
  const markup = buttons.length > 0 ? await keyboardFor(bot, subject, buttons) : undefined
  await answerMessage(
    bot,
    to,
    withStatus(`${lead}\n\n${body}`, `Reply to this message ${offer}.${paymentWarning(draft)}`),
    { subject, markup },
  )
}
