import type { Inbox } from '../../contract/answers.js'
import type { Role } from '../../contract/keys.js'
import { apiKey } from '../api/http.js'
import { Cell } from '../lib/cell.js'
import { randomHex } from '../lib/random.js'
import { currentSignIn, hasSignInEnded, leaveSignIn, preference, remember, replaceSignIn } from '../lib/storage.js'

export type { Role }

/** The answer of `GET /v1/me`. */
export interface Me {
  name: string | null
  role: Role
  tenant_id: string | null
}

export interface PageProps {
  me: Me
  tenant: string
  item: string | undefined
  inbox: Inbox | undefined
}

export const theme = preference('theme', 'system')
/** With keys off, the operator says who they are. */
export const chosenOperatorId = preference('operator', '')

export function operatorId(me: Me): string {
  return me.name ?? (chosenOperatorId.value.trim() || 'local')
}

/** A sign-in is named `<random> <person>`. Once it ends, how it ended stands in the person's place. */
function signInOf(holder: string): string {
  return `${randomHex()} ${holder}`
}

function isHeldBy(holder: string): boolean {
  return currentSignIn().replace(/^\S+ /, '') === holder
}

/** The same person may sign in on one more tab. Anyone else signs the last person out. */
export function signIn(me: Me, key: string, staysSignedIn: boolean): void {
  const person = JSON.stringify([me.name, me.role, me.tenant_id])
  if (!isHeldBy(person)) replaceSignIn(signInOf(person), staysSignedIn ? { key } : {})
  remember(staysSignedIn ? 'localStorage' : 'sessionStorage', 'key', key)
  apiKey.set(key)
}

export function wasKeyRefused(): boolean {
  return isHeldBy('refused')
}

export const isLeaving = new Cell(false)

/** The reload drops what is only in memory, such as unsaved settings, and nothing may ask to stay. */
function leave(): void {
  if (isLeaving.value) return
  leaveSignIn()
  isLeaving.set(true)
  apiKey.set(null)
  location.reload()
}
addEventListener('beforeunload', (event) => isLeaving.value && event.stopImmediatePropagation(), { capture: true })

/** Signs out every tab. */
export function signOut(how: 'left' | 'refused'): void {
  if (!hasSignInEnded()) replaceSignIn(signInOf(how))
  leave()
}

// A page that comes back from the browser's history has missed the storage event.
for (const type of ['storage', 'pageshow']) addEventListener(type, () => hasSignInEnded() && leave())
