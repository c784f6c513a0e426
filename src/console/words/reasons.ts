import { fillIn, REASONS, type Reason, type ReasonCode } from '../../../machines/reasons.js'
import { own } from '../../contract/json.js'
import { padCents } from './format.js'
import { t, word } from './language.js'
import { describeChecks } from './rules.js'
import { describeField, GOALS } from './vocabulary.js'

export const REASONS_IN_RUSSIAN: Record<ReasonCode, string> = {
  needs_operator: 'Диалогу нужен оператор',
  action_calls_operator: 'Действие {action} вызывает оператора',
  funnel_ended: 'Воронка пройдена до конца',
  stage_offers: 'На этом этапе отправляется предложение',
  client_chose_something: 'Клиент выбрал один из вариантов',
  client_chose: 'Клиент выбрал {choice}',
  stage_awaits_choice: 'Этап ждёт выбора клиента',
  stage_requires_something: 'На этом этапе нужно поле',
  stage_requires: 'На этом этапе нужно узнать {field}',
  stage_asks_something: 'На этом этапе спрашивают необязательное поле',
  stage_asks: 'На этом этапе спрашивают {field}, но ответ необязателен',
  stage_needs_no_reply: 'На этом этапе ответ не нужен',
  stage_presents_offer: 'Предложение выносится на подтверждение',
  stage_asks_confirmation: 'На этом этапе клиента просят подтвердить',
  stage_begins: 'Начинается новый этап',
  fields_collected: 'Все обязательные поля собраны',
  no_stage_rule: 'Правила этапов не подошли, бот просто отвечает',
  new_client: 'Приветствие нового клиента',
  reply_proposed: 'Авторежим: ответ уходит сразу',
  no_reply_proposed: 'Ответ не предлагается',

  goal_needs_approval: 'По правилу цель «{goal}» требует одобрения',
  stage_needs_approval: 'По правилу на этапе {stage} нужно одобрение',
  price_needs_approval: 'По правилу цены требуют одобрения',
  word_needs_approval: 'По правилу «{word}» требует одобрения',
  payment_needs_approval: 'Бот просит клиента оплатить {amount}, на это нужно одобрение',
  payment_forbidden: 'Бот просит клиента оплатить {amount}, но действие request_payment запрещено, и ссылки не будет',
  no_writer: 'Модель не подключена, поэтому ответ пишет оператор',
  spot_check: 'Выборочная проверка цели, которой одобрение не нужно',
  burst_waits: 'Клиент, возможно, ещё пишет, поэтому ответ ждёт',
  asked_for_person: 'Клиент попросил позвать человека: «{phrase}»',
  message_edited: 'Клиент изменил одно из прежних сообщений',
  handover_notice: 'Клиенту сообщают, что ответит человек',
  away_notice: 'Клиенту сообщают, что сейчас нерабочее время',
  follow_up: 'Клиент молчит, пора напомнить о себе (напоминание {number})',
  follow_up_waits: 'Клиент молчит, пора напомнить о себе',
  closed_by_silence: 'Клиент молчит, поэтому диалог закрыт',
  superseded: 'Этот ответ больше не нужен',
  payment_reminder: 'Оплаты пока нет, поэтому клиенту напоминают',
  payment_refunded: 'По платежу {id} сделан возврат',
  payment_refunded_amount: 'По платежу {id} сделан возврат: {amount}',

  client_unhappy: 'Клиент недоволен, поэтому ответ ничего не продаёт',
  value_doubtful: 'Сначала нужно уточнить {field}: значение сомнительно',
  fallback: 'Проверка {check} отклонила все планы, запасной ответ ждёт одобрения',
  all_rejected: 'Проверки отклонили все планы: {checks}',

  semi_auto: 'Полуавто: бот пишет черновик и ждёт одобрения',
  draft_pending: 'Черновик ещё не одобрен, поэтому ждёт и этот ответ',
  approved: 'Оператор одобрил черновик',
  redraft: 'Оператор попросил другой черновик',
  redrafts_used_up: 'Операторы отклонили все черновики',
  draft_overdue: 'Никто не рассмотрел черновик вовремя',
  draft_overdue_sent: 'Никто не ответил вовремя, черновик отправлен',
  draft_overdue_dropped: 'Никто не ответил вовремя, черновик удалён',

  draft_waits: 'Черновик ждёт одобрения',
  taken_over: 'Оператор взял диалог и ещё не ответил',
  client_wrote: 'Клиент написал, пока диалог у человека',
  answer_owed: 'Оператор вернул диалог боту, чтобы тот ответил клиенту',
  delivery_failing: 'Исполнитель больше минуты не принимает следующий план',
  reply_not_sent: 'Ответ не отправлен: режим стал строже',
  payment_marked: 'Оператор отметил оплату',
  paid_twice: 'Платёж {id} пришёл после того, как оператор отметил оплату: клиент заплатил дважды',

  manual: 'Ручной режим: всё решает оператор',
  manual_escalation: 'Ручной режим: эскалацией занимается оператор',
  escalated: 'Эскалация: диалог у оператора',
  escalation_requested: 'Запрошен оператор: {cause}',
  unclaimed: 'Диалог ещё никто не взял',
  reply_overdue: 'Оператор не ответил клиенту',
  operator_replied: 'Этот ответ написал оператор',
  operator_closed: 'Оператор закрыл диалог',
  released: 'Оператор вернул диалог боту',
  released_idle: 'Клиенту ответили, и диалог затих',
  released_unclaimed: 'Диалог никто не взял, он возвращается боту',

  reply_unconfirmed: 'Ответ мог не дойти до клиента, повторной отправки не будет',
  muted: 'Отменён: диалог ушёл дальше, пока план ждал доставки',
  not_delivered: 'План не доставлен',
  not_delivered_because: 'План не доставлен: {cause}',
  plan_dead: 'План не доставлен: {cause}',

  operator_requested_payment: 'Оператор запросил у клиента оплату',
  payment_link: 'Клиенту отправляется ссылка на оплату',
  payment_cancelled: 'Платёж {id} истёк или отменён',
  payment_confirmed: 'Оплата подтверждена',
  payment_mismatch: 'Клиент заплатил {paid}, а запрошено {requested}',
  payment_failed: 'Оплата не прошла',
  payment_overdue: 'Оплата не поступила вовремя',
  payment_unawaited: 'Пришёл платёж, которого не ждали: {id}',
  payment_conflict: 'Платёж {id} записан как {recorded}, а повторно пришёл как {repeated}',
  callback_received: 'Внешняя система ответила',
  callback_overdue: 'Внешняя система не ответила вовремя',
  callback_unawaited: 'Пришёл внешний ответ, которого не ждали: {id}',

  agent_turn: 'Отвечает агент {agent}',
  agent_to_operator: 'Последний агент передал диалог оператору',
  agent_reply_limit: 'Агент исчерпал лимит ответов подряд: {limit}',
  agent_handoff_limit: 'Передач без сообщения клиента больше {limit}',

  other: '{text}',
}

const MONEY_PARAMS = ['amount', 'paid', 'requested', 'recorded', 'repeated']

/** A code from a newer service than this page is shown as its sentence. */
export function describeReason({ reason, reason_code: code, reason_params: params }: Reason): string {
  const russian = own(REASONS_IN_RUSSIAN, code)
  if (russian === undefined) return reason
  const inWords = { ...params }
  for (const name of ['check', 'checks']) {
    if (name in params) inWords[name] = describeChecks(String(params[name]).split(', '))
  }
  for (const name of MONEY_PARAMS) if (name in params) inWords[name] = padCents(String(params[name]))
  if ('goal' in params) inWords.goal = t(`“${word(GOALS, String(params.goal))}”`, word(GOALS, String(params.goal)))
  // The English sentence stays the service's own, which a developer may search for.
  if ('field' in params) inWords.field = t(String(params.field), describeField(String(params.field)))
  return fillIn(t(REASONS[code], russian), inWords)
}
