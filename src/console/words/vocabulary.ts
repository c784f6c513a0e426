import type { delays } from '../../../machines/dialog/delays.js'
import type { EventType } from '../../../machines/dialog/event-table.js'
import type { Goal, GoalType, Mode, Tone } from '../../../machines/vocabulary.js'
import type { WaitingKind } from '../../contract/answers.js'
import { own } from '../../contract/json.js'
import { type Outcome, outcomeOf } from '../../contract/plan-changes.js'
import { type Glossary, type Phrase, t, word } from './language.js'

export const MODES: Record<Mode, Phrase> = {
  auto: ['Auto', 'Авто'],
  semi_auto: ['Semi-auto', 'Полуавто'],
  manual: ['Manual', 'Вручную'],
}

export const TONES: Record<Tone, Phrase> = {
  friendly: ['Friendly', 'Дружелюбно'],
  formal: ['Formal', 'Официально'],
  urgent: ['Urgent', 'Срочно'],
  casual: ['Casual', 'Непринуждённо'],
}

export const GOALS: Record<GoalType | 'none', Phrase> = {
  greeting: ['Greet the client', 'Поприветствовать'],
  ask_field: ['Ask for a detail', 'Уточнить данные'],
  inform: ['Give information', 'Дать информацию'],
  confirm: ['Confirm', 'Подтвердить'],
  escalate: ['Call an operator', 'Позвать оператора'],
  waiting: ['Invite a choice', 'Предложить выбор'],
  closing: ['Wrap up', 'Завершить разговор'],
  none: ['No reply', 'Без ответа'],
}

export const WAITS: Record<WaitingKind, Phrase> = {
  operator_approval: ['Draft', 'Черновик'],
  operator_response: ['Escalation', 'Эскалация'],
  unanswered: ['Unanswered', 'Без ответа'],
  payment_confirmation: ['Payment', 'Оплата'],
  external_callback: ['Callback', 'Внешний ответ'],
}

export const ACTIONS: Glossary = {
  notify_operator: ['Notify an operator', 'Уведомить оператора'],
  notify_operator_with_draft: ['Show the draft to an operator', 'Показать черновик оператору'],
  notify_client: ['Notify the client', 'Уведомить клиента'],
  send_template: ['Send a template', 'Отправить шаблон'],
  send_promo: ['Send an offer', 'Отправить предложение'],
  send_file: ['Send a file', 'Отправить файл'],
  update_context: ['Save the details', 'Сохранить данные'],
  write_to_graph: ['Write to the graph', 'Записать в граф'],
  call_http: ['Call another system', 'Вызвать внешнюю систему'],
  schedule_reminder: ['Schedule a reminder', 'Запланировать напоминание'],
  close_dialog: ['Close the dialog', 'Закрыть диалог'],
}

export const EVENTS: Record<'message' | EventType | `timer.${keyof typeof delays}`, Phrase> = {
  message: ['Client’s message', 'Сообщение клиента'],
  'draft.ready': ['Draft written', 'Черновик готов'],
  'reply.ready': ['Reply written', 'Ответ написан'],
  'reply.sent': ['Reply sent', 'Ответ отправлен'],
  'reply.unconfirmed': ['Sending unconfirmed', 'Отправка не подтверждена'],
  'operator.request_payment': ['Payment link requested', 'Запрошена ссылка на оплату'],
  'operator.dismiss': ['No reply needed', 'Ответ не нужен'],
  'operator.note': ['Note', 'Заметка'],
  'operator.mark_paid': ['Marked as paid', 'Отмечена оплата'],
  'operator.cancel_wait': ['Wait cancelled', 'Ожидание отменено'],
  'operator.approve': ['Draft approved', 'Черновик одобрен'],
  'operator.reject': ['Draft rejected', 'Черновик отклонён'],
  'operator.reply': ['Operator replied', 'Оператор ответил'],
  'operator.takeover': ['Taken over', 'Диалог взят в работу'],
  'operator.release': ['Released to the bot', 'Диалог возвращён боту'],
  'operator.close': ['Dialog closed', 'Диалог закрыт'],
  'mode.set': ['Mode changed', 'Режим изменён'],
  'vip.set': ['VIP status changed', 'Статус VIP изменён'],
  'escalation.requested': ['Operator requested', 'Запрошен оператор'],
  'delivery.failed': ['Reply not delivered', 'Ответ не доставлен'],
  'payment.requested': ['Payment requested', 'Запрошена оплата'],
  'payment.confirmed': ['Payment received', 'Оплата получена'],
  'payment.failed': ['Payment failed', 'Оплата не прошла'],
  'payment.refunded': ['Payment refunded', 'Возврат платежа'],
  'payment.cancelled': ['Payment cancelled', 'Оплата отменена'],
  'callback.requested': ['Waiting for another system', 'Ждём внешнюю систему'],
  'callback.received': ['The other system answered', 'Внешняя система ответила'],
  'agent.handoff': ['Handed to another agent', 'Передано другому агенту'],
  'agent.done': ['Module finished', 'Модуль завершён'],
  'timer.approval': ['Time to approve ran out', 'Время на одобрение вышло'],
  'timer.reminder': ['Operators reminded', 'Напоминание операторам'],
  'timer.unclaimed_release': ['Nobody took the dialog', 'Никто не взял диалог'],
  'timer.reply_overdue': ['Operator’s reply overdue', 'Оператор не ответил вовремя'],
  'timer.idle_release': ['Dialog went quiet', 'Диалог затих'],
  'timer.payment': ['Payment overdue', 'Оплата просрочена'],
  'timer.callback': ['Callback overdue', 'Внешний ответ просрочен'],
  'timer.burst': ['The wait for more messages ended', 'Ожидание новых сообщений закончилось'],
  'timer.follow_up': ['Time to follow up', 'Пора напомнить о себе'],
  'timer.close': ['The client went quiet', 'Клиент молчит'],
  'timer.payment_reminder': ['Time for a payment reminder', 'Пора напомнить об оплате'],
  'timer.handover_notice': ['Handover notice', 'Сообщение о передаче человеку'],
  'timer.away_notice': ['Away notice', 'Сообщение о нерабочем времени'],
}

