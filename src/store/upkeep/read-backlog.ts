import { sql } from 'drizzle-orm'
import { WAITING_KINDS } from '../../contract/answers.js'
import type { Backlog } from '../../telemetry/metrics.js'
import { dialogs, outbox } from '../schema.js'
import { type Db, query, toMs } from '../store.js'

/** Across all tenants, for the metrics. */
export async function readBacklog(db: Db): Promise<Backlog> {
  const counted = await query<Backlog['waits'][number]>(
    db,
    sql`select waiting_for as kind, count(*)::int from ${dialogs} where waiting_since is not null group by 1`,
  )
  const [queue] = await query<Omit<Backlog, 'waits'>>(
    db,
    sql`
      select count(*) filter (where not is_dead)::int as pending, count(*) filter (where is_dead)::int as dead,
        ${toMs(sql`min(queued_at) filter (where not is_dead)`)} as "oldestPendingMs"
      from ${outbox}`,
  )
  const waits = WAITING_KINDS.map((kind) => counted.find((wait) => wait.kind === kind) ?? { kind, count: 0 })
  return { waits, ...(queue as Omit<Backlog, 'waits'>) }
}
