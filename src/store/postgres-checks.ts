// What the service needs of a server, checked at start rather than found out by a request.
import type { Sql } from 'postgres'
import { StoreError } from './store.js'

const OLDEST_VERSION = 12
/** SQL_ASCII converts nothing, so it keeps any text. */
const ENCODINGS = ['UTF8', 'SQL_ASCII']

export async function checkServer(client: Sql): Promise<void> {
  const [server] = await client`
    select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding`
  if (server?.version < OLDEST_VERSION) {
    throw new StoreError(`the server is PostgreSQL ${server?.version}, and the oldest that works is ${OLDEST_VERSION}`)
  }
  if (!ENCODINGS.includes(server?.encoding)) {
    throw new StoreError(
      `the database's encoding is ${server?.encoding}, and clients' text needs UTF8. Make one with: create database NAME encoding 'UTF8' lc_collate 'C' lc_ctype 'C' template template0`,
    )
  }
}

/** A pooler may drop what a connection asks for. Answers with a warning if that only slows the service. */
export async function checkSession(client: Sql): Promise<string | undefined> {
  const [session] = await client`
    select current_setting('datestyle') as dates, current_setting('transaction_isolation') as isolation`
  if (!session?.dates.startsWith('ISO')) {
    throw new StoreError(
      `dates would be misread in DateStyle ${session?.dates}. Run: alter role current_user set datestyle = 'ISO'`,
    )
  }
  if (session.isolation.startsWith('read ')) return undefined
  return `the pooler keeps the isolation level ${session.isolation}, so concurrent writes may get a 503. Run: alter role current_user set default_transaction_isolation = 'read committed'`
}
