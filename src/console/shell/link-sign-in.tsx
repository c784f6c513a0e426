import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Holder, SignedIn } from '../../contract/keys.js'
import { call, problemOf } from '../api/http.js'
import { useLoad, useTask } from '../lib/use-load.js'
import { ROLE_WORDS } from '../people/keys.js'
import { Failure, Notice, Skeleton } from '../ui/parts.js'
import { t } from '../words/language.js'
import { type Me, signIn } from './session.js'
import { Gate, StaySignedIn } from './sign-in.js'

const HOME = '#/'

/** Only a press spends the code, so a messenger's preview or the owner's own look at the link does not. */
export function LinkSignIn({ code, me }: { code: string; me: Me | undefined }): VNode {
  const options = { method: 'POST', body: { code } } as const
  const holder = useLoad(() => call<Holder>('v1/sign-in/check', options), [])
  const [stays, setStays] = useState(true)
  const task = useTask()
  const error = task.error ?? holder.error
  const isDead = problemOf(error)?.code.startsWith('link_') ?? false
  const invited = isDead || me?.name === null ? undefined : holder.data

  function submit(event: Event): void {
    event.preventDefault()
    void task.run(async () => {
      const { key, ...person } = await call<SignedIn>('v1/sign-in', options)
      signIn(person, key, stays)
      location.replace(HOME)
      // Drops what the last person left in memory.
      if (me) location.reload()
    })
  }

  const lead = invited && [invited.name, t(...ROLE_WORDS[invited.role]), invited.tenant_id].filter(Boolean).join(' · ')
  return (
    <Gate lead={lead} onSubmit={submit}>
      {!holder.data && !error && <Skeleton />}
      {me?.name === null && (
        <Notice tone="info">
          {t(
            'Sign-in is off on this service, so no link is needed.',
            'Вход по ключам выключен, поэтому ссылка не нужна.',
          )}
        </Notice>
      )}
      {invited && me && (
        <Notice tone="warn">
          {t(
            `You are signed in here as “${me.name}”. Going on signs you out and uses the link up.`,
            `Здесь вы вошли как «${me.name}». Если продолжить, вы выйдете, а ссылка будет использована.`,
          )}
        </Notice>
      )}
      {invited && <StaySignedIn isOn={stays} onChange={setStays} />}
      <Failure error={error} {...(!isDead && !holder.data && { retry: holder.reload })} />
      {invited && (
        <button type="submit" class="button primary" aria-disabled={task.isBusy}>
          {t('Sign in', 'Войти')}
        </button>
      )}
      {(me || isDead) && (
        <a class="button" href={HOME}>
          {me ? t('Open the console', 'Открыть консоль') : t('Use a key instead', 'Войти по ключу')}
        </a>
      )}
    </Gate>
  )
}
