import { type Query, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import { type PgDatabase, PgDialect, type PgQueryResultHKT } from 'drizzle-orm/pg-core'
import type { Subscription } from './listener.js'

export type Db = PgDatabase<PgQueryResultHKT>

export interface Store {
  readonly kind: 'embedded' | 'postgresql'
  /** Where the data is, with no password. */
  readonly description: string
  /** Something that it works in spite of, for the log. */
  readonly warning?: string | undefined
  /** For quick, indexed work. A query fails after a few seconds. */
  readonly db: Db
  /** For scans, so that they cannot hold up messages. Read it at each use: `abandonScans` replaces it. */
  readonly slowDb: Db
  /** Aborted, with the cause, if the store can never answer again. Only the embedded one can end so. */
  readonly death?: AbortSignal
  /** Hears what other instances publish, until the store closes. */
  listen(subscription: Subscription): Promise<void>
  /** Replaces each connection of `db` once its work is done. */
  reconnect?(): void
  /** Fails all that is running on `slowDb`. */
  abandonScans?(): void
  close(): Promise<void>
}

/** A reason not to start that the user can act on. */
export class StoreError extends Error {}

/**
 * Every quick query is a lookup by index. Left to itself, the planner caches a sequential scan for a queue that
 * is empty at that moment, and keeps it while the queue grows.
 */
export const INDEX_PLANS_ONLY = {
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
  enable_material: 'off',
  jit: 'off',
} as const

const dialect = new PgDialect()

// The drivers agree only on text, int4, float8 and boolean, so raw statements take and return nothing else.
function rowsOf<Row>(result: unknown): Row[] {
  return Array.isArray(result) ? result : (result as { rows: Row[] }).rows
}

export async function query<Row>(db: Db, statementSql: SQL): Promise<Row[]> {
  return rowsOf<Row>(await db.execute(statementSql))
}

/** By name, so that a test can check each one's plan. */
export const HOT_STATEMENTS = new Map<string, Query>()

/** A hot statement: built once, and prepared once per connection. */
export function statement<Params extends Record<string, string | number | boolean>, Row>(
  name: string,
  statementSql: SQL,
): (db: Db, params: Params) => Promise<Row[]> {
  const built = dialect.sqlToQuery(statementSql)
  HOT_STATEMENTS.set(name, built)
  return async (db, params) =>
    rowsOf<Row>(await db._.session.prepareQuery(built, undefined, name, false).execute(params))
}

/** A parameter that holds a batch of rows as JSON text. */
export function jsonParam(name: string): SQL {
  return sql`${sql.placeholder(name)}::text::json`
}

export function fromMs(ms: SQLWrapper | number): SQL {
  return sql`to_timestamp(${ms}::float8 / 1000)`
}

export function toMs(time: SQLWrapper): SQL<number> {
  return sql<number>`(extract(epoch from ${time}) * 1000)::float8`
}
