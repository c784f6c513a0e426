import type { Key, Role, SignInLink } from '../../contract/keys.js'
import { call, problemOf, readList, request } from '../api/http.js'
import type { Phrase } from '../words/language.js'

export const ROLE_WORDS: Record<Role, Phrase> = {
  operator: ['Operator', 'Оператор'],
  admin: ['Administrator', 'Администратор'],
  pipeline: ['Program', 'Программа'],
}

export async function readKeys(): Promise<Key[]> {
  const { items } = await readList<Key>('v1/keys', Number.POSITIVE_INFINITY)
  return items.sort((a, b) => a.name.localeCompare(b.name) || a.created_at.localeCompare(b.created_at))
}

export function reaches(key: Key, tenant: string): boolean {
  return key.tenant_id === null || key.tenant_id.trim() === tenant.trim()
}

export function makeKey(name: string, role: Role, tenant: string | null): Promise<Key & { key: string }> {
  return call('v1/keys', { method: 'POST', body: { name, role, tenant_id: tenant } })
}

export function makeLink({ id }: Key): Promise<SignInLink> {
  return call(`v1/keys/${id}/sign-in-link`, { method: 'POST' })
}

/** One that is already gone is revoked. */
export async function revokeKey({ id }: Key): Promise<void> {
  await request(`v1/keys/${id}`, { method: 'DELETE' }).catch(
    (error) => problemOf(error)?.status === 404 || Promise.reject(error),
  )
}
