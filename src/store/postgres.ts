import { drizzle } from 'drizzle-orm/postgres-js'
import postgres from 'postgres'
import { describeError } from './errors.js'
import { listenBlindly, listenWatched } from './listener.js'
import { migrate } from './migrate.js'
import { type Db, INDEX_PLANS_ONLY, type Store, StoreError } from './store.js'

const PROTOCOL_VIOLATION = '08P01'

function connect(url: string, options: postgres.Options<Record<string, never>>): postgres.Sql {
  return postgres(url, {
    connect_timeout: 3,
    cancel_timeout: 1,
    // The default grows to many seconds, long after the database is back.
    backoff: () => 0.1 + Math.random() * 0.4,
    fetch_types: false,
    onnotice: () => {},
    ...options,
    connection: { application_name: 'dialog-planner', ...options.connection },
  })
}

/** PgBouncer refuses planner settings at connect. Behind it, statements are planned afresh on each call instead. */
async function connectQuick(url: string): Promise<postgres.Sql> {
  const options = { max: 8, query_timeout: 3 }
  const direct = connect(url, {
    ...options,
    connection: { ...INDEX_PLANS_ONLY, plan_cache_mode: 'force_generic_plan' },
  })
  try {
    await direct`select 1`
    return direct
  } catch (error) {
    await direct.end({ timeout: 0 })
    if ((error as { code?: string }).code !== PROTOCOL_VIOLATION) throw error
    return connect(url, { ...options, prepare: false })
  }
}

function connectSlow(url: string): postgres.Sql {
  try {
    // No idle connection is kept: a scan has no deadline, and must not start on a link that has died since.
    return connect(url, { max: 3, query_timeout: 600, idle_timeout: 1, prepare: false })
  } catch (error) {
    throw new StoreError(`cannot be read: ${describeError(error).error}`)
  }
}

export async function openPostgres(url: string): Promise<Store> {
  const slow = connectSlow(url)
  const { host, port, database } = slow.options
  const description = `PostgreSQL at ${host[0]}:${port[0]}/${database}`
  const slowDb = drizzle(slow) as unknown as Db
  try {
    await migrate(slowDb)
    const quick = await connectQuick(url)
    let stopListening: (() => void) | undefined
    return {
      kind: 'postgresql',
      description,
      db: drizzle(quick) as unknown as Db,
      slowDb,
      async listen(subscription) {
        const isPooled = !quick.options.prepare
        stopListening = isPooled
          ? listenBlindly(subscription)
          : await listenWatched(() => connect(url, { max: 1 }), quick, subscription)
      },
      async close() {
        stopListening?.()
        await Promise.all([quick.end({ timeout: 3 }), slow.end({ timeout: 3 })])
      },
    }
  } catch (error) {
    await slow.end({ timeout: 0 })
    throw error instanceof StoreError
      ? error
      : new StoreError(`cannot use ${description}: ${describeError(error).error}`)
  }
}
