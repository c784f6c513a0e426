// A dialog's needs are its marks, and one more that only the outbox knows of: a delivery that keeps failing.
import { type SQL, sql } from 'drizzle-orm'
import { lanes, marks } from '../schema.js'
import { fromMs } from '../store.js'

function markSince(kind: string, of: string): SQL {
  return sql`(select since from ${marks} m where m.tenant_id = ${sql.raw(of)}.tenant_id and m.dialog_id = ${sql.raw(of)}.dialog_id and kind = ${kind})`
}

function failingSince(byMs: number, of: string): SQL {
  return sql`(
    select min(case when failing_since <= ${fromMs(byMs)} then failing_since end) from ${lanes} l
    where l.tenant_id = ${sql.raw(of)}.tenant_id and l.dialog_id = ${sql.raw(of)}.dialog_id)`
}

/** Since when the dialog `d` has been in this list, or null. A lane counts if it has been failing since `failingByMs`. */
export function markedSince(kind: string, failingByMs: number): SQL {
  if (kind === 'delivery') return failingSince(failingByMs, 'd')
  return kind === 'any' ? sql`least(${markSince(kind, 'd')}, ${failingSince(failingByMs, 'd')})` : markSince(kind, 'd')
}

/** The list's `dialog_id` and `since`, as one or two walks along an index that share no dialog. */
export function markedAs(tenantId: string, kind: string, failingByMs: number): SQL[] {
  const marked = sql`select dialog_id, since from ${marks} own where tenant_id = ${tenantId} and kind = ${kind} and since > '-infinity'`
  const failing = sql`
    select dialog_id, failing_since as since from ${lanes} own
    where tenant_id = ${tenantId} and failing_since <= ${fromMs(failingByMs)}::timestamptz(3)
      and lane = (
        select (array_agg(lane order by failing_since, lane))[1] from ${lanes} l
        where l.tenant_id = own.tenant_id and l.dialog_id = own.dialog_id)`
  if (kind !== 'any') return [kind === 'delivery' ? failing : marked]
  return [
    sql`${marked} and since <= coalesce(${failingSince(failingByMs, 'own')}, since)`,
    sql`${failing} and failing_since < coalesce(${markSince(kind, 'own')}, 'infinity')`,
  ]
}
