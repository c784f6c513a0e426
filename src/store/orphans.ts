// An instance that is cut off or paused in a transaction keeps its locks, and PostgreSQL would wait for it for hours.
import { sql } from 'drizzle-orm'
import { type Db, query } from './store.js'

const SILENT_MS = 5000
/** Well within a query's own deadline, so that the connection is given back in good order. */
const LOCK_WAIT_MS = 2000

// Local to the transaction, so they also hold behind a pooler.
const BOUNDS = sql.raw(`
  select set_config('idle_in_transaction_session_timeout', '${SILENT_MS}', true), set_config('lock_timeout', '${LOCK_WAIT_MS}', true)`)

/** The server ends any transaction of `db` whose client falls silent, and none waits long for another's locks. */
export function withBoundedTransactions(db: Db): Db {
  const begin = db.transaction.bind(db)
  db.transaction = (work, config) => begin((tx) => tx.execute(BOUNDS).then(() => work(tx)), config)
  return db
}

/**
 * Ends the service's sessions that hold locks and fell silent halfway through sending a statement. The server counts
 * those as active, so its timeout never starts. A pooler or a shared URL may give other applications the same name, so
 * only a session that has touched the service's tables counts. Answers with how many there were.
 */
export async function endOrphans(db: Db, silentMs = SILENT_MS): Promise<number> {
  const ended = await query(
    db,
    sql`
      select pg_terminate_backend(pid) from pg_stat_activity session
      where datname = current_database() and usename = session_user
        and application_name <> '' and application_name = current_setting('application_name')
        and state = 'active' and wait_event = 'ClientRead' and query_start < now() - ${silentMs}::int * interval '1 ms'
        and (backend_xid is not null or exists (select from pg_locks where pid = session.pid and locktype = 'advisory'))
        and exists (
          select from pg_locks held join pg_class c on c.oid = held.relation
          where held.pid = session.pid and c.relnamespace = 'planner'::regnamespace)`,
  )
  return ended.length
}
