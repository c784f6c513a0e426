import { sql } from 'drizzle-orm'
import { dialogs, tenants } from '../schema.js'
import { type Db, query } from '../store.js'

/** Tenants with settings or dialogs, by id. It hops along the dialogs' key, one probe for each tenant. */
export async function listTenants(db: Db, afterId: string, limit: number): Promise<string[]> {
  const rows = await query<{ tenant_id: string }>(
    db,
    sql`
      with recursive active(tenant_id) as (
        select min(tenant_id) from ${dialogs} where tenant_id > ${afterId}
        union all
        select (select min(tenant_id) from ${dialogs} d where d.tenant_id > active.tenant_id) from active where tenant_id is not null
      )
      (select tenant_id from active where tenant_id is not null limit ${limit})
      union (select tenant_id from ${tenants} where tenant_id > ${afterId} order by 1 limit ${limit})
      order by 1 limit ${limit}`,
  )
  return rows.map((row) => row.tenant_id)
}
