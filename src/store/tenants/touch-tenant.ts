import { randomUUID } from 'node:crypto'
import { tenants } from '../schema.js'
import type { Db } from '../store.js'

/** Makes every instance's copy of the tenant stale, and holds its row until the transaction ends. */
export async function touchTenant(tx: Db, tenantId: string): Promise<void> {
  const revision = randomUUID()
  await tx
    .insert(tenants)
    .values({ tenantId, revision, settings: '{}' })
    .onConflictDoUpdate({ target: tenants.tenantId, set: { revision } })
}
