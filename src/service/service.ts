import type { Hono } from 'hono'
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
  const agents = createAgents({ isPublicOnly: false })
  const executor = url ? new WebhookExecutor({ url, secret }, now, agents) : undefined
  const runtime = new Runtime({ store, log, retentionDays, destinationOf: executor && (() => executor), now })
  // If this fails, the background loop tries again and logs why.
  await runtime.beginBackfill().catch(() => {})
  return {
    app: createApp(runtime, { adminKey }),
    runtime,
    async close() {
      await runtime.stop()
      closeAgents(agents)
      await store.close()
    },
  }
}
