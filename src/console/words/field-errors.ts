import { fillIn } from '../../../machines/reasons.js'
import type { ProblemDocument } from '../../contract/answers.js'
import { own } from '../../contract/json.js'
import type { FieldErrorCode } from '../../contract/problem.js'
import { t } from './language.js'

export type ShownError = NonNullable<ProblemDocument['errors']>[number]

const IN_RUSSIAN: Record<Exclude<FieldErrorCode, 'invalid' | 'wrong_type'>, string> = {
  too_small: 'нужно не меньше {min}',
  not_above: 'нужно больше {above}',
  too_big: 'нужно не больше {max}',
  too_many_items: 'элементов должно быть не больше {max}',
  not_one_of: 'нужно одно из значений: {values}',
  not_an_id: 'нужен идентификатор от 1 до 128 знаков, без управляющих символов',
  not_an_action: 'нужно действие: имя, объект с type или объект с action_type и action_config',
  unknown_key: 'неизвестный ключ «{key}»',
  reserved_key: 'такое имя использовать нельзя',
  repeated_key: 'указано дважды, в разном регистре',
  notification_forbidden: 'уведомление оператора запретить нельзя',
  notification_not_internal: 'уведомление оператора должно остаться внутренним',
  action_plan_not_approved: 'у плана «{name}» нет одобренной версии',
  unknown_time_zone: 'нужно название часового пояса, например Europe/Moscow',
  not_a_weekday: 'нужен день недели, например пн или пн-пт',
  repeated_day: 'этот день уже указан',
  not_a_time_range: 'нужен промежуток времени от 00:00 до 24:00, например 09:00-18:00',
  ambiguous_time_range: 'можно понять двояко: напишите 09:00-18:00, через полночь 10:00-02:00, а весь день 00:00-24:00',
  never_open: 'нужен хотя бы один рабочий день',
  not_a_date: 'нужна существующая дата в виде 2027-12-31 или 31.12.2027',
}

const TYPES_IN_RUSSIAN: Record<string, string> = {
  string: 'нужен текст',
  number: 'нужно число',
  integer: 'нужно целое число',
  boolean: 'нужно true или false',
  array: 'нужен список',
  object: 'нужен объект',
}

/** The faults of a connection or a payment that no code names, by how their messages begin. */
const MESSAGES_IN_RUSSIAN: [RegExp, string][] = [
  [/^must not be blank$/, 'нужно заполнить'],
  [/^must be at most (\d+) characters$/, 'нужно не больше $1 знаков'],
  [/^must be a URL that starts with http.*/, 'нужен адрес, который начинается с http:// или https://'],
  [/^must not hold a user name or a password$/, 'в адресе не должно быть логина и пароля'],
  [/^must be given again, .*/, 'нужно ввести заново: адрес изменился'],
  [/.*ALLOW_PRIVATE_URLS.*/, 'адрес ведёт во внутреннюю сеть, а это разрешено только с ALLOW_PRIVATE_URLS'],
  [/^must have no query$/, 'в адресе не должно быть «?» и «#»'],
  [/^must be ASCII with no spaces$/, 'нужны только латинские буквы, цифры и знаки, без пробелов'],
  [/^must be as @BotFather gave it.*/, 'нужен токен от @BotFather: цифры, двоеточие и код'],
  [/^must be a chat id$/, 'нужен id чата'],
  [/^must give a name for each numeric user id.*/, 'в каждой строке нужен числовой id и имя'],
  [/^must be a secret key \(sk_.*/, 'нужен секретный (sk_…) или ограниченный (rk_…) ключ'],
  [/^must be the webhook endpoint's signing secret.*/, 'нужен секрет подписи вебхука (whsec_…)'],
  [/^must be the shop's number.*/, 'нужен номер магазина, shopId'],
  [/^must be whsec_ and .*/, 'нужно whsec_ и не меньше 16 байт в base64'],
  [/^is cut short or lacks.*/, 'секрет обрезан или в конце нет «=»: библиотеки Standard Webhooks его не примут'],
  [/^must be a decimal amount.*/, 'нужна сумма, например 1500 или 1500,50'],
  [/^must be more than 0$/, 'нужно больше 0'],
  [/^must be an ISO 4217 code.*/, 'нужен код валюты, например RUB'],
  [/^has more decimals than (\w+) does$/, 'слишком много знаков после запятой для $1'],
  [/^could mean thousands .*/, 'можно понять двояко: напишите сумму без разделителя тысяч'],
]

function messageInRussian(message: string): string | undefined {
  const known = MESSAGES_IN_RUSSIAN.find(([pattern]) => pattern.test(message))
  return known && message.replace(...known)
}

/** A message that is not known, by its code or its words, is shown as it is. */
export function describeFieldError({ message, code, params }: ShownError): string {
  if (/^is required(?:: |$)/.test(message)) return t('must be filled in', 'нужно заполнить')
  const russian = code === 'wrong_type' ? own(TYPES_IN_RUSSIAN, String(params.expected)) : own(IN_RUSSIAN, code)
  return t(message, messageInRussian(message) ?? (russian === undefined ? message : fillIn(russian, params)))
}

/** For the note under one field. */
export function describeFieldErrors(errors: ShownError[], describe = describeFieldError): string {
  const sentences = errors.map((error) => describe(error).replace(/^./, (first) => first.toUpperCase()))
  return [...new Set(sentences)].join('; ')
}
