import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { SECRET_PREFIXES } from '../contract/key-prefixes.js'
import type { Role } from '../contract/keys.js'
import { withoutPadding, writtenId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import { describeError } from '../store/errors.js'
import { findKey, type KeyHolder, noteKeyUse } from '../store/tenants/keys.js'
import { storedIds } from '../store/tenants/padded-ids.js'
import { findBySecret } from '../store/tenants/sign-ins.js'
import type { HttpRuntime } from './runtime.js'

export type { Role }

export interface Caller {
  /** The key's name, or null when keys are off. */
  name: string | null
  role: Role
  /** Null reaches every tenant. */
  tenantId: string | null
  /** Absent for ADMIN_KEY, and when keys are off. */
  keyId?: string
}

export type HeaderReader = (name: string) => string | undefined

const LOCAL: Caller = { name: null, role: 'admin', tenantId: null }
const ADMIN: Caller = { name: 'admin', role: 'admin', tenantId: null }
/** An instance writes a key's last use once in this time. */
const USE_PERIOD_MS = 5 * 60_000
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

export function newSecret(kind: keyof typeof SECRET_PREFIXES): string {
  // A code goes through messengers, which read `_` as italics, and a shorter one scans better.
  return (
    SECRET_PREFIXES[kind] + (kind === 'code' ? randomBytes(16).toString('hex') : randomBytes(32).toString('base64url'))
  )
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
  readonly #gathering = new Map<string, Promise<KeyHolder | undefined>>()
  #noted = { period: 0, keyIds: new Set<string>() }

  constructor(
    private readonly runtime: Pick<HttpRuntime, 'store' | 'log' | 'now'>,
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
    if (timingSafeEqual(Buffer.from(keyHash), this.#adminHash)) return ADMIN
    const holder = await this.#lookUp(keyHash, key.startsWith(SECRET_PREFIXES.browser) ? findBySecret : findKey)
    if (!holder) throw new Problem(401, 'wrong_key', 'The key is unknown or was revoked.')
    this.#noteUse(holder.id)
    const caller = { name: holder.name, role: holder.role as Role, tenantId: holder.tenantId, keyId: holder.id }
    if (caller.tenantId === null) return caller
    const { ownerId } = await storedIds(
      this.runtime.store.db,
      writtenId(withoutPadding(caller.tenantId), caller.tenantId),
    )
    return { ...caller, tenantId: ownerId }
  }

  /** Nothing is cached, so a revocation holds at once. Requests share a lookup only if it starts after they came. */
  #lookUp(keyHash: string, find: typeof findKey): Promise<KeyHolder | undefined> {
    const lookup =
      this.#gathering.get(keyHash) ??
      new Promise(setImmediate).then(() => {
        this.#gathering.delete(keyHash)
        return find(this.runtime.store.db, keyHash)
      })
    this.#gathering.set(keyHash, lookup)
    return lookup
  }

  /** No request waits for the write, or fails with it. */
  #noteUse(keyId: string): void {
    const nowMs = this.runtime.now()
    const period = Math.floor(nowMs / USE_PERIOD_MS)
    if (period !== this.#noted.period) this.#noted = { period, keyIds: new Set() }
    if (this.#noted.keyIds.has(keyId)) return
    this.#noted.keyIds.add(keyId)
    noteKeyUse(this.runtime.store.db, keyId, new Date(nowMs)).catch((error) =>
      this.runtime.log.warn({ cause: describeError(error) }, "a key's last use was not stored"),
    )
  }
}
