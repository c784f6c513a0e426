// Hands a saved connection to its provider, and keeps what comes back free of secrets.
import { cut } from '../../machines/vocabulary.js'
import type { Agents } from '../delivery/agents.js'
import type { Failure } from '../delivery/destination.js'
import { StoredNotes } from '../store/connections/notes.js'
import type { ConnectionKey, SavedConnection } from '../store/connections/saved.js'
import type { Tenant } from '../store/tenants/read-tenant.js'
import { TenantDialogs } from './dialogs.js'
import { type Activity, Health } from './health.js'
import type { Host } from './host.js'
import { callProvider } from './http.js'
import { type Link, type Provider, ProviderError } from './provider.js'
import { type Config, PROVIDERS } from './providers.js'
import { UNREADABLE } from './vault.js'

const MAX_ERROR_LENGTH = 500

/** A connection, for one piece of work. */
export interface Opened {
  saved: SavedConnection
  notes: StoredNotes
  dialogs: TenantDialogs
  /** Runs a part of the provider. With an activity, the outcome becomes the connection's health. */
  use<Result>(
    activity: Activity | null,
    work: (provider: Provider<Config>, link: Link<Config>) => Promise<Result>,
  ): Promise<Result>
}

export function hookPathOf({ tenantId, name }: ConnectionKey): string {
  return `/hooks/${encodeURIComponent(tenantId)}/${name}`
}

/** Anything else is the service's own fault, and is thrown on. */
export function providerError(error: unknown): ProviderError {
  if (error instanceof ProviderError) return error
  throw error
}

export function failureOf({ name }: ConnectionKey, { message, fault }: ProviderError): Failure {
  return { status: 'failed', error: `${name}: ${message}`, isFinal: fault.isFinal, retryAfterMs: fault.retryAfterMs }
}

/** A provider may quote a request in its error. Control characters would not go into the database. */
function shown(message: string, secrets: string[]): string {
  const forms = secrets.flatMap((secret) => [secret, encodeURIComponent(secret)])
  const clean = forms.reduce((text, secret) => text.replaceAll(secret, '[secret]'), message)
  return cut(clean.replace(/[\p{Cc}\p{Cs}]+/gu, ' '), MAX_ERROR_LENGTH)
}

export class Links {
  readonly health: Health

  constructor(readonly host: Host) {
    this.health = new Health(host)
  }

  agentsOf({ isRestricted }: Pick<SavedConnection, 'isRestricted'>): Agents {
    return this.host.agents[isRestricted ? 'restricted' : 'trusted']
  }

  hookUrlOf(key: ConnectionKey): string | null {
    return this.host.publicUrl ? this.host.publicUrl + hookPathOf(key) : null
  }

  /** As it is saved now, if it is. */
  async find({ tenantId, name }: ConnectionKey, signal: AbortSignal): Promise<Opened | undefined> {
    const tenant = await this.host.cache.current(tenantId)
    const saved = tenant.connections.find((connection) => connection.name === name)
    return saved && this.open(tenant, saved, signal)
  }

  open(tenant: Tenant, saved: SavedConnection, signal: AbortSignal): Opened {
    const { store, vault, now } = this.host
    const { tenantId, name } = saved
    const secrets = vault.open(saved)
    const notes = new StoredNotes(store.db, { tenantId, name }, now)
    const dialogs = new TenantDialogs(this.host, tenant, saved)
    const link: Link<Config> = {
      tenantId,
      name,
      config: { ...saved.fields, ...secrets },
      settings: tenant.settings,
      hookUrl: this.hookUrlOf(saved),
      notes,
      dialogs,
      http: (url, request = {}) => callProvider(url, request, { agents: this.agentsOf(saved), signal, now }),
      now,
    }
    const use: Opened['use'] = async (activity, work) => {
      try {
        if (!secrets) throw new ProviderError(UNREADABLE)
        const result = await work(PROVIDERS[saved.type], link)
        if (activity) await this.health.record(saved, activity)
        return result
      } catch (thrown) {
        const { message, fault } = providerError(thrown)
        const error = new ProviderError(shown(message, Object.values(secrets ?? {})), fault)
        if (activity && !fault.isAboutDialog && !signal.aborted)
          await this.health.record(saved, activity, error.message)
        throw error
      }
    }
    return { saved, notes, dialogs, use }
  }
}
