import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { ApiError, call } from '../api/http.js'
import { useTask } from '../lib/use-load.js'
import { Failure } from '../ui/parts.js'
import { t } from '../words/language.js'
import { Appearance, Brand } from './appearance.js'
import { type Me, signIn, wasKeyRefused } from './session.js'

const WRONG_KEY = new ApiError({ status: 401, code: 'wrong_key', detail: 'Not a key.' })

export function SignIn(): VNode {
  const [typed, setTyped] = useState('')
  const [stays, setStays] = useState(false)
  const task = useTask()
  const title = t('Sign in', 'Вход')
  useEffect(() => {
    document.title = `${title} · dialog-planner`
  }, [title])

  async function check(): Promise<void> {
    const key = typed.trim().replace(/^Bearer +/i, '')
    // A header cannot carry other characters, and no key has them.
    if (!/^[!-~]+$/.test(key)) throw WRONG_KEY
    signIn(await call<Me>('v1/me', { headers: { authorization: `Bearer ${key}` } }), key, stays)
  }

  function submit(event: Event): void {
    event.preventDefault()
    void task.run(check)
  }

  return (
    <main class="gate">
      <Brand />
      <form class="card" onSubmit={submit}>
        <header>
          <h1>{title}</h1>
          <p class="muted">
            {t('Use the key that your administrator gave you.', 'Введите ключ, который выдал администратор.')}
          </p>
        </header>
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
        <label class="row">
          <input type="checkbox" checked={stays} onChange={(event) => setStays(event.currentTarget.checked)} />
          {t('Stay signed in on this device', 'Запомнить на этом устройстве')}
        </label>
        <Failure error={task.error ?? (wasKeyRefused() && WRONG_KEY)} />
        <button type="submit" class="button primary" disabled={task.isBusy}>
          {t('Sign in', 'Войти')}
        </button>
      </form>
      <Appearance />
    </main>
  )
}
