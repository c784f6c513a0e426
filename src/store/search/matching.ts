import { type SQL, sql } from 'drizzle-orm'
import type { Search } from '../../dialogs/search-terms.js'
import { events, searchTerms } from '../schema.js'

/** Words are looked for in this many of the tenant's latest history entries. */
const SEARCHED_ENTRIES = 10_000
const MAX_DIALOGS_PER_TERM = 50_000
/** Of a term that more dialogs share, only this many are listed, beside those with recent entries. */
const MAX_OLDER_MATCHES = 500

function startingWith(tenantId: string, prefix: string): SQL {
  return sql`(
    select dialog_id from ${searchTerms}
    where tenant_id = ${tenantId} and length(term) > 0 and term >= ${prefix} and term < ${`${prefix}\u{10ffff}`}
    order by term limit ${MAX_DIALOGS_PER_TERM})`
}

export function latestEntries(tenantId: string, columns: SQL): SQL {
  return sql`select ${columns} from ${events} where tenant_id = ${tenantId} and seq > 0 order by at desc limit ${SEARCHED_ENTRIES}`
}

/** The `dialog_id` of each match. Every part is bounded, however large the tenant or common the word. */
export function matching(tenantId: string, { prefixes, words }: Search): SQL {
  const eachList = prefixes.map(
    (list) =>
      sql`(${sql.join(
        list.map((prefix) => startingWith(tenantId, prefix)),
        sql` intersect `,
      )})`,
  )
  const saysAll =
    words.length > 0
      ? sql.join(
          words.map((word) => sql`strpos(words, ${word}) > 0`),
          sql` and `,
        )
      : sql`false`
  // A common name's recent dialogs are found by grouping: the planner may run `in (…)` as a loop within a loop.
  const isCommon = sql`(select count(*) > ${MAX_OLDER_MATCHES} from named)`
  return sql`
    with named as materialized (${sql.join([...eachList, sql`select null::text collate "C" as dialog_id where false`], sql` union all `)}),
      hits as (
        select dialog_id, at, (${saysAll}) as matches from (${latestEntries(tenantId, sql`dialog_id, at, words`)}) e
        where (${saysAll}) or ${isCommon}
        union all select dialog_id, null, true from named where ${isCommon}
      )
    (select dialog_id from named limit ${MAX_OLDER_MATCHES})
    union (
      select dialog_id from hits group by dialog_id having bool_or(matches) and count(at) > 0
      order by max(at) desc limit ${MAX_OLDER_MATCHES})`
}
