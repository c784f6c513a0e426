// What the routes and the config file may do with connections.
import { isDeepStrictEqual } from 'node:util'
import type { Connection, ConnectionList, ConnectionTest } from '../contract/connections.js'
import { assertConnectionIsAsRead, type Conditions } from '../contract/entity-tags.js'
import type { TenantHealth } from '../contract/health.js'
import type { PlaygroundRequest } from '../contract/playground.js'
import { notFound, Problem } from '../contract/problem.js'
import { type HealthRow, readHealth } from '../store/connections/health.js'
import {
  type ConnectionKey,
  deleteConnection,
  type SavedConnection,
  writeConnection,
} from '../store/connections/saved.js'
import { hurryTasks, queueSetUp, watchWaiting } from '../store/connections/tasks.js'
import { readTenant } from '../store/tenants/read-tenant.js'
import { touchTenant } from '../store/tenants/touch-tenant.js'
import { etagOf } from '../tenants/settings.js'
import { readDefinition } from './definition.js'
import { statusOf } from './health.js'
import { hookPathOf, type Links, type Opened, providerError } from './links.js'
import { type Tried, tryChat } from './playground/try-chat.js'
import { type Hook, Unproven } from './provider.js'
import { PROVIDERS } from './providers.js'
import { readTenantHealth } from './tenant-health.js'
import { UNREADABLE } from './vault.js'

const TEAR_DOWN_MS = 2500

export interface Tagged {
  connection: Connection
  etag: string
}

/** Of the sealed secrets, so that it changes with them and tells nothing of them. */
function tagOf({ type, fields, sealedSecrets }: SavedConnection): string {
  return etagOf({ type, fields, sealedSecrets })
}

export class Connections {
  constructor(
    private readonly links: Links,
    private readonly stopping: AbortSignal,
  ) {}

  get publicUrl(): string | undefined {
    return this.links.host.publicUrl
  }

  async list(tenantId: string): Promise<ConnectionList> {
    const { cache, store, publicUrl, hasExecutor } = this.links.host
    const { connections } = await cache.current(tenantId)
    const health = await readHealth(store.db, tenantId)
    const items = connections.map((saved) => this.#describe(saved, health))
    return { items, next_cursor: null, public_url: publicUrl ?? null, has_default_executor: hasExecutor }
  }

  health(tenantId: string): Promise<TenantHealth> {
    return readTenantHealth(this.links.host, tenantId)
  }

  async read({ tenantId, name }: ConnectionKey): Promise<Tagged> {
    const { cache, store } = this.links.host
    const saved = (await cache.current(tenantId)).connections.find((each) => each.name === name)
    if (!saved) throw notFound('connection')
    return { connection: this.#describe(saved, await readHealth(store.db, tenantId)), etag: tagOf(saved) }
  }

  async save(
    owner: ConnectionKey & { isRestricted: boolean },
    value: unknown,
    conditions: Conditions = {},
  ): Promise<Tagged> {
    const { store, vault, now } = this.links.host
    await store.db.transaction(async (tx) => {
      await touchTenant(tx, owner.tenantId)
      const { connections } = await readTenant(tx, owner.tenantId)
      const old = connections.find(({ name }) => name === owner.name)
      assertConnectionIsAsRead(conditions, old && tagOf(old))
      const saved = readDefinition(this.links, owner, value, connections)
      const isSame = old?.address === saved.address && isDeepStrictEqual(vault.open(old), vault.open(saved))
      await writeConnection(tx, saved, !isSame)
      await queueSetUp(tx, owner, now())
    })
    await hurryTasks(store.db, owner, now())
    await this.#catchUp(owner)
    return this.read(owner)
  }

  async remove(key: ConnectionKey): Promise<void> {
    const opened = await this.#open(key, AbortSignal.timeout(TEAR_DOWN_MS))
    // One that no longer works must still be deletable.
    await opened.use(null, async (provider, link) => provider.tearDown?.(link)).catch(providerError)
    await deleteConnection(this.links.host.store.db, key)
    await this.#catchUp(key)
  }

  async test(key: ConnectionKey): Promise<ConnectionTest> {
    const opened = await this.#open(key)
    try {
      return { ok: true, error: null, found: await opened.use('call', (provider, link) => provider.test(link)) }
    } catch (error) {
      return { ok: false, error: providerError(error).message, found: null }
    }
  }

  tryChat(tenantId: string, request: PlaygroundRequest, signal: AbortSignal): Promise<Tried> {
    return tryChat(this.links, tenantId, request, signal)
  }

  /** Resolves once all that the hook brought is committed. */
  async receive(key: ConnectionKey, hook: Hook): Promise<void> {
    const opened = await this.#open(key)
    const { health } = this.links
    const receiver = PROVIDERS[opened.saved.type].hook
    if (!receiver) throw notFound('hook')
    try {
      await opened.use(null, (_provider, link) => receiver.receive(link, hook))
    } catch (error) {
      if (error instanceof Unproven)
        throw new Problem(401, 'unproven', error.message || "The provider's proof is missing or wrong.")
      await health.record(opened.saved, 'receive', providerError(error).message)
      // Its cause is for the owner, and anyone may have sent this.
      throw new Problem(500, 'connection_failed', "It could not be taken. The connection's status has the cause.")
    }
    if (!receiver.isSigned && opened.dialogs.inputs === 0) return
    await Promise.all([health.record(opened.saved, 'receive'), health.record(opened.saved, 'event')])
  }

  async fetchMedia(key: ConnectionKey, fileId: string): Promise<{ bytes: Buffer; type: string | null }> {
    const opened = await this.#open(key)
    try {
      return await opened.use(null, (provider, link) => {
        if (!provider.channel?.fetchMedia) throw notFound('attachment')
        return provider.channel.fetchMedia(link, fileId)
      })
    } catch (error) {
      const { message, fault } = providerError(error)
      if (fault.isFinal && fault.isAboutDialog) throw notFound('attachment')
      throw new Problem(502, 'provider_failed', `The attachment could not be fetched: ${message}`)
    }
  }

  /** A new operators' chat must hear of what waits already, and so must an old one when nobody will word a draft now. */
  async #catchUp({ tenantId }: ConnectionKey): Promise<void> {
    const { store, cache, now, wakeTasks } = this.links.host
    for (const saved of (await cache.current(tenantId)).connections) await watchWaiting(store.db, saved, now())
    wakeTasks()
  }

  async #open(key: ConnectionKey, signal = this.stopping): Promise<Opened> {
    const opened = await this.links.find(key, signal)
    if (!opened) throw notFound('connection')
    return opened
  }

  #describe(saved: SavedConnection, health: HealthRow[]): Connection {
    const { name, type, fields, secretNames } = saved
    const hasHook = PROVIDERS[type].hook !== undefined
    const isReadable = this.links.host.vault.open(saved) !== null
    return {
      name,
      type,
      ...fields,
      secrets: isReadable ? secretNames : [],
      hook_path: hasHook ? hookPathOf(saved) : null,
      hook_url: hasHook ? this.links.hookUrlOf(saved) : null,
      status: statusOf(
        health.filter((row) => row.name === name),
        isReadable ? null : UNREADABLE,
      ),
    }
  }
}
