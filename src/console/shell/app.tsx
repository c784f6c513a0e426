import type { VNode } from 'preact'
import { useEffect, useLayoutEffect } from 'preact/hooks'
import { apiKey, call, problemOf, refusals } from '../api/http.js'
import { connection } from '../api/live.js'
import { useCell } from '../lib/cell.js'
import { useLoad } from '../lib/use-load.js'
import { Await } from '../ui/parts.js'
import { language } from '../words/language.js'
import { linkCode } from './link-code.js'
import { LinkSignIn } from './link-sign-in.js'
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
  const code = useCell(linkCode)
  // The service may have been restarted with keys turned on or off.
  useEffect(() => {
    let wasLost = false
    return connection.subscribe((status) => {
      if (status === 'live' && wasLost) void me.reload()
      wasLost = status !== 'live' && (wasLost || status === 'lost')
    })
  }, [me.reload])
  const needsKey = problemOf(me.error)?.status === 401
  const isShutOut = needsKey && (key !== null || me.data !== undefined)
  useLayoutEffect(() => {
    if (isShutOut) signOut(key === null ? 'left' : 'refused')
  }, [isShutOut])

  if (useCell(isLeaving) || isShutOut) return null
  if (code !== null && (needsKey || me.data)) return <LinkSignIn key={code} code={code} me={me.data} />
  if (needsKey) return <SignIn />
  if (me.data) return <Shell me={me.data} />
  return (
    <main class="gate">
      <Await loaded={me}>{() => null}</Await>
    </main>
  )
}
