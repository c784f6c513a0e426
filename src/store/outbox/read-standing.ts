// How a tenant's deliveries stand. Each read is a walk along an index, and stops at a limit.
import { type SQL, sql } from 'drizzle-orm'
import type { TenantHealth } from '../../contract/health.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { events, lanes, outbox } from '../schema.js'
import { type Db, query, toMs } from '../store.js'

/** How far back a reported reply is looked for. */
const RECENT_ENTRIES = 500

type Counts = Omit<TenantHealth['deliveries'], 'count_limit'>

export async function countDeliveries(db: Db, tenantId: string, limit: number): Promise<Counts> {
  const count = (condition: SQL): SQL =>
    sql`(select count(*)::int from (select from ${outbox} where tenant_id = ${tenantId} and ${condition} limit ${limit}) found)`
  const [row] = await query<Counts>(
    db,
    sql`
      select ${count(sql`not is_dead`)} as pending, ${count(sql`is_dead`)} as dead,
        (select least(coalesce(sum(queued), 0), ${limit})::int from (
          select queued from ${lanes} where tenant_id = ${tenantId} and failing_since is not null limit ${limit}
        ) found) as failing`,
  )
  return row as Counts
}

/** The lane of a share that has been failing longest. */
export async function readOldestFailure(
  db: Db,
  tenantId: string,
  share: string,
): Promise<{ sinceMs: number; error: string } | undefined> {
  const [row] = await query<{ sinceMs: number; error: string }>(
    db,
    sql`
      select ${toMs(sql`l.failing_since`)} as "sinceMs", head.last_error as error
      from ${lanes} l, lateral (
        select last_error from ${outbox} o where ${sameDialog('o', 'l')} and o.lane = l.lane and not is_dead order by seq limit 1
      ) head
      where l.tenant_id = ${tenantId} and l.failing_since is not null and l.share = ${share} and head.last_error is not null
      order by l.failing_since limit 1`,
  )
  return row
}

/** Who posted `reply.sent` among the tenant's latest entries. */
export async function readReporters(db: Db, tenantId: string): Promise<string[]> {
  const rows = await query<{ actor: string }>(
    db,
    sql`
      select distinct actor from (
        select type, actor from ${events} where tenant_id = ${tenantId} and seq > 0 order by at desc limit ${RECENT_ENTRIES}
      ) recent where type = 'reply.sent'`,
  )
  return rows.map(({ actor }) => actor)
}
