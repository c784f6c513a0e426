// A row may hold megabytes, so a count of rows alone does not bound a read.
import { type SQL, sql } from 'drizzle-orm'

const MAX_READ_BYTES = 4 * 1024 * 1024
/** Less, since all the states of a read are parsed together. */
export const MAX_STATES_BYTES = 1024 * 1024

export interface Continued {
  /** Whether the read found a row after this one, returned or not. */
  hasNext: boolean
}

/** The size of a stored text is known without fetching it. */
export function bytesOf(...columns: string[]): SQL {
  return sql.raw(columns.map((column) => `coalesce(octet_length(${column}), 0)`).join(' + '))
}

/** Those of `rows` that begin within the first `maxBytes`, so at least one. Each is `Continued`. */
export function withinOneRead(rows: SQL, order: SQL, bytes: SQL, maxBytes = MAX_READ_BYTES): SQL {
  return sql`
    select * from (
      select *, (sum(${bytes}) over w - (${bytes}))::float8 as bytes_before, lead(true, 1, false) over w as "hasNext"
      from (${rows}) found window w as (order by ${order})
    ) sized where bytes_before < ${sql.raw(String(maxBytes))} order by ${order}`
}
