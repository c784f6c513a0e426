import { and, eq, sql } from 'drizzle-orm'
import { parseJson, stringifyJson } from '../../contract/json.js'
import { connectionNotes, dialogs, outbox } from '../schema.js'
import { type Db, fromMs, query, statement } from '../store.js'
import { type ConnectionKey, ofConnection } from './saved.js'

const { placeholder } = sql

const readRange = statement<
  { tenantId: string; name: string; from: string; to: string },
  Record<'key' | 'value', string>
>(
  'read_notes',
  sql`
    select key, value from ${connectionNotes}
    where tenant_id = ${placeholder('tenantId')} and name = ${placeholder('name')}
      and key between ${placeholder('from')} and ${placeholder('to')}`,
)

/** One connection's notes. */
export class StoredNotes {
  constructor(
    private readonly db: Db,
    private readonly owner: ConnectionKey,
    private readonly now: () => number,
  ) {}

  async read<Value>(key: string): Promise<Value | undefined> {
    const [row] = await readRange(this.db, { ...this.owner, from: key, to: key })
    return row && (parseJson(row.value) as Value)
  }

  /** By the rest of their keys. */
  async under(prefix: string): Promise<Map<string, unknown>> {
    const rows = await readRange(this.db, { ...this.owner, from: prefix, to: `${prefix}\u{10ffff}` })
    return new Map(rows.map(({ key, value }) => [key.slice(prefix.length), parseJson(value)]))
  }

  async write(key: string, value: unknown, dialogId?: string): Promise<void> {
    const row = this.#row(key, value, dialogId)
    const { tenantId, name, key: keyColumn } = connectionNotes
    await this.db
      .insert(connectionNotes)
      .values(row)
      .onConflictDoUpdate({ target: [tenantId, name, keyColumn], set: row })
  }

  async add(key: string, value: unknown, dialogId?: string): Promise<boolean> {
    const added = await this.db
      .insert(connectionNotes)
      .values(this.#row(key, value, dialogId))
      .onConflictDoNothing()
      .returning({ key: connectionNotes.key })
    return added.length > 0
  }

  async remove(key: string): Promise<void> {
    await this.db
      .delete(connectionNotes)
      .where(and(ofConnection(connectionNotes, this.owner), eq(connectionNotes.key, key)))
  }

  #row(key: string, value: unknown, dialogId: string | undefined): typeof connectionNotes.$inferInsert {
    const { tenantId, name } = this.owner
    const writtenAt = new Date(this.now())
    return { tenantId, name, key, dialogId: dialogId ?? null, writtenAt, value: stringifyJson(value ?? null) }
  }
}

/** As with the history, a dialog that waits for something or has plans in the outbox is spared. */
export async function pruneNotes(db: Db, tenantId: string, cutoffMs: number, limit: number): Promise<number> {
  const rows = await query(
    db,
    sql`
      delete from ${connectionNotes} where (tenant_id, name, key) in (
        select tenant_id, name, key from ${connectionNotes} n
        where tenant_id = ${tenantId} and written_at > '-infinity' and written_at < ${fromMs(cutoffMs)}
          and not exists (select from ${outbox} q where q.tenant_id = n.tenant_id and q.dialog_id = n.dialog_id)
          and not exists (
            select from ${dialogs} d where d.tenant_id = n.tenant_id and d.dialog_id = n.dialog_id and waiting_for is not null)
        limit ${limit} for update skip locked)
      returning name`,
  )
  return rows.length
}
