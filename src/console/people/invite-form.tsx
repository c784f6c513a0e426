import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Key, Role } from '../../contract/keys.js'
import { problemOf } from '../api/http.js'
import { useTask } from '../lib/use-load.js'
import type { Me } from '../shell/session.js'
import { Labelled } from '../ui/labelled.js'
import { Failure } from '../ui/parts.js'
import { Radios } from '../ui/radios.js'
import { describeFieldErrors } from '../words/field-errors.js'
import { t } from '../words/language.js'
import type { Given } from './handover.js'
import { makeKey, makeLink, ROLE_WORDS, reaches } from './keys.js'

const ROLES = {
  operator: {
    title: ROLE_WORDS.operator,
    lead: ['Answers clients and approves the bot’s replies.', 'Отвечает клиентам и одобряет ответы бота.'],
  },
  admin: {
    title: ROLE_WORDS.admin,
    lead: ['Also changes settings, connections and people.', 'Ещё меняет настройки, подключения и доступ.'],
  },
  pipeline: {
    title: ROLE_WORDS.pipeline,
    lead: [
      'Posts clients’ messages, as n8n does. It gets a key.',
      'Передаёт сообщения клиентов, как n8n. Получает ключ.',
    ],
  },
} as const
/** What the history calls the owner, and the service itself. */
const RESERVED = ['admin', 'outbox']

interface Props {
  me: Me
  tenant: string
  keys: Key[]
  reload(): Promise<void>
  onGiven(given: Given): void
}

export function InviteForm({ me, tenant, keys, reload, onGiven }: Props): VNode {
  const [typed, setTyped] = useState('')
  const [role, setRole] = useState<Role>('operator')
  const [isEverywhere, setEverywhere] = useState(false)
  const [fault, setFault] = useState('')
  const task = useTask()
  const name = typed.trim()
  const refused = problemOf(task.error)?.errors

  /** The history and "who has this dialog" know a person by name alone. */
  function findFault(): string {
    if (name === '') return t('Type a name.', 'Введите имя.')
    const isSame = (other: string): boolean => other.toLowerCase() === name.toLowerCase()
    if (RESERVED.some(isSame))
      return t('The service uses this name. Choose another.', 'Это имя занято сервисом. Выберите другое.')
    if (role === 'pipeline' || !keys.some((key) => isSame(key.name) && (isEverywhere || reaches(key, tenant))))
      return ''
    return t(
      'This name already has access. Press “New link” beside it, or add a surname for a namesake.',
      'У этого имени уже есть доступ. Нажмите рядом с ним «Новая ссылка» или добавьте тёзке фамилию.',
    )
  }

  async function invite(): Promise<void> {
    try {
      const { key: secret, ...to } = await makeKey(name, role, isEverywhere ? null : tenant)
      setTyped('')
      // The next person must not get wider rights by an oversight.
      setRole('operator')
      setEverywhere(false)
      onGiven(role === 'pipeline' ? { to, secret } : { to, link: await makeLink(to) })
    } finally {
      // A key may have been made though its answer was lost.
      await reload()
    }
  }

  function submit(event: Event): void {
    event.preventDefault()
    if (task.isBusy) return
    const found = findFault()
    setFault(found)
    if (!found) void task.run(invite)
  }

  const title = t('Add someone', 'Дать доступ')
  return (
    <form class="card" noValidate onSubmit={submit} aria-label={title}>
      <h2>{title}</h2>
      <Labelled
        label={t('Name', 'Имя')}
        error={fault || describeFieldErrors(refused ?? [])}
        hint={t('It signs what they do, in the history.', 'Им подписываются действия в истории.')}
      >
        {(attributes) => (
          <input
            {...attributes}
            autocomplete="off"
            maxLength={128}
            value={typed}
            onInput={(event) => {
              setTyped(event.currentTarget.value)
              setFault('')
            }}
          />
        )}
      </Labelled>
      <Radios legend={t('Role', 'Роль')} options={ROLES} value={role} onChange={setRole} />
      {me.tenant_id === null && (
        <label class="tick">
          <input
            type="checkbox"
            checked={isEverywhere}
            onChange={(event) => setEverywhere(event.currentTarget.checked)}
          />
          {t(`In every shop, not only “${tenant}”`, `Во всех магазинах, а не только в «${tenant}»`)}
        </label>
      )}
      {!refused && <Failure error={task.error} />}
      <div class="row">
        <button type="submit" class="button primary" aria-disabled={task.isBusy}>
          {role === 'pipeline' ? t('Make a key', 'Создать ключ') : t('Make a sign-in link', 'Создать ссылку для входа')}
        </button>
      </div>
    </form>
  )
}
