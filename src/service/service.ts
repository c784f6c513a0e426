import { join } from 'node:path'
import type { Hono } from 'hono'
import { Vault } from '../connections/vault.js'
import { closeAgents, createAgents } from '../delivery/agents.js'
import { WebhookExecutor } from '../delivery/webhook-executor.js'
import { createApp } from '../http/app.js'
import { openStore } from '../store/open.js'
import { createLog } from '../telemetry/log.js'
import type { ServiceOptions } from './options.js'
import { Runtime } from './runtime.js'

export interface Service {
  app: Hono
  runtime: Runtime
  /** Finishes what was accepted, then closes the store. */
  close(): Promise<void>
}

/** Opens the store and builds the app. Background work begins with `runtime.start()`. */
export async function openService(options: ServiceOptions, now: () => number = Date.now): Promise<Service> {
  const { executorUrl: url, executorSecret: secret, retentionDays, adminKey } = options
  const log = await createLog(options.logLevel)
  const store = await openStore(options)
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
  const runtime = new Runtime({ store, log, retentionDays, executorOf: executor && (() => executor), connections, now })
  // If this fails, the background loop tries again and logs why.
  await runtime.beginBackfill().catch(() => {})
  return {
    app: createApp(runtime, { adminKey }),
    runtime,
    async close() {
      await runtime.stop()
      Object.values(agents).forEach(closeAgents)
      await store.close()
    },
  }
}
