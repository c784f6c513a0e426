import { sql } from 'drizzle-orm'
import { sameDialog } from '../dialogs/of-dialog.js'
import { searchQueue, searchTerms } from '../schema.js'
import { type Db, query } from '../store.js'

const BATCH = 200

/**
 * Moves some queued terms into the index, in place of their dialogs' old ones. True if more may be queued.
 * A dialog's terms are never applied before its earlier ones. For one tenant it waits for other indexers, so that a
 * search sees their work; for all, it waits for nobody.
 */
export async function indexQueued(db: Db, tenantId?: string): Promise<boolean> {
  const ofTenant = tenantId === undefined ? sql`true` : sql`tenant_id = ${tenantId}`
  const queued = sql`select tenant_id, dialog_id, version from ${searchQueue} where ${ofTenant} order by 1, 2, 3 limit ${BATCH}`
  if ((await query(db, sql`select 1 from (${queued}) q limit 1`)).length === 0) return false
  return db.transaction(async (tx) => {
    // In a statement of its own, so that the next one sees the terms of any indexer that it waited for.
    const taken = await query<{ tenant_id: string; dialog_id: string; version: number; terms: string }>(
      tx,
      sql`
        with locked as materialized (${queued} for update ${tenantId === undefined ? sql`skip locked` : sql``}),
        in_turn as materialized (
          select * from locked i where ${tenantId !== undefined} or not exists (
            select from ${searchQueue} q where ${sameDialog('q', 'i')} and q.version < i.version
              and (q.tenant_id, q.dialog_id, q.version) not in (select * from locked) offset 0)
        )
        delete from ${searchQueue} q using in_turn i where ${sameDialog('q', 'i')} and q.version = i.version returning q.*`,
    )
    await tx.execute(sql`
      with latest as materialized (
        select distinct on (tenant_id, dialog_id) tenant_id, dialog_id, string_to_array(terms, chr(10)) as terms
        from json_to_recordset(${JSON.stringify(taken)}::text::json)
          as (tenant_id text collate "C", dialog_id text collate "C", version int, terms text)
        order by tenant_id, dialog_id, version desc
      ), outdated as (
        delete from ${searchTerms} t using latest i where ${sameDialog('t', 'i')} and t.term <> all(i.terms)
      )
      insert into ${searchTerms} (tenant_id, dialog_id, term) select tenant_id, dialog_id, unnest(terms) from latest
      on conflict do nothing`)
    return taken.length === BATCH
  })
}
