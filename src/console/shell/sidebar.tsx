import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { SECRET_PREFIXES } from '../../contract/key-prefixes.js'
import { apiKey } from '../api/http.js'
import { connection } from '../api/live.js'
import { Confirmation } from '../dialog/confirmation.js'
import { link } from '../lib/route.js'
import { ROLE_WORDS } from '../people/keys.js'
import { NEW_SHOP } from '../setup/shop-step.js'
import { Icon } from '../ui/icon.js'
import { Button } from '../ui/parts.js'
import { type Glossary, t, word } from '../words/language.js'
import { AlertSwitches } from './alert-switches.js'
import { Appearance, Brand } from './appearance.js'
import { pagesFor } from './pages.js'
import { chosenOperatorId, type Me, signOut } from './session.js'

const STATUSES: Glossary = {
  connecting: ['Connecting', 'Подключение'],
  live: ['Live', 'На связи'],
  lost: ['Offline', 'Нет связи'],
}

interface Props {
  me: Me
  tenant: string
  tenants: string[]
  page: string
  count: string
  onLeave(): void
}

/** Someone who came by a link has no key to type, so they are asked first. */
function SignOut(): VNode {
  const [isAsked, setAsked] = useState(false)
  const question = {
    title: t('Sign out?', 'Выйти?'),
    warnings: [
      t(
        'To come back here, you will need a new link from an administrator.',
        'Чтобы вернуться, понадобится новая ссылка от администратора.',
      ),
    ],
    confirm: t('Sign out anyway', 'Всё равно выйти'),
    onConfirm: () => signOut('left'),
  }
  const cameByLink = apiKey.value?.startsWith(SECRET_PREFIXES.browser)
  return (
    <>
      <Button look="quiet" onClick={() => (cameByLink ? setAsked(true) : signOut('left'))}>
        {t('Sign out', 'Выйти')}
      </Button>
      {isAsked && <Confirmation question={question} onClose={() => setAsked(false)} />}
    </>
  )
}

function Identity({ me }: { me: Me }): VNode {
  if (me.name === null) {
    return (
      <label class="field">
        {t('Your operator id', 'Ваш id оператора')}
        <input
          placeholder="local"
          maxLength={128}
          value={chosenOperatorId.value}
          onInput={(event) => chosenOperatorId.set(event.currentTarget.value)}
        />
      </label>
    )
  }
  return (
    <div class="identity">
      <p>
        <strong>{me.name}</strong>
        <small>{word(ROLE_WORDS, me.role)}</small>
      </p>
      <SignOut />
    </div>
  )
}

/** The address holds the page, so a link to an anchor cannot do this. */
function skipMenu(): void {
  const main = document.querySelector('main')
  main?.setAttribute('tabindex', '-1')
  main?.addEventListener('blur', () => main.removeAttribute('tabindex'), { once: true })
  main?.focus()
}

export function Sidebar({ me, tenant, tenants, page, count, onLeave }: Props): VNode {
  return (
    <aside class="sidebar">
      <button type="button" class="button skip" onClick={skipMenu}>
        {t('Skip the menu', 'Пропустить меню')}
      </button>
      <Brand />
      <select
        aria-label={t('Shop', 'Магазин')}
        value={tenant}
        onChange={(event) => location.assign(link(event.currentTarget.value, page))}
      >
        {[...new Set([...tenants, tenant])].map((id) => (
          <option key={id} value={id}>
            {id}
          </option>
        ))}
      </select>
      {me.role === 'admin' && me.tenant_id === null && tenants.length > 0 && (
        <a class="add-shop" href={link(tenant, 'setup', NEW_SHOP)} onClick={onLeave}>
          {t('Add a shop', 'Добавить магазин')}
        </a>
      )}
      <nav aria-label={t('Pages', 'Разделы')}>
        {pagesFor(me.role).map(({ id, title, icon }) => (
          <a key={id} href={link(tenant, id)} aria-current={id === page ? 'page' : undefined} onClick={onLeave}>
            <Icon name={icon} />
            {t(...title)}
            {id === 'inbox' && count && <span class="count">{count}</span>}
          </a>
        ))}
        <a href="docs" target="_blank" rel="noopener">
          <Icon name="book" />
          {t('API reference', 'Справочник API')}
        </a>
      </nav>
      <footer>
        <p class="connection" data-status={connection.value}>
          {word(STATUSES, connection.value)}
        </p>
        <AlertSwitches />
        <Identity me={me} />
        <Appearance />
      </footer>
    </aside>
  )
}
