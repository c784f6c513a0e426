// What to do at the provider, and what to paste where.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ConnectionType } from '../../contract/connections.js'
import { randomHex } from '../lib/random.js'
import { link } from '../lib/route.js'
import { Copyable } from '../ui/copyable.js'
import { type Phrase, t } from '../words/language.js'

interface Step {
  say: Phrase
  /** What goes under the words. */
  shows?: 'hook' | 'settings' | 'new_secret' | 'message' | string[]
}

const STEPS: Record<ConnectionType, Step[]> = {
  telegram: [
    {
      say: [
        'In Telegram, send /newbot to @BotFather. It answers with the bot’s token.',
        'В Telegram отправьте @BotFather команду /newbot. В ответе будет токен бота.',
      ],
    },
    {
      say: [
        'Save the connection, and write to the bot. There is nothing to paste in Telegram: the service starts polling, or sets the webhook, by itself.',
        'Сохраните подключение и напишите боту. В Telegram ничего вставлять не нужно: сервис сам начнёт опрос или установит вебхук.',
      ],
    },
    {
      say: [
        'To approve drafts in Telegram, add the bot to your operators’ group. Each operator sends /id there, and the bot answers with the ids to enter.',
        'Чтобы одобрять черновики в Telegram, добавьте бота в группу операторов. Каждый оператор отправляет там /id, и бот отвечает, какие id указать.',
      ],
    },
  ],
  chatwoot: [
    {
      say: [
        'In Chatwoot 4.13 or later, open Settings → Bots, and add a bot with this webhook URL. It gets every event that is needed.',
        'В Chatwoot 4.13 или новее откройте Настройки → Боты и добавьте бота с этим адресом вебхука. Все нужные события он получает сам.',
      ],
      shows: 'hook',
    },
    {
      say: [
        'Copy the bot’s access token and its webhook secret into this connection. An agent’s own token will not do.',
        'Скопируйте токен доступа бота и секрет вебхука в это подключение. Личный токен агента не подойдёт.',
      ],
    },
    {
      say: [
        'In the settings of each inbox that it should answer, choose this bot.',
        'Выберите этого бота в настройках каждого источника, где он должен отвечать.',
      ],
    },
  ],
  stripe: [
    {
      say: [
        'In Stripe’s dashboard, open Developers → Webhooks, and add an endpoint with this URL.',
        'В панели Stripe откройте Developers → Webhooks и добавьте endpoint с этим адресом.',
      ],
      shows: 'hook',
    },
    {
      say: ['Subscribe it to these events.', 'Подпишите его на эти события.'],
      shows: [
        'checkout.session.completed',
        'checkout.session.async_payment_succeeded',
        'checkout.session.async_payment_failed',
        'checkout.session.expired',
        'refund.created',
        'refund.updated',
      ],
    },
    {
      say: [
        'Copy the endpoint’s signing secret, and the secret key from API keys, into this connection. Both must be of one mode, test or live.',
        'Скопируйте секрет подписи и секретный ключ из API keys в это подключение. Оба должны быть из одного режима: тестового или боевого.',
      ],
    },
  ],
  yookassa: [
    {
      say: [
        'In YooKassa’s dashboard, copy the shop’s id, and the secret key from Integration → API keys, into this connection.',
        'В кабинете ЮKassa скопируйте shopId и секретный ключ из раздела Интеграция → Ключи API в это подключение.',
      ],
    },
    {
      say: [
        'Under Integration → HTTP notifications, give this URL. It must be HTTPS, on port 443 or 8443.',
        'В разделе Интеграция → HTTP-уведомления укажите этот адрес. Нужен HTTPS на порту 443 или 8443.',
      ],
      shows: 'hook',
    },
    {
      say: ['Tick these events.', 'Отметьте эти события.'],
      shows: ['payment.succeeded', 'payment.canceled', 'refund.succeeded'],
    },
  ],
  model: [
    {
      say: [
        'Give the address that comes before /chat/completions. It usually ends in /v1. A model on your own server may need no key.',
        'Укажите адрес, который стоит перед /chat/completions. Обычно он кончается на /v1. Модели на вашем сервере ключ может быть не нужен.',
      ],
    },
    {
      say: [
        'Tell the model how to talk, and give it your prices, address and policies. It is sent those and the latest turns of each dialog.',
        'Опишите, как модели разговаривать, и дайте ей цены, адрес и правила. Она получает их и последние реплики диалога.',
      ],
      shows: 'settings',
    },
  ],
  executor: [
    {
      say: [
        'Ask the program’s developer for the address that takes plans. In chats from Telegram or Chatwoot it only carries out actions.',
        'Узнайте у разработчика программы адрес, который принимает планы. В чатах из Telegram и Chatwoot она только выполняет действия.',
      ],
    },
    {
      say: [
        'A secret lets the program check that a plan came from here. If it has none yet, paste this new one both in the form and in the program.',
        'По секрету программа проверяет, что план пришёл отсюда. Если секрета у неё ещё нет, вставьте этот новый и в форму, и в программу.',
      ],
      shows: 'new_secret',
    },
    {
      say: [
        'The program passes each client’s message on like this. Once sign-in is on, it also needs a key from the People page.',
        'Сообщения клиентов программа передаёт так. Когда вход включён, ей нужен ещё и ключ со страницы «Сотрудники».',
      ],
      shows: 'message',
    },
  ],
}

