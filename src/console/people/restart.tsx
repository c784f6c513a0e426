// What the page cannot do by itself: keys, and where the service listens, are set when it starts.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { apiKey } from '../api/http.js'
import { randomHex } from '../lib/random.js'
import { signIn } from '../shell/session.js'
import { Copyable } from '../ui/copyable.js'
import { Button, Card, Notice, Segments } from '../ui/parts.js'
import { t } from '../words/language.js'

const SYSTEMS = {
  unix: ['macOS, Linux', 'macOS, Linux'],
  windows: ['Windows PowerShell', 'Windows PowerShell'],
} as const
/** As made here, or by `openssl rand -hex`. Any other key in this browser may be an operator's, or need quoting. */
const OWNER_KEY = /^[0-9a-f]{32,}$/

function commandFor(system: string, key: string): string {
  const port = location.port === '3000' ? {} : { PORT: location.port || '80' }
  const variables = Object.entries({ ADMIN_KEY: key, HOST: '0.0.0.0', ...port })
  const set = ([name, value]: [string, string]): string =>
    system === 'windows' ? `$env:${name}="${value}";` : `${name}=${value}`
  return `${variables.map(set).join(' ')} npm start`
}

function Steps({ ownerKey }: { ownerKey: string }): VNode {
  const [system, setSystem] = useState(navigator.userAgent.includes('Windows') ? 'windows' : 'unix')
  return (
    <ol class="guide">
      <li>
        <p>
          {t(
            'Copy this command, and keep it with your passwords. The long code after ADMIN_KEY is your own key.',
            'Скопируйте эту команду и храните её вместе с паролями. Длинный код после ADMIN_KEY — ваш личный ключ.',
          )}
        </p>
        <Segments label={t('Your computer', 'Ваш компьютер')} options={SYSTEMS} value={system} onChange={setSystem} />
        <Copyable label={t('Start command', 'Команда запуска')} text={commandFor(system, ownerKey)} />
      </li>
      <li>
        {t(
          'In the window where you typed “npm start”, press Ctrl+C. Paste the command, add anything else that you usually type with it, and press Enter. If you start it with “npx dialog-planner serve”, put that in place of “npm start”. Your shops and dialogs stay.',
          'В окне, где вы вводили «npm start», нажмите Ctrl+C. Вставьте команду, допишите то, что обычно вводите вместе с ней, и нажмите Enter. Если вы запускаете сервис через «npx dialog-planner serve», поставьте это вместо «npm start». Магазины и диалоги сохранятся.',
        )}
      </li>
      <li>
        {t(
          'Come back here. This browser remembers your key, and the page moves on by itself.',
          'Вернитесь сюда. Этот браузер помнит ваш ключ, и страница обновится сама.',
        )}
      </li>
      <li>
        {t(
          'Start it with this command from now on. A plain “npm start” in a new window turns sign-in off again and shuts other devices out, which is also your way back in if you lose the key.',
          'Дальше всегда запускайте этой командой. Простой «npm start» в новом окне снова выключит вход и закроет доступ с других устройств. Так же вы вернёте себе доступ, если потеряете ключ.',
        )}
      </li>
    </ol>
  )
}

export function TurnSignInOn(): VNode {
  const key = apiKey.value ?? ''
  // Keys are not checked yet, so the browser can hold this one before the restart, and is never shut out.
  const prepare = (): void => signIn({ name: 'admin', role: 'admin', tenant_id: null }, randomHex(24), true)
  return (
    <>
      <Notice tone="warn">
        <p>
          <strong>{t('Sign-in is off.', 'Вход по ключам выключен.')}</strong>{' '}
          {t(
            'Anyone at this computer can do everything here, and no other device can open the console.',
            'Любой за этим компьютером может здесь всё, а с других устройств консоль не открывается.',
          )}
        </p>
      </Notice>
      <Card
        title={t('Let people in from their own phones', 'Впустить сотрудников с их телефонов')}
        lead={t(
          'It takes one restart. Devices on your network, such as the shop’s Wi-Fi, can then open the console, and everyone has to sign in.',
          'Нужен один перезапуск. После него консоль откроется с устройств в вашей сети, например по Wi-Fi магазина, и каждому нужно будет войти.',
        )}
      >
        {OWNER_KEY.test(key) ? (
          <Steps ownerKey={key} />
        ) : (
          <div class="row">
            <Button look="primary" onClick={prepare}>
              {t('Make my key and show the steps', 'Создать мой ключ и показать шаги')}
            </Button>
          </div>
        )}
      </Card>
      <Card
        title={t('Or share this computer', 'Или работать за одним компьютером')}
        lead={t(
          'Each person types their name under “Your operator id” in the menu. It signs their replies in the history, and limits nothing.',
          'Каждый вводит своё имя в меню, в поле «Ваш id оператора». Оно подписывает ответы в истории, но ничего не ограничивает.',
        )}
      />
    </>
  )
}

export function OnlyThisComputer(): VNode {
  return (
    <Notice tone="warn">
      <p>
        <strong>
          {t('This link opens only on this computer.', 'Эта ссылка откроется только на этом компьютере.')}
        </strong>{' '}
        {t(
          'For a phone, connect this computer to the same network, and stop the service with Ctrl+C. Start it with HOST=0.0.0.0 before your usual command (in PowerShell: $env:HOST="0.0.0.0";). Then open the console at this computer’s network address, or make a new link here with the owner’s key.',
          'Для телефона подключите компьютер к той же сети и остановите сервис (Ctrl+C). Запустите его, добавив HOST=0.0.0.0 перед обычной командой (в PowerShell: $env:HOST="0.0.0.0";). Затем откройте консоль по сетевому адресу компьютера или создайте здесь новую ссылку с ключом владельца.',
        )}
      </p>
    </Notice>
  )
}
