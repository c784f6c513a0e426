import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { ApiError, call } from '../api/http.js'
import { useTask } from '../lib/use-load.js'
import { Failure } from '../ui/parts.js'
import { t } from '../words/language.js'
import { Appearance, Brand } from './appearance.js'
import { LINK_MARK } from './link-code.js'
import { type Me, signIn, wasKeyRefused } from './session.js'

const WRONG_KEY = new ApiError({ status: 401, code: 'wrong_key', detail: 'Not a key.' })

interface GateProps {
  lead: string | undefined
  onSubmit(event: Event): void
  children: ComponentChildren
}

export function Gate({ lead, onSubmit, children }: GateProps): VNode {
  const title = t('Sign in', 'Вход')
  useEffect(() => {
    document.title = `${title} · dialog-planner`
  }, [title])
  return (
    <main class="gate">
      <Brand />
      <form class="card" onSubmit={onSubmit}>
        <header>
          <h1>{title}</h1>
          {lead && <p class="muted">{lead}</p>}
        </header>
        {children}
      </form>
      <Appearance />
    </main>
  )
}

export function StaySignedIn({ isOn, onChange }: { isOn: boolean; onChange(isOn: boolean): void }): VNode {
  return (
    <label class="tick">
      <input type="checkbox" checked={isOn} onChange={(event) => onChange(event.currentTarget.checked)} />
      {t('Stay signed in on this device', 'Запомнить на этом устройстве')}
    </label>
  )
}

export function SignIn(): VNode {
  const [typed, setTyped] = useState('')
  const [stays, setStays] = useState(false)
  const task = useTask()

  async function check(): Promise<void> {
    // A link that a messenger would not open may be pasted here.
    if (typed.includes(LINK_MARK)) return location.assign(typed.slice(typed.indexOf(LINK_MARK)).trim())
    const key = typed.trim().replace(/^Bearer +/i, '')
    // A header cannot carry other characters, and no key has them.
    if (!/^[!-~]+$/.test(key)) throw WRONG_KEY
    signIn(await call<Me>('v1/me', { headers: { authorization: `Bearer ${key}` } }), key, stays)
  }

  function submit(event: Event): void {
    event.preventDefault()
    void task.run(check)
  }

  const lead = t(
    'Open the link that your administrator sent you, or type your key.',
    'Откройте ссылку от администратора или введите свой ключ.',
  )
  return (
    <Gate lead={lead} onSubmit={submit}>
      <label class="field">
        {t('Access key', 'Ключ доступа')}
        <input
          type="password"
          autocomplete="current-password"
          required
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <StaySignedIn isOn={stays} onChange={setStays} />
      <Failure error={task.error ?? (wasKeyRefused() && WRONG_KEY)} />
      <button type="submit" class="button primary" disabled={task.isBusy}>
        {t('Sign in', 'Войти')}
      </button>
      <small>
        {t(
          'The owner’s key follows ADMIN_KEY in the command that starts the service.',
          'Ключ владельца стоит после ADMIN_KEY в команде запуска сервиса.',
        )}
      </small>
    </Gate>
  )
}
