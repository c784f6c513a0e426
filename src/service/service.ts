import { join } from 'node:path'
import type { Hono } from 'hono'
import { Vault } from '../connections/vault.js'
import { isStrictSecret, LOOSE_SECRET } from '../contract/connections.js'
import { closeAgents, createAgents } from '../delivery/agents.js'
import { WebhookExecutor } from '../delivery/webhook-executor.js'
import { DatabaseClock } from '../engine/database-clock.js'
import type { ThreadClock } from '../engine/thread-shares.js'
import { createApp } from '../http/app.js'
import { describeError } from '../store/errors.js'
import { openStore } from '../store/open.js'
import { type Store, StoreError } from '../store/store.js'
import { createLog, type Log } from '../telemetry/log.js'
import type { ServiceOptions } from './options.js'
import { Runtime } from './runtime.js'

export interface Service {
  app: Hono
  runtime: Runtime
  /** Finishes what was accepted, then closes the store. */
  close(): Promise<void>
}

/** Read before any work, since one step on a wrong clock can fire a timer early. */
async function clockOf(store: Store, log: Log): Promise<DatabaseClock> {
  const clock = new DatabaseClock(store.db, log)
  await clock.sync().catch(async (error) => {
    await store.close()
    throw new StoreError(`cannot use ${store.description}: ${describeError(error).error}`)
  })
  return clock
}

/** Opens the store and builds the app. Background work begins with `runtime.start()`. */
export async function openService(
  options: ServiceOptions,
  givenNow?: () => number,
  threadClock?: ThreadClock,
): Promise<Service> {
  const { executorUrl: url, executorSecret: secret, retentionDays, adminKey } = options
  const log = await createLog(options.logLevel)
  if (secret && !isStrictSecret(secret))
    log.warn(`EXECUTOR_SECRET ${LOOSE_SECRET}. Make a new one with: echo whsec_$(openssl rand -base64 32)`)
  const store = await openStore(options)
  if (store.warning) log.warn(store.warning)
  const clock = givenNow || store.kind === 'embedded' ? undefined : await clockOf(store, log)
  const now = givenNow ?? clock?.now ?? Date.now
  const agents = {
    trusted: createAgents({ isPublicOnly: false }),
    restricted: createAgents({ isPublicOnly: !options.allowPrivateUrls }),
  }
  const vault = new Vault(
    options.secretKey,
    store.kind === 'embedded' ? join(options.dataDir, 'secret-key') : undefined,
  )
  const executor = url ? new WebhookExecutor({ url, secret }, now, agents.trusted) : undefined
  const connections = { vault, agents, publicUrl: options.publicUrl }
  const runtime = new Runtime({
    store,
    log,
    retentionDays,
    executorOf: executor && (() => executor),
    connections,
    now,
    clock,
    threadClock,
  })
  // If this fails, the background loop tries again and logs why.
  await runtime.beginBackfill().catch(() => {})
  return {
    app: createApp(runtime, { adminKey, host: options.host }),
    runtime,
    async close() {
      await runtime.stop()
      Object.values(agents).forEach(closeAgents)
      await store.close()
    },
  }
}
