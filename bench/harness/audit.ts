import { join } from 'node:path'
import { type Database, numberFrom, type Query } from './cluster.js'
import { messageNumberOf, traceIdOf } from './messages.js'

/** Only once the service that used the folder has ended. */
export async function openEmbeddedData(dataDir: string): Promise<Omit<Database, 'url'>> {
  const { PGlite } = await import('@electric-sql/pglite')
  const client = await PGlite.create(join(dataDir, 'pglite'))
  return { query: async (text) => (await client.query(text)).rows as never, close: () => client.close() }
}

/** The numbers of the messages that were answered and are not stored. */
export async function findUnstored(query: Query, storedSql: string, answered: number[]): Promise<number[]> {
  const stored = new Set<number>()
  for (const { trace_id: traceId } of await query<{ trace_id: string }>(storedSql)) {
    const number = messageNumberOf(traceId)
    if (traceId === traceIdOf(number)) stored.add(number)
  }
  return answered.filter((number) => !stored.has(number))
}

/** Every table outside the catalog, with its TOAST and indexes. */
export function storedBytes(query: Query): Promise<number> {
  return numberFrom(query, 'select coalesce(sum(pg_total_relation_size(relid)), 0)::float8 from pg_stat_user_tables')
}
