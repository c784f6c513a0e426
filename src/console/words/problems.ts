import { own } from '../../contract/json.js'
import { problemOf } from '../api/http.js'
import { type Glossary, t } from './language.js'

const PROBLEMS: Glossary = {
  unreachable: ['The service did not answer. Check the connection.', 'Сервис не отвечает. Проверьте подключение.'],
  database_unavailable: ['The database is away. Try again shortly.', 'База данных недоступна. Повторите чуть позже.'],
  overloaded: ['The service is busy. Try again shortly.', 'Сервис перегружен. Повторите чуть позже.'],
  interrupted: ['The preview was interrupted. Start it again.', 'Проверка прервана. Запустите её снова.'],
  wrong_key: ['This key is unknown or was revoked.', 'Такого ключа нет, или он отозван.'],
  link_used: [
    'This link has already been used. It works only once, so ask for a new one.',
    'Эта ссылка уже использована. Она работает один раз, попросите новую.',
  ],
  link_expired: ['This link has expired. Ask for a new one.', 'Срок этой ссылки истёк. Попросите новую.'],
  link_unknown: [
    'This link does not work: it was cut short, replaced or revoked. Ask for a new one.',
    'Эта ссылка не работает: она обрезана, заменена или отозвана. Попросите новую.',
  ],
  keys_off: ['Sign-in is off, so no link was made.', 'Вход по ключам выключен, поэтому ссылка не создана.'],
  wrong_role: ['Your key may not do this.', 'Вашему ключу это не разрешено.'],
  wrong_tenant: ['Your key does not reach this shop.', 'У вашего ключа нет доступа к этому магазину.'],
  not_found: ['It does not exist, or was erased.', 'Такой записи нет, или она удалена.'],
  secret_key_missing: [
    'Nothing was saved: the service has no SECRET_KEY to encrypt secrets with. Set it to 32 characters or more, restart the service, and save again.',
    'Ничего не сохранено: у сервиса нет SECRET_KEY, чтобы шифровать секреты. Задайте его (от 32 знаков), перезапустите сервис и сохраните снова.',
  ],
  public_url_missing: [
    'Nothing was saved: a webhook needs PUBLIC_URL, the service’s outside address. Choose polling, or set it and restart the service.',
    'Ничего не сохранено: вебхуку нужен PUBLIC_URL, внешний адрес сервиса. Выберите опрос или задайте его и перезапустите сервис.',
  ],
  connection_conflict: [
    'Nothing was saved: another connection has this name or this job. There can be one model, one executor and one payment provider.',
    'Ничего не сохранено: это имя или эта роль заняты другим подключением. Модель, исполнитель и приём платежей могут быть только в одном экземпляре.',
  ],
  connection_changed: [
    'Nothing was saved: someone else is changing this connection. Save again.',
    'Ничего не сохранено: это подключение сейчас меняет кто-то другой. Сохраните ещё раз.',
  ],
  stale_plan: [
    'Nothing was sent: that draft had already been decided or replaced.',
    'Ничего не отправлено: этот черновик уже рассмотрен или заменён.',
  ],
  assigned: [
    'Nothing was done: a colleague took this dialog first.',
    'Ничего не изменилось: коллега взял этот диалог раньше.',
  ],
}

export function describeError(error: unknown): string {
  const phrase = own(PROBLEMS, problemOf(error)?.code)
  return phrase ? t(...phrase) : error instanceof Error ? error.message : String(error)
}
