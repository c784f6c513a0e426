import { COUNT_LIMIT, type HealthFault, type TenantHealth } from '../contract/health.js'
import { type HealthRow, readHealth } from '../store/connections/health.js'
import { type SavedConnection, shareOf } from '../store/connections/saved.js'
import { countDeliveries, readOldestFailure, readReporters } from '../store/outbox/read-standing.js'
import type { Tenant } from '../store/tenants/read-tenant.js'
import { channelNames, connectionFor } from '../tenants/wiring.js'
import { CONNECTION_ACTOR } from './dialogs.js'
import { faultCodeOf } from './fault-code.js'
import type { Host } from './host.js'
import { UNREADABLE } from './vault.js'

/** With no connection, it is that of EXECUTOR_URL. */
function fault(saved: SavedConnection | undefined, error: string, since: Date | null): HealthFault {
  return {
    connection: saved?.name ?? null,
    type: saved?.type ?? 'executor',
    since: since?.toISOString() ?? null,
    code: faultCodeOf(error),
    error,
  }
}

function connectionFault({ vault }: Host, saved: SavedConnection, rows: HealthRow[]): HealthFault | undefined {
  if (!vault.open(saved)) return fault(saved, UNREADABLE, null)
  const oldest = rows.findLast(({ name, error }) => name === saved.name && error !== null)
  return oldest && fault(saved, oldest.error as string, oldest.at)
}

async function readFaults(host: Host, tenantId: string, tenant: Tenant): Promise<HealthFault[]> {
  const { db } = host.store
  const rows = tenant.connections.length > 0 ? await readHealth(db, tenantId) : []
  const faults = tenant.connections.flatMap((saved) => connectionFault(host, saved, rows) ?? [])
  const own = connectionFor(tenant, 'executor')
  if (faults.some(({ type }) => type === 'executor')) return faults
  // EXECUTOR_URL has no status, and one plan that gets through clears that of the tenant's own.
  const oldest = await readOldestFailure(db, tenantId, own ? shareOf(own) : '')
  return oldest ? [fault(own, oldest.error, new Date(oldest.sinceMs)), ...faults] : faults
}

async function readSending(host: Host, tenantId: string, tenant: Tenant): Promise<TenantHealth['sending']> {
  const executor = connectionFor(tenant, 'executor') ? 'own' : host.hasExecutor ? 'default' : null
  const channels = channelNames(tenant)
  const isSetUp = executor !== null || channels.length > 0
  const reporters = isSetUp ? [] : await readReporters(host.store.db, tenantId)
  return {
    is_set_up: isSetUp,
    executor,
    channels,
    has_model: connectionFor(tenant, 'model') !== undefined,
    // A deleted channel's reports are still in the history.
    is_reported: reporters.some((actor) => !actor.startsWith(CONNECTION_ACTOR)),
  }
}

export async function readTenantHealth(host: Host, tenantId: string): Promise<TenantHealth> {
  const tenant = await host.cache.current(tenantId)
  return {
    sending: await readSending(host, tenantId, tenant),
    failing: await readFaults(host, tenantId, tenant),
    deliveries: { ...(await countDeliveries(host.store.db, tenantId, COUNT_LIMIT)), count_limit: COUNT_LIMIT },
  }
}
