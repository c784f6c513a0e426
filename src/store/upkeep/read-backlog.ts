import { sql } from 'drizzle-orm'
import { dialogs, outbox } from '../schema.js'
import { type Db, query, toMs } from '../store.js'

export interface Backlog {
  waits: { kind: string; count: number }[]
  pending: number
  dead: number
  oldestPendingMs: number | null
}

/** Across all tenants, for the metrics. */
export async function readBacklog(db: Db): Promise<Backlog> {
  const waits = await query<Backlog['waits'][number]>(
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
  return { waits, ...(queue as Omit<Backlog, 'waits'>) }
}
