import { type SQL, sql } from 'drizzle-orm'
import { EXTERNAL_WAITS, NEEDS } from '../../../machines/vocabulary.js'
import { type Inbox, WAITING_KINDS } from '../../contract/answers.js'
import { dialogs } from '../schema.js'
import { type Db, query } from '../store.js'
import { markedAs } from './marked.js'

/** Each count is one walk along an index, and stops at the limit. */
export async function countWaiting(
  db: Db,
  tenantId: string,
  failingByMs: number,
  limit: number,
): Promise<Omit<Inbox, 'count_limit'>> {
  const counts = <Kind extends string>(kinds: readonly Kind[], rowsOf: (kind: Kind) => SQL): SQL => {
    const members = kinds.map(
      (kind) => sql`${kind}::text, (select count(*) from (${rowsOf(kind)} limit ${limit}) found)`,
    )
    return sql`json_build_object(${sql.join(members, sql`, `)})`
  }
  const waiting = (kind: string): SQL =>
    sql`select from ${dialogs} where tenant_id = ${tenantId} and waiting_for = ${kind} and waiting_since is not null`
  const marked = (kind: string): SQL => sql.join(markedAs(tenantId, kind, failingByMs), sql` union all `)
  const [row] = await query<{ inbox: string }>(
    db,
    sql`select json_build_object('counts', ${counts(WAITING_KINDS, waiting)}, 'needs', ${counts(['any', ...NEEDS], marked)},
      'awaiting', ${counts(EXTERNAL_WAITS, marked)})::text as inbox`,
  )
  return JSON.parse((row as { inbox: string }).inbox)
}
