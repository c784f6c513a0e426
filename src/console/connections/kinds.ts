// The six types of connection: their fields, and in what words.
import type { ConnectionType } from '../../contract/connections.js'
import type { IconName } from '../ui/icon.js'
import type { Glossary, Phrase } from '../words/language.js'

export interface Field {
  name: string
  label: Phrase
  /** `people` is a map of ids to names, written one to a line. */
  control: 'text' | 'address' | 'secret' | 'people' | Glossary
  hint?: Phrase
  example?: string
  isOptional?: boolean
  /** The service calls it, so a change needs the secrets again. */
  isCalled?: boolean
}

export interface Kind {
  title: Phrase
  lead: Phrase
  icon: IconName
  /** A tenant has any number of channels, and one of each other role. */
  role: 'channel' | 'payments' | 'model' | 'executor'
  fields: Field[]
}

const API_URL: Field = {
  name: 'api_url',
  label: ['API address', 'Адрес API'],
  control: 'address',
  hint: ['Only for a proxy or a server of your own.', 'Только для прокси или своего сервера.'],
  isOptional: true,
  isCalled: true,
}
const AFTER_PAYING: Omit<Field, 'name'> = {
  label: ['Page after paying', 'Страница после оплаты'],
  control: 'address',
  hint: ['Your site, or a link back to the chat.', 'Ваш сайт или ссылка обратно в чат.'],
  example: 'https://shop.example/thanks',
}
const NOT_SET: Phrase = ['Not set', 'Не задано']
const SECRET_KEY: Field = { name: 'secret_key', label: ['Secret key', 'Секретный ключ'], control: 'secret' }

