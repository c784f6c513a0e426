import { hash, timingSafeEqual } from 'node:crypto'
import { withoutPadding, writtenId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import type { Db } from '../store/store.js'
import { findKey } from '../store/tenants/keys.js'
import { storedIds } from '../store/tenants/padded-ids.js'

export const ROLES = ['pipeline', 'operator', 'admin'] as const
export type Role = (typeof ROLES)[number]

export interface Caller {
  /** The key's name, or null when keys are off. */
  name: string | null
  role: Role
  /** Null reaches every tenant. */
  tenantId: string | null
}

export type HeaderReader = (name: string) => string | undefined

const LOCAL: Caller = { name: null, role: 'admin', tenantId: null }
const ADMIN: Caller = { name: 'admin', role: 'admin', tenantId: null }
const FORWARDING_HEADERS = [
  'forwarded',
  'via',
  'x-forwarded-for',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-real-ip',
  'cf-connecting-ip',
]
const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(:\d+)?$/i

export function isLoopback(host: string): boolean {
  return host === '::1' || LOOPBACK_HOST.test(host)
}

export function hashKey(key: string): string {
  return hash('sha256', key)
}

/** Without keys, a web page or a proxy on this machine must not become a way in for others. */
export function assertLocal(header: HeaderReader, host: string, peer: string | undefined): void {
  // An app that is mounted in another's server may be listening anywhere.
  const isNear = peer === undefined || isLoopback(peer.replace(/^::ffff:/, ''))
  const here = LOOPBACK_HOST.exec(host)
  const origin = header('origin')
  const from = origin === undefined ? here : LOOPBACK_HOST.exec(origin.replace(/^http:\/\//, ''))
  const isDirect = FORWARDING_HEADERS.every((name) => header(name) === undefined)
  if (isNear && isDirect && here && from && from[1] === here[1]) return
  throw new Problem(
    403,
    'local_only',
    'Without ADMIN_KEY the service answers only direct requests from its own machine.',
  )
}

export function assertRole({ role }: Caller, allowed: readonly Role[]): void {
  if (role !== 'admin' && !allowed.includes(role))
    throw new Problem(403, 'wrong_role', `A key with the role ${role} may not do this.`)
}

/** A null tenant stands for all of them. */
export function assertTenant(caller: Caller, tenantId: string | null): void {
  if (caller.tenantId !== null && caller.tenantId !== tenantId) {
    throw new Problem(403, 'wrong_tenant', 'This key reaches only its own tenant.')
  }
}

export class Authenticator {
  readonly #adminHash: Buffer | null
  readonly #gathering = new Map<string, Promise<Caller | undefined>>()

  constructor(
    private readonly db: Db,
    adminKey: string | undefined,
  ) {
    this.#adminHash = adminKey ? Buffer.from(hashKey(adminKey)) : null
  }

  get usesKeys(): boolean {
    return this.#adminHash !== null
  }

  async identify(authorization: string | undefined): Promise<Caller> {
    if (!this.#adminHash) return LOCAL
    const key = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1]
    if (!key) throw new Problem(401, 'no_key', 'Send a key as "Authorization: Bearer <key>".')
    const keyHash = hashKey(key)
    const caller = timingSafeEqual(Buffer.from(keyHash), this.#adminHash) ? ADMIN : await this.#lookUp(keyHash)
    if (!caller) throw new Problem(401, 'wrong_key', 'The key is unknown or was revoked.')
    if (caller.tenantId === null) return caller
    const { ownerId } = await storedIds(this.db, writtenId(withoutPadding(caller.tenantId), caller.tenantId))
    return { ...caller, tenantId: ownerId }
  }

  /** Nothing is cached, so a revocation holds at once. Requests share a lookup only if it starts after they came. */
  #lookUp(keyHash: string): Promise<Caller | undefined> {
    const lookup =
      this.#gathering.get(keyHash) ??
      new Promise(setImmediate).then(() => {
        this.#gathering.delete(keyHash)
        return findKey(this.db, keyHash) as Promise<Caller | undefined>
      })
    this.#gathering.set(keyHash, lookup)
    return lookup
  }
}
