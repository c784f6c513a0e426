import type { Agents } from '../delivery/agents.js'
import type { Changes } from '../engine/changes.js'
import type { Runner } from '../engine/runner/runner.js'
import type { Store } from '../store/store.js'
import type { Log } from '../telemetry/log.js'
import type { TenantCache } from '../tenants/tenant-cache.js'
import type { Vault } from './vault.js'

export interface ConnectionOptions {
  vault: Vault
  publicUrl: string | undefined
  /** `restricted` is for an address that a tenant's own key saved. */
  agents: { trusted: Agents; restricted: Agents }
}

/** What connections may use of the running service. */
export interface Host extends ConnectionOptions {
  store: Store
  cache: TenantCache
  runner: Runner
  changes: Changes
  log: Log
  /** EXECUTOR_URL is set. */
  hasExecutor: boolean
  now(): number
  wakeTasks(): void
}