export const CAUSES: Glossary = {
  message: ['The conversation called for it', 'По ходу разговора'],
  asked_for_person: ['The client asked for a person', 'Клиент попросил человека'],
  governance: ['Safety checks', 'Проверки безопасности'],
  redraft_limit: ['Too many redrafts', 'Слишком много переделок'],
  approval_timeout: ['Draft not approved in time', 'Черновик не одобрили вовремя'],
  agent_limit: ['Agent reached its limit', 'Агент исчерпал лимит'],
  agent_handoff: ['Handed over by an agent', 'Передал агент'],
  payment_mismatch: ['Wrong payment amount', 'Неверная сумма оплаты'],
  delivery_failed: ['Reply not delivered', 'Ответ не доставлен'],
  requested: ['Requested by the pipeline', 'По запросу системы'],
  takeover: ['Operator took over', 'Оператор взял сам'],
}

/** What a plan decides. Whether anything sends it is another matter, so none of these says that it goes out. */
export const OUTCOMES = {
  sent: ['Bot may reply', 'Бот может ответить'],
  draft: ['Held for approval', 'На одобрение'],
  escalated: ['Operator is called', 'Вызван оператор'],
  waits: ['Waits for more messages', 'Ждёт новых сообщений'],
  notice: ['Notice for the client', 'Уведомление для клиента'],
  closed: ['Dialog is closed', 'Диалог закрывается'],
  silent: ['No reply', 'Без ответа'],
  none: ['Nothing happens', 'Ничего не происходит'],
} as const satisfies Record<Outcome, Phrase>

export { type Outcome, outcomeOf }

const FIELDS: Glossary = {
  'device model': ['the device model', 'модель устройства'],
  'device brand': ['the device brand', 'марку устройства'],
  'device type': ['the device type', 'тип устройства'],
  model: ['the model', 'модель'],
  brand: ['the brand', 'марку'],
  name: ['the name', 'имя'],
  phone: ['the phone number', 'номер телефона'],
  email: ['the email', 'почту'],
  address: ['the address', 'адрес'],
  city: ['the city', 'город'],
  date: ['the date', 'дату'],
  time: ['the time', 'время'],
  problem: ['the problem', 'неисправность'],
  'repair complaint': ['the problem', 'неисправность'],
}

/** A tenant's own field has no translation, so its code is spelt as words, in quotes. */
export function describeField(code: string): string {
  const words = code
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[._-]+/g, ' ')
    .trim()
    .toLowerCase()
  return t(...(own(FIELDS, words.replace(/^(client|owner) /, '')) ?? [`“${words}”`, `«${words}»`]))
}

export function describeGoal(goal: Pick<Goal, 'type' | 'field_to_ask'> | null): string {
  if (!goal?.field_to_ask) return word(GOALS, goal?.type ?? 'none')
  const field = describeField(goal.field_to_ask)
  const question = t(`Ask for ${field}`, `Спросить ${field}`)
  return goal.type === 'ask_field' ? question : `${word(GOALS, goal.type)} · ${question}`
}
