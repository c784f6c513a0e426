// The reads and writes that bring the first release's rows up to date.
import { eq, type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import type { MarkRow } from '../dialogs/dialog-write.js'
import { sameDialog } from '../dialogs/of-dialog.js'
import { someStates } from '../dialogs/read-states.js'
import { type Continued, withinOneRead } from '../one-read.js'
import { backfills, dialogs, events, marks, searchQueue } from '../schema.js'
import { latestEntries } from '../search/matching.js'
import { type Db, fromMs, query, toMs } from '../store.js'

/** A client's details are taken from this many of a dialog's latest entries, less any that is very large. */
const CONTACT_ENTRIES = 20
const MAX_INPUT_BYTES = 32 * 1024

export type Backfill = typeof backfills.$inferSelect

export async function nextBackfill(db: Db): Promise<Backfill | undefined> {
  return (await db.select().from(backfills).orderBy(backfills.step).limit(1))[0]
}

/** A null position ends it. */
export async function advanceBackfill(db: Db, { step }: Backfill, position: string | null): Promise<void> {
  if (position === null) await db.delete(backfills).where(eq(backfills.step, step))
  else await db.update(backfills).set({ position }).where(eq(backfills.step, step))
}

/** Oldest first, for as many of the first dialogs as one read takes. */
export async function readLatestMessages(db: Db, keys: DialogKey[]): Promise<string[][]> {
  const messagesOf = (alias: string): SQL => sql`(
      select seq, type, input from ${events} e
      where e.tenant_id = ${sql.raw(alias)}."tenantId" and e.dialog_id = ${sql.raw(alias)}."dialogId"
      order by seq desc limit ${CONTACT_ENTRIES}
    ) e where type = 'message' and octet_length(input) <= ${MAX_INPUT_BYTES}`
  const weighed = sql`
    select i.*, (select coalesce(sum(octet_length(input)), 0) from ${messagesOf('i')}) as bytes
    from rows from (json_to_recordset(${JSON.stringify(keys)}::text::json) as ("tenantId" text, "dialogId" text))
      with ordinality as i offset 0`
  const rows = await query<{ inputs: string | null }>(
    db,
    sql`
      select (select string_agg(input, chr(31) order by seq) from ${messagesOf('d')}) as inputs
      from (${withinOneRead(weighed, sql`ordinality`, sql`bytes`)}) d order by ordinality`,
  )
  return rows.map(({ inputs }) => (inputs ? inputs.split('\x1f') : []))
}

export type DialogPosition = [tenantId: string, sinceMs: number, dialogId: string]

export interface WalkedDialog extends DialogKey, Continued {
  sinceMs: number
  version: number
  /** Null if the row is up to date. */
  state: string | null
}

export function walkDialogs(
  db: Db,
  onlyWaiting: boolean,
  [tenantId, sinceMs, dialogId]: DialogPosition,
  limit: number,
): Promise<WalkedDialog[]> {
  const [order, after]: [SQL, SQL] = onlyWaiting
    ? [
        sql`tenant_id, waiting_since, dialog_id`,
        sql`(${tenantId}, ${fromMs(sinceMs)}::timestamptz(3), ${dialogId}) and waiting_since is not null`,
      ]
    : [sql`tenant_id, dialog_id`, sql`(${tenantId}, ${dialogId})`]
  const found = sql`
    select tenant_id as "tenantId", dialog_id as "dialogId", coalesce(${toMs(sql`waiting_since`)}, 0) as "sinceMs", version,
      case when contact is null then state end as state
    from ${dialogs} where (${order}) > ${after} order by ${order} limit ${limit}`
  return query(
    db,
    someStates(found, onlyWaiting ? sql`"tenantId", "sinceMs", "dialogId"` : sql`"tenantId", "dialogId"`),
  )
}

export interface FilledDialog {
  tenant_id: string
  dialog_id: string
  version: number
  contact: string
  terms: string
  marks: MarkRow[]
}

/** A dialog that has had an input since it was read is up to date already, and is left alone. */
export async function fillDialogs(db: Db, filled: FilledDialog[]): Promise<void> {
  await db.execute(sql`
    with filled as (
      update ${dialogs} d set contact = i.contact
      from json_to_recordset(${JSON.stringify(filled)}::text::json)
        as i(tenant_id text collate "C", dialog_id text collate "C", version int, contact text, terms text, marks json)
      where ${sameDialog('d', 'i')} and d.version = i.version and d.contact is null
      returning i.*
    ), marked as (
      insert into ${marks} (tenant_id, dialog_id, kind, since)
      select tenant_id, dialog_id, kind, ${fromMs(sql`since_ms`)} from filled, json_to_recordset(marks) as (kind text, since_ms float8)
    )
    insert into ${searchQueue} (tenant_id, dialog_id, version, terms) select tenant_id, dialog_id, version, terms from filled`)
}

export interface WordlessEntry {
  dialog_id: string
  seq: number
  input: string
}

/** Among the entries that search reads. */
export function listWordless(db: Db, tenantId: string, limit: number): Promise<WordlessEntry[]> {
  return query(
    db,
    sql`
      select dialog_id, seq, input from (${latestEntries(tenantId, sql`dialog_id, seq, type, words, input`)}) e
      where words is null and type in ('message', 'operator.reply') and octet_length(input) <= ${MAX_INPUT_BYTES} limit ${limit}`,
  )
}

export async function fillWords(
  db: Db,
  rows: { tenant_id: string; dialog_id: string; seq: number; words: string }[],
): Promise<void> {
  await db.execute(sql`
    update ${events} e set words = i.words
    from json_to_recordset(${JSON.stringify(rows)}::text::json) as i(tenant_id text collate "C", dialog_id text collate "C", seq int, words text)
    where ${sameDialog('e', 'i')} and e.seq = i.seq`)
}
