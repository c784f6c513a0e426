import { fillIn } from '../../../machines/reasons.js'
import type { ProblemDocument } from '../../contract/answers.js'
import { own } from '../../contract/json.js'
import type { FieldErrorCode } from '../../contract/problem.js'
import { t } from './language.js'

export type ShownError = NonNullable<ProblemDocument['errors']>[number]

/** `not_json` is the form's own, for text that it cannot send. */
const IN_RUSSIAN: Record<Exclude<FieldErrorCode, 'invalid' | 'wrong_type'> | 'not_json', string> = {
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
  not_json: 'нужен корректный JSON',
}

const TYPES_IN_RUSSIAN: Record<string, string> = {
  string: 'нужен текст',
  number: 'нужно число',
  integer: 'нужно целое число',
  boolean: 'нужно true или false',
  array: 'нужен список',
  object: 'нужен объект',
}

/** A message with no known code is shown as it is. */
export function describeFieldError({ message, code, params }: ShownError): string {
  const russian = code === 'wrong_type' ? own(TYPES_IN_RUSSIAN, String(params.expected)) : own(IN_RUSSIAN, code)
  return russian === undefined ? message : t(message, fillIn(russian, params))
}
