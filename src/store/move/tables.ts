// Whole tables, as the database's own catalogue lists them, so that one added later is never missed.
import { type SQL, sql } from 'drizzle-orm'
import { type Db, query } from '../store.js'

export interface Table {
  name: string
  columns: string[]
}

export interface Digest {
  rows: number
  sum: string
}

/** A row can hold megabytes, so few are read at a time, and they are gathered by size. */
const FETCH_ROWS = 16
const BATCH_CHARS = 1_000_000

function nameOf({ name }: Pick<Table, 'name'>): SQL {
  return sql`planner.${sql.identifier(name)}`
}

/** In the order they were made, less the migrator's own. */
export async function listTables(db: Db): Promise<Table[]> {
  const rows = await query<{ name: string; columns: string }>(
    db,
    sql`
      select c.relname::text as name, json_agg(a.attname order by a.attnum)::text as columns
      from pg_class c join pg_namespace n on n.oid = c.relnamespace join pg_attribute a on a.attrelid = c.oid
      where n.nspname = 'planner' and c.relkind = 'r' and c.relname <> 'migrations' and a.attnum > 0 and not a.attisdropped
      group by c.oid, c.relname order by c.oid`,
  )
  return rows.map(({ name, columns }) => ({ name, columns: JSON.parse(columns) as string[] }))
}

export async function hasRows(db: Db): Promise<boolean> {
  for (const table of await listTables(db))
    if ((await query(db, sql`select 1 from ${nameOf(table)} limit 1`)).length > 0) return true
  return false
}

/** Until the transaction ends, nobody else writes to them. */
export async function lockTables(tx: Db, tables: Table[]): Promise<void> {
  await tx.execute(sql`lock table ${sql.join(tables.map(nameOf), sql`, `)} in exclusive mode`)
}

/** For this transaction, so that two servers write a value as the same text, and lose none of it. */
export async function useExactText(tx: Db): Promise<void> {
  await tx.execute(sql`
    select set_config('timezone', 'GMT', true), set_config('datestyle', 'ISO', true),
      set_config('intervalstyle', 'postgres', true), set_config('bytea_output', 'hex', true),
      set_config('extra_float_digits', '3', true), set_config('statement_timeout', '0', true)`)
}

/** Each row as JSON text, in batches of about a megabyte. */
export async function* readRows(tx: Db, table: Pick<Table, 'name'>): AsyncGenerator<string[]> {
  await tx.execute(
    sql`declare moving no scroll cursor for select row_to_json(t.*)::text as row from ${nameOf(table)} t`,
  )
  let batch: string[] = []
  let chars = 0
  for (let hasMore = true; hasMore; ) {
    const fetched = await query<{ row: string }>(tx, sql.raw(`fetch ${FETCH_ROWS} from moving`))
    hasMore = fetched.length === FETCH_ROWS
    for (const { row } of fetched) {
      batch.push(row)
      chars += row.length
      if (chars < BATCH_CHARS) continue
      yield batch
      batch = []
      chars = 0
    }
  }
  await tx.execute(sql`close moving`)
  if (batch.length > 0) yield batch
}

export async function writeRows(tx: Db, table: Table, rows: string[]): Promise<void> {
  const json = `[${rows.join(',')}]`
  await tx.execute(sql`
    insert into ${nameOf(table)} overriding system value
    select * from json_populate_recordset(null::${nameOf(table)}, ${json}::text::json)`)
}

/** A sum of the rows' hashes, so their order does not matter. */
export async function digestOf(tx: Db, table: Table): Promise<Digest> {
  const row = sql`row(${sql.join(
    table.columns.map((name) => sql.identifier(name)),
    sql`, `,
  )})::text`
  const hash = sql`('x' || left(encode(sha256(convert_to(${row}, 'UTF8')), 'hex'), 16))::bit(64)::bigint`
  const [digest] = await query<Digest>(
    tx,
    sql`select count(*)::float8 as rows, coalesce(sum(${hash}), 0)::text as sum from ${nameOf(table)}`,
  )
  return digest as Digest
}

export async function copySequences(source: Db, target: Db): Promise<void> {
  const used = await query<{ name: string; last: string }>(
    source,
    sql`
      select format('planner.%I', sequencename) as name, last_value::text as last
      from pg_sequences where schemaname = 'planner' and last_value is not null`,
  )
  for (const { name, last } of used)
    await target.execute(sql`select setval(${name}::text::regclass, ${last}::text::bigint)`)
}