export interface Hook {
  path: string
  /** Null without PUBLIC_URL. */
  url: string | null
}

function HookAddress({ hook }: { hook: Hook | null }): VNode {
  if (!hook)
    return <p class="muted">{t('Name the connection to see it.', 'Задайте имя подключения, чтобы его увидеть.')}</p>
  if (hook.url) return <Copyable label={t('Webhook URL', 'Адрес вебхука')} text={hook.url} />
  return (
    <>
      <Copyable label={t('Webhook path', 'Путь вебхука')} text={hook.path} />
      <p class="notice" data-tone="warn">
        {t(
          'This is only the path, since PUBLIC_URL is not set. Put the service’s outside HTTPS address before it: your domain, or a tunnel’s. Start the service with that address as PUBLIC_URL to see the whole URL here.',
          'Это только путь, потому что PUBLIC_URL не задан. Добавьте перед ним внешний HTTPS-адрес сервиса: ваш домен или туннель. Запустите сервис с этим адресом в PUBLIC_URL, и здесь будет полный адрес.',
        )}
      </p>
    </>
  )
}

function NewSecret(): VNode {
  const [secret] = useState(() => `whsec_${btoa(randomHex(24))}`)
  return <Copyable label={t('A new secret', 'Новый секрет')} text={secret} />
}

function SampleMessage({ tenant }: { tenant: string }): VNode {
  const body = JSON.stringify({ tenant_id: tenant, dialog_id: 'chat-1', text: 'Hello' })
  const url = new URL('elo-block3-planner', location.href)
  return <Copyable label={t('Request', 'Запрос')} text={`POST ${url} ${body}`} />
}

export function Guide({ tenant, type, hook }: { tenant: string; type: ConnectionType; hook: Hook | null }): VNode {
  return (
    <ol class="guide">
      {STEPS[type].map(({ say, shows }) => (
        <li key={say[0]}>
          <p>{t(...say)}</p>
          {shows === 'hook' && <HookAddress hook={hook} />}
          {shows === 'new_secret' && <NewSecret />}
          {shows === 'message' && <SampleMessage tenant={tenant} />}
          {shows === 'settings' && <a href={link(tenant, 'settings')}>{t('Open the settings', 'Открыть настройки')}</a>}
          {Array.isArray(shows) && (
            <ul class="row">
              {shows.map((event) => (
                <li key={event}>
                  <code>{event}</code>
                </li>
              ))}
            </ul>
          )}
        </li>
      ))}
    </ol>
  )
}
