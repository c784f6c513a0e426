import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { apiKey, call, problemOf, refusals } from '../api/http.js'
import { useCell } from '../lib/cell.js'
import { useLoad } from '../lib/use-load.js'
import { Await } from '../ui/parts.js'
import { language } from '../words/language.js'
import { chosenOperatorId, isLeaving, type Me, signOut, theme } from './session.js'
import { Shell } from './shell.js'
import { SignIn } from './sign-in.js'

export function App(): VNode | null {
  const [lang, look, key, refused] = [useCell(language), useCell(theme), useCell(apiKey), useCell(refusals)]
  useCell(chosenOperatorId)
  useLayoutEffect(() => {
    document.documentElement.lang = lang
    document.documentElement.dataset.theme = look
  }, [lang, look])
  const me = useLoad(() => call<Me>('v1/me'), [refused], key ?? '')
  const needsKey = problemOf(me.error)?.status === 401
  const isShutOut = needsKey && (key !== null || me.data !== undefined)
  useLayoutEffect(() => {
    if (isShutOut) signOut(key === null ? 'left' : 'refused')
  }, [isShutOut])

  if (useCell(isLeaving) || isShutOut) return null
  if (needsKey) return <SignIn />
  if (me.data) return <Shell me={me.data} />
  return (
    <main class="gate">
      <Await loaded={me}>{() => null}</Await>
    </main>
  )
}
