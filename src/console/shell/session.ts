import type { Inbox } from '../../contract/answers.js'
import { apiKey } from '../api/http.js'
import { forgetAll, preference, remember } from '../lib/storage.js'

export type Role = 'pipeline' | 'operator' | 'admin'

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

export function signIn(key: string, staysSignedIn: boolean): void {
  remember('localStorage', 'key', staysSignedIn ? key : null)
  remember('sessionStorage', 'key', staysSignedIn ? null : key)
  apiKey.set(key)
}

/** The reload drops what is only in memory, such as unsaved settings. */
export function signOut(): void {
  remember('localStorage', 'key', null)
  forgetAll('sessionStorage')
  location.reload()
}
