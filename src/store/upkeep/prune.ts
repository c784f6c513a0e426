import { sql } from 'drizzle-orm'
import { DIALOG_TERM } from '../../dialogs/search-terms.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { dialogs, events, outbox, receipts, searchQueue, searchTerms } from '../schema.js'
import { type Db, fromMs, query, toMs } from '../store.js'

/** Where a pass over a tenant's old entries has got to. Spared entries stay, so it cannot just start over. */
export interface PrunePosition {
  atMs: number
  dialogId: string
  seq: number
}

export async function pruneDeadDeliveries(db: Db, tenantId: string, cutoffMs: number, limit: number): Promise<number> {
  const rows = await query(
    db,
    sql`
      delete from ${outbox} where is_dead and (tenant_id, dialog_id, seq, lane) in (
        select tenant_id, dialog_id, seq, lane from ${outbox}
        where tenant_id = ${tenantId} and is_dead and queued_at < ${fromMs(cutoffMs)} limit ${limit} for update skip locked)
      returning seq`,
  )
  return rows.length
}

/**
 * Deletes one batch of entries older than the cutoff, with their dialogs' completed receipts.
 * A client's details go with their dialog's last entry.
 * A dialog that waits for something, or has plans in the outbox, is spared. Null when the pass is over.
 */
export async function pruneHistory(
  db: Db,
  tenantId: string,
  cutoffMs: number,
  after: PrunePosition,
  limit: number,
): Promise<PrunePosition | null> {
  const cutoff = fromMs(cutoffMs)
  const afterAt = sql`${fromMs(after.atMs)}::timestamptz(3)`
  const [last] = await query<PrunePosition>(
    db,
    sql`
      with old as materialized (
        select at, dialog_id, seq from ${events}
        where tenant_id = ${tenantId} and seq > 0 and at < ${cutoff} and at >= ${afterAt}
          and (at, dialog_id, seq) > (${afterAt}, ${after.dialogId}, ${after.seq})
        order by at, dialog_id, seq limit ${limit}
      ), quiet as materialized (
        select d.* from (select distinct dialog_id from old) o, lateral (
          select dialog_id, message_seq, version from ${dialogs} d
          where d.tenant_id = ${tenantId} and d.dialog_id = o.dialog_id and waiting_for is null
            and not exists (select from ${outbox} q where q.tenant_id = d.tenant_id and q.dialog_id = d.dialog_id)
          for update skip locked
        ) d
      ), gone as (
        delete from ${events} e using old join quiet using (dialog_id)
        where e.tenant_id = ${tenantId} and e.dialog_id = old.dialog_id and e.seq = old.seq
        returning e.dialog_id, e.type, e.seq = quiet.version as was_last, case when e.seq = quiet.message_seq then e.input end as latest
      ), thinned as materialized (
        select dialog_id, bool_or(was_last) as is_empty, bool_or(type = 'message') as lost_message, max(latest) as latest
        from gone group by dialog_id
      ), moved as (
        update ${dialogs} d set
          pruned_message = case when m.latest is not null or exists (
            select from ${events} e where e.tenant_id = d.tenant_id and e.dialog_id = d.dialog_id and e.seq = d.message_seq
          ) then m.latest else d.pruned_message end,
          contact = case when m.is_empty and d.contact is not null then '{}' else d.contact end
        from thinned m
        where d.tenant_id = ${tenantId} and d.dialog_id = m.dialog_id
          and (m.is_empty or (m.lost_message and d.pruned_message is distinct from m.latest))
      ), unlisted as (
        delete from ${searchTerms} t using thinned m
        where m.is_empty and t.tenant_id = ${tenantId} and t.dialog_id = m.dialog_id and left(term, 1) <> ${DIALOG_TERM}
      ), unqueued as (
        update ${searchQueue} q set terms = split_part(q.terms, chr(10), 1) from thinned m
        where m.is_empty and q.tenant_id = ${tenantId} and q.dialog_id = m.dialog_id
      ), forgotten as (
        delete from ${receipts} r using thinned m
        where r.tenant_id = ${tenantId} and r.dialog_id = m.dialog_id and not is_kept and (m.is_empty or r.at < ${cutoff})
      )
      select ${toMs(sql`at`)} as "atMs", dialog_id as "dialogId", seq from old order by at desc, dialog_id desc, seq desc limit 1`,
  )
  return last ?? null
}

/**
 * Forgets the pruned message of each dialog that has had a newer one, once no plan in the outbox is addressed by it.
 * It looks at one batch of dialogs, and answers with the last, or with null when the pass is over.
 */
export async function pruneReplacedMessages(
  db: Db,
  tenantId: string,
  afterId: string,
  limit: number,
): Promise<string | null> {
  const [last] = await query<{ id: string | null }>(
    db,
    sql`
      with seen as materialized (
        select dialog_id, pruned_message is not null as has_one from ${dialogs}
        where tenant_id = ${tenantId} and dialog_id > ${afterId} order by dialog_id limit ${limit}
      ), replaced as materialized (
        select d.dialog_id from seen, lateral (
          select dialog_id from ${dialogs} d
          where d.tenant_id = ${tenantId} and d.dialog_id = seen.dialog_id
            and exists (select from ${events} e where ${sameDialog('e', 'd')} and e.seq = d.message_seq)
            and not exists (select from ${outbox} q where ${sameDialog('q', 'd')} and q.message_seq < d.message_seq)
          for update skip locked
        ) d where has_one
      ), forgotten as (
        update ${dialogs} d set pruned_message = null from replaced r where d.tenant_id = ${tenantId} and d.dialog_id = r.dialog_id
      )
      select max(dialog_id) as id from seen`,
  )
  return last?.id ?? null
}
