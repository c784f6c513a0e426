import type { ReasonCode } from '../../../machines/reasons.js'
import type { NeedKind } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import { own } from '../../contract/json.js'
import { type Glossary, type Phrase, t, word } from './language.js'
import { EVENTS, WAITS } from './vocabulary.js'

const PREVIEW_LENGTH = 200

const NEEDS: Record<NeedKind, Phrase> = {
  approval: WAITS.operator_approval,
  answer: ['Needs an answer', 'Нужен ответ'],
  notice: ['Needs a look', 'Нужно проверить'],
  delivery: ['Delivery is failing', 'Сбой доставки'],
}

const DRAFT_OVERDUE: Phrase = ['Draft timed out', 'Черновик просрочен']

/** The reasons that say more than their need's kind, short enough for a row. */
const SHORT_REASONS: Partial<Record<ReasonCode, Phrase>> = {
  draft_overdue: DRAFT_OVERDUE,
  draft_overdue_dropped: DRAFT_OVERDUE,
  not_delivered: EVENTS['delivery.failed'],
  not_delivered_because: EVENTS['delivery.failed'],
  plan_dead: EVENTS['delivery.failed'],
  reply_unconfirmed: ['Reply may not have arrived', 'Ответ мог не дойти'],
  payment_cancelled: EVENTS['payment.cancelled'],
  payment_overdue: EVENTS['timer.payment'],
  payment_unawaited: ['Unexpected payment', 'Неожиданный платёж'],
  payment_mismatch: ['Wrong amount paid', 'Неверная сумма'],
  payment_conflict: ['Payments disagree', 'Платежи расходятся'],
  payment_refunded: EVENTS['payment.refunded'],
  payment_refunded_amount: EVENTS['payment.refunded'],
  message_edited: ['Message edited', 'Сообщение изменено'],
  asked_for_person: ['Asked for a person', 'Просит человека'],
  paid_twice: ['Paid twice', 'Двойная оплата'],
  callback_overdue: EVENTS['timer.callback'],
  callback_unawaited: ['Unexpected callback', 'Неожиданный внешний ответ'],
}

/** The drafts that want more than a glance. */
const DRAFT_TASKS: Partial<Record<ReasonCode, Phrase>> = {
  no_writer: ['Write the reply', 'Напишите ответ'],
  payment_needs_approval: ['Approve a payment', 'Одобрите оплату'],
}

const ATTACHMENTS: Glossary = {
  photo: ['Photo', 'Фото'],
  image: ['Photo', 'Фото'],
  voice: ['Voice note', 'Голосовое'],
  audio: ['Audio', 'Аудио'],
  video: ['Video', 'Видео'],
  video_note: ['Video', 'Видео'],
  document: ['File', 'Файл'],
  file: ['File', 'Файл'],
  sticker: ['Sticker', 'Стикер'],
  location: ['Location', 'Геопозиция'],
  contact: ['Contact', 'Контакт'],
}

const CHANNELS: Record<string, string> = {
  telegram: 'Telegram',
  whatsapp: 'WhatsApp',
  instagram: 'Instagram',
  viber: 'Viber',
  avito: 'Avito',
  vk: 'VK',
  sms: 'SMS',
}

export function draftTask({ kind }: DialogView['needs'][number], { pending }: DialogView): Phrase | undefined {
  return kind === 'approval' ? own(DRAFT_TASKS, pending?.reason_code) : undefined
}

export function describeNeed(need: DialogView['needs'][number], view: DialogView): string {
  const reason = draftTask(need, view) ?? own(SHORT_REASONS, need.reason_code)
  if (reason) return t(...reason)
  const isUnclaimed = need.kind === 'answer' && view.wait_for_event === 'operator_response' && view.assignee === null
  return isUnclaimed ? t(...WAITS.operator_response) : word(NEEDS, need.kind)
}

export function nameOf({ client, dialog_id: dialogId }: Pick<DialogView, 'client' | 'dialog_id'>): string {
  return client.name || client.username?.replace(/^@?/, '@') || client.phone || client.email || dialogId
}

export function channelName(channel: string): string {
  return own(CHANNELS, channel.toLowerCase()) ?? channel
}

export function lastWords({ last_message: message }: DialogView): string {
  if (!message) return t('The client has not written', 'Клиент ещё не писал')
  const { text, media } = message
  const attachment = media && t(...(own(ATTACHMENTS, media.type?.toLowerCase()) ?? ['Attachment', 'Вложение']))
  const words = (text?.trim() || media?.caption)?.slice(0, PREVIEW_LENGTH)
  return [attachment, words].filter(Boolean).join(' · ') || t('An empty message', 'Пустое сообщение')
}
