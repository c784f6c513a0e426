// Each connection has its own limit on work in progress, so one that hangs takes nothing from another.
import { type SQL, sql } from 'drizzle-orm'
import type { PgTable } from 'drizzle-orm/pg-core'
import { jsonParam } from './store.js'

/** The query `shares`: the share '', then each other that has rows, at one step of the index apiece. */
export function sharesOf(table: PgTable, indexed: SQL): SQL {
  return sql`
    recursive shares(share) as (
      select ''::text collate "C"
      union all
      select (select share from ${table} where ${indexed} and share > s.share order by share limit 1)
      from shares s where s.share is not null
    )`
}

/** `most`, less what the parameter `busy` counts under this key. */
export function roomLeft(most: SQL, key: SQL): SQL {
  return sql`greatest(0, ${most} - coalesce((${jsonParam('busy')} ->> (${key}))::int, 0))`
}

/** Work in progress, by key, as `roomLeft` reads it. */
export class Busy {
  readonly #counts = new Map<string, number>()

  add(key: string, change: 1 | -1): void {
    const count = (this.#counts.get(key) ?? 0) + change
    if (count === 0) this.#counts.delete(key)
    else this.#counts.set(key, count)
  }

  get json(): string {
    return JSON.stringify(Object.fromEntries(this.#counts))
  }
}
