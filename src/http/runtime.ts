import type { Connections } from '../connections/connections.js'
import type { Changes } from '../engine/changes.js'
import type { Readiness } from '../engine/readiness.js'
import type { Runner } from '../engine/runner/runner.js'
import type { ThreadShares } from '../engine/thread-shares.js'
import type { Store } from '../store/store.js'
import type { Log } from '../telemetry/log.js'
import type { Metrics } from '../telemetry/metrics.js'
import type { TenantCache } from '../tenants/tenant-cache.js'

/** What routes may use of the running service. Starting and stopping it are not theirs. */
export interface HttpRuntime {
  readonly store: Store
  readonly cache: TenantCache
  readonly runner: Runner
  readonly shares: ThreadShares
  readonly changes: Changes
  readonly connections: Connections
  readonly readiness: Readiness
  readonly log: Log
  readonly metrics: Metrics
  /** Aborted when the service begins to stop. */
  readonly stopping: AbortSignal
  now(): number
  retainedSinceMs(): number
  wakeDelivery(): void
  wakeAuthoring(): void
}
