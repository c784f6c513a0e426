import type { FaultCode } from '../../contract/health.js'
import { own } from '../../contract/json.js'
import { type Phrase, t } from './language.js'

const FAULTS: Record<FaultCode, Phrase> = {
  unreachable: ['The receiving server cannot be reached.', 'Нет связи с сервером.'],
  timeout: ['The receiving server did not answer in time.', 'Сервер не ответил вовремя.'],
  certificate: ['A secure connection could not be made.', 'Не удалось установить защищённое соединение.'],
  private_address: ['The address is a private one, which is not allowed.', 'Внутренний адрес использовать нельзя.'],
  unauthorized: [
    'Access was refused: a key is wrong, or the bot is blocked.',
    'Нет доступа: ключ неверен или бот заблокирован.',
  ],
  out_of_credit: ['The account is out of credit.', 'На счёте закончились деньги.'],
  wrong_address: ['Nothing was found at the address.', 'По указанному адресу ничего нет.'],
  rate_limited: ['There were too many requests.', 'Слишком много запросов.'],
  refused: ['The receiving server refused the request.', 'Сервер отклонил запрос.'],
  server_error: ['The receiving server answered with an error.', 'Сервер ответил ошибкой.'],
  secrets_unreadable: ['The connection’s keys must be entered again.', 'Ключи нужно ввести заново.'],
  no_connection: ['The connection for it is missing.', 'Нет нужного подключения.'],
  other: ['It ended in an error.', 'Произошла ошибка.'],
}

export function describeFault(code: FaultCode): string {
  return t(...(own(FAULTS, code) ?? FAULTS.other))
}
