import type { VNode } from 'preact'
import { connection } from '../api/live.js'
import { link } from '../lib/route.js'
import { Icon } from '../ui/icon.js'
import { Button } from '../ui/parts.js'
import { type Glossary, t, word } from '../words/language.js'
import { AlertSwitches } from './alert-switches.js'
import { Appearance, Brand } from './appearance.js'
import { pagesFor } from './pages.js'
import { chosenOperatorId, type Me, signOut } from './session.js'

const ROLES: Glossary = {
  admin: ['Administrator', 'Администратор'],
  operator: ['Operator', 'Оператор'],
  pipeline: ['Pipeline', 'Интеграция'],
}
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
        <small>{word(ROLES, me.role)}</small>
      </p>
      <Button look="quiet" onClick={() => signOut('left')}>
        {t('Sign out', 'Выйти')}
      </Button>
    </div>
  )
}

export function Sidebar({ me, tenant, tenants, page, count, onLeave }: Props): VNode {
  return (
    <aside class="sidebar">
      <Brand />
      <select
        aria-label={t('Tenant', 'Организация')}
        value={tenant}
        onChange={(event) => location.assign(link(event.currentTarget.value, page))}
      >
        {[...new Set([...tenants, tenant])].map((id) => (
          <option key={id} value={id}>
            {id}
          </option>
        ))}
      </select>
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