export const KINDS: Record<ConnectionType, Kind> = {
  telegram: {
    title: ['Telegram', 'Telegram'],
    lead: [
      'Clients write to your bot, and operators can approve drafts in a chat.',
      'Клиенты пишут вашему боту, а операторы могут одобрять черновики в чате.',
    ],
    icon: 'send',
    role: 'channel',
    fields: [
      { name: 'token', label: ['Bot token', 'Токен бота'], control: 'secret', example: '123456:ABC…' },
      {
        name: 'receive',
        label: ['Receive messages by', 'Как получать сообщения'],
        control: {
          polling: ['Polling: needs no public address', 'Опросом: внешний адрес не нужен'],
          webhook: ['Webhook: needs PUBLIC_URL', 'Вебхуком: нужен PUBLIC_URL'],
        },
      },
      {
        name: 'operator_chat_id',
        label: ['Operators’ chat id', 'Id чата операторов'],
        control: 'text',
        hint: ['Drafts and escalations are posted there.', 'Туда приходят черновики и эскалации.'],
        example: '-1001234567890',
        isOptional: true,
      },
      {
        name: 'operators',
        label: ['Operators', 'Операторы'],
        control: 'people',
        hint: [
          'A Telegram user id and a name on each line. Only they can act in that chat.',
          'В каждой строке id пользователя Telegram и имя. Только они могут действовать в этом чате.',
        ],
        example: '123456789 anna',
        isOptional: true,
      },
      API_URL,
    ],
  },
  chatwoot: {
    title: ['Chatwoot', 'Chatwoot'],
    lead: [
      'WhatsApp, Instagram, email and a web widget. Agents keep their own inbox.',
      'WhatsApp, Instagram, почта и виджет на сайте. Агенты работают у себя.',
    ],
    icon: 'chat',
    role: 'channel',
    fields: [
      {
        name: 'url',
        label: ['Chatwoot’s address', 'Адрес Chatwoot'],
        control: 'address',
        example: 'https://app.chatwoot.com',
        isCalled: true,
      },
      {
        name: 'account_id',
        label: ['Account id', 'Id аккаунта'],
        control: 'text',
        hint: ['The number after /accounts/ in the address bar.', 'Число после /accounts/ в адресной строке.'],
      },
      { name: 'token', label: ['Bot’s access token', 'Токен доступа бота'], control: 'secret' },
      { name: 'webhook_secret', label: ['Webhook secret', 'Секрет вебхука'], control: 'secret' },
    ],
  },
  model: {
    title: ['Model', 'Модель'],
    lead: [
      'Writes the replies in your channels. Any OpenAI-compatible API.',
      'Пишет ответы в ваших каналах. Любой API, совместимый с OpenAI.',
    ],
    icon: 'star',
    role: 'model',
    fields: [
      {
        name: 'url',
        label: ['Base address', 'Базовый адрес'],
        control: 'address',
        example: 'https://api.openai.com/v1',
        isCalled: true,
      },
      { name: 'model', label: ['Model’s name', 'Название модели'], control: 'text' },
      { name: 'key', label: ['API key', 'Ключ API'], control: 'secret', isOptional: true },
      {
        name: 'timeout_seconds',
        label: ['Seconds to wait for an answer', 'Сколько секунд ждать ответ'],
        control: 'text',
        example: '60',
        isOptional: true,
      },
    ],
  },
  stripe: {
    title: ['Stripe', 'Stripe'],
    lead: ['Sends payment links, and learns when they are paid.', 'Отправляет ссылки на оплату и узнаёт о платежах.'],
    icon: 'card',
    role: 'payments',
    fields: [
      { ...SECRET_KEY, example: 'sk_…' },
      { name: 'webhook_secret', label: ['Signing secret', 'Секрет подписи'], control: 'secret', example: 'whsec_…' },
      { ...AFTER_PAYING, name: 'success_url' },
      API_URL,
    ],
  },
  yookassa: {
    title: ['YooKassa', 'ЮKassa'],
    lead: ['Payment links for a shop in Russia, with receipts.', 'Ссылки на оплату для магазина в России, с чеками.'],
    icon: 'card',
    role: 'payments',
    fields: [
      { name: 'shop_id', label: ['Shop id', 'Id магазина (shopId)'], control: 'text' },
      SECRET_KEY,
      { ...AFTER_PAYING, name: 'return_url' },
      {
        name: 'vat_code',
        label: ['VAT code for receipts', 'Код НДС для чеков'],
        control: 'text',
        hint: [
          'If YooKassa issues your receipts; 1 is no VAT. A receipt needs the client’s phone or email.',
          'Если чеки выдаёт ЮKassa; 1 — без НДС. Для чека нужен телефон или почта клиента.',
        ],
        isOptional: true,
      },
      {
        name: 'payment_subject',
        label: ['What a receipt is for', 'Предмет расчёта в чеке'],
        control: {
          '': NOT_SET,
          commodity: ['Goods', 'Товар'],
          service: ['A service', 'Услуга'],
          job: ['Work', 'Работа'],
          payment: ['A payment', 'Платёж'],
          another: ['Something else', 'Другое'],
        },
        isOptional: true,
      },
      {
        name: 'payment_mode',
        label: ['How a receipt is settled', 'Способ расчёта в чеке'],
        control: {
          '': NOT_SET,
          full_payment: ['In full', 'Полный расчёт'],
          full_prepayment: ['In full, in advance', 'Полная предоплата'],
        },
        isOptional: true,
      },
      API_URL,
    ],
  },
  executor: {
    title: ['Executor', 'Исполнитель'],
    lead: [
      'Your own program or n8n workflow, which carries plans out.',
      'Ваша программа или сценарий n8n, который выполняет планы.',
    ],
    icon: 'play',
    role: 'executor',
    fields: [
      {
        name: 'url',
        label: ['Address', 'Адрес'],
        control: 'address',
        example: 'https://shop.example/plans',
        isCalled: true,
      },
      {
        name: 'secret',
        label: ['Signing secret', 'Секрет подписи'],
        control: 'secret',
        example: 'whsec_…',
        isOptional: true,
      },
    ],
  },
}
