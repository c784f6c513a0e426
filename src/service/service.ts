import type { Hono } from 'hono'
import { createApp } from '../http/app.js'
import { openStore } from '../store/open.js'
import { createLog } from './log.js'
import type { ServiceOptions } from './options.js'
import { Planner } from './planner.js'

export interface Service {
  app: Hono
  planner: Planner
  /** Finishes what was accepted, then closes the store. */
  close(): Promise<void>
}

/** Opens the store and builds the app. Background work begins with `planner.start()`. */
export async function openService(options: ServiceOptions, now?: () => number): Promise<Service> {
  const { executorUrl: url, executorSecret: secret, retentionDays, adminKey } = options
  const log = await createLog(options.logLevel)
  const store = await openStore(options)
  const planner = new Planner({ store, log, retentionDays, executor: url ? { url, secret } : undefined, now })
  return {
    app: createApp(planner, { adminKey }),
    planner,
    async close() {
      await planner.stop()
      await store.close()
    },
  }
}
