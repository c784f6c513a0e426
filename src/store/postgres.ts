import { drizzle } from 'drizzle-orm/postgres-js'
import postgres from 'postgres'
import { type DatabaseAddress, readDatabaseUrl } from './database-url.js'
import { describeError } from './errors.js'
import { listenBlindly, listenWatched } from './listener.js'
import { migrate } from './migrate.js'
import { withBoundedTransactions } from './orphans.js'
import { checkServer, checkSession } from './postgres-checks.js'
import { type Db, INDEX_PLANS_ONLY, type Store, StoreError } from './store.js'

type Options = postgres.Options<Record<string, never>>

const PROTOCOL_VIOLATION = '08P01'
/** Versions and row locks keep writes in order. A stricter level only turns their waits into errors. */
const SESSION = { default_transaction_isolation: 'read committed' } as const

function connect({ url, connectTimeout = 3 }: DatabaseAddress, options: Options): postgres.Sql {
  try {
    return postgres(url, {
      connect_timeout: connectTimeout,
      cancel_timeout: 1,
      // The default grows to many seconds, long after the database is back.
      backoff: () => 0.1 + Math.random() * 0.4,
      fetch_types: false,
      onnotice: () => {},
      ...options,
      connection: { application_name: 'dialog-planner', DateStyle: 'ISO', ...options.connection },
    })
  } catch (error) {
    throw new StoreError(`cannot be read: ${describeError(error).error}`)
  }
}

/** Unlike a query, this waits as long as `connect_timeout` allows, for a database that has to wake. */
async function opened(pool: postgres.Sql): Promise<postgres.Sql> {
  try {
    ;(await pool.reserve()).release()
    return pool
  } catch (error) {
    await pool.end({ timeout: 0 })
    throw error
  }
}

/** PgBouncer refuses settings at connect. Behind it, statements are planned afresh on each call instead. */
async function connectQuick(address: DatabaseAddress): Promise<{ quick: postgres.Sql; takesSettings: boolean }> {
  const options = { max: 8, query_timeout: 3 }
  const connection = { ...SESSION, ...INDEX_PLANS_ONLY, plan_cache_mode: 'force_generic_plan' }
  try {
    return { quick: await opened(connect(address, { ...options, connection })), takesSettings: true }
  } catch (error) {
    if ((error as { code?: string }).code !== PROTOCOL_VIOLATION) throw error
    return { quick: await opened(connect(address, { ...options, prepare: false })), takesSettings: false }
  }
}

/** No idle connection is kept: a scan has no deadline, and must not start on a link that has died since. */
function connectSlow(address: DatabaseAddress, takesSettings: boolean): postgres.Sql {
  const connection = takesSettings ? SESSION : {}
  return connect(address, { max: 3, query_timeout: 600, idle_timeout: 1, prepare: false, connection })
}

async function connectStore(address: DatabaseAddress, description: string): Promise<Store> {
  const { quick, takesSettings } = await connectQuick(address)
  const warning = await checkSession(quick).catch(async (error) => {
    await quick.end({ timeout: 0 })
    throw error
  })
  let slow = drizzle(connectSlow(address, takesSettings))
  let stopListening: (() => void) | undefined
  return {
    kind: 'postgresql',
    description,
    warning,
    db: withBoundedTransactions(drizzle(quick) as unknown as Db),
    get slowDb() {
      return slow as unknown as Db
    },
    async listen(subscription) {
      const isPooled = !quick.options.prepare
      stopListening = isPooled
        ? listenBlindly(subscription)
        : await listenWatched(() => connect(address, { max: 1 }), quick, subscription)
    },
    reconnect() {
      void quick.close()
    },
    abandonScans() {
      void slow.$client.end({ timeout: 0 })
      slow = drizzle(connectSlow(address, takesSettings))
    },
    async close() {
      stopListening?.()
      await Promise.all([quick.end({ timeout: 3 }), slow.$client.end({ timeout: 3 })])
    },
  }
}

/** `prepare` makes the tables ready. */
export async function openPostgres(url: string, prepare: (db: Db) => Promise<void> = migrate): Promise<Store> {
  const address = readDatabaseUrl(url)
  // With none of the settings that an old server would refuse before it could be asked its version.
  const plain = connect(address, { max: 1, query_timeout: 10 + (address.connectTimeout ?? 0), prepare: false })
  const { host, port, database } = plain.options
  const description = `PostgreSQL at ${host[0]}:${port[0]}/${database}`
  let store: Store | undefined
  try {
    await checkServer(plain).finally(() => plain.end({ timeout: 0 }))
    store = await connectStore(address, description)
    await prepare(store.slowDb)
    return store
  } catch (error) {
    await store?.close()
    if (error instanceof StoreError) throw error
    const { error: cause, code = 'no code' } = describeError(error)
    throw new StoreError(
      address.isAmbiguous
        ? `cannot use PostgreSQL (${code}). If the password holds a /, ? or @, percent-encode it`
        : `cannot use ${description}: ${cause}`,
    )
  }
}
