import { z } from 'zod'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import type { Transaction } from './database.js'
import type { Notes } from './notes.js'
import type { RowOf, Table } from './tables.js'

const ROWS_PER_FETCH = 1000
const NAMING_COLUMNS = ['id', 'code', 'field_path', 'stage_id', 'tenant_id']
const MAX_NAME_CHARS = 128

type TextRow = Record<string, string | null>

export interface Source {
  sql: Transaction
  notes: Notes
  tenant: string | undefined
}

export interface OpenTable<Row> {
  has(column: keyof Row & string): boolean
  /** Streams the rows. One that cannot be read is named, and goes to `onSkipped`. */
  each(onRow: (row: Row) => void, onSkipped?: (row: TextRow) => void): Promise<void>
  /** With `part`, the rest of the row was read. */
  skip(row: object, why: string | z.ZodError, part?: string): void
}

function nameOf(row: object): string {
  const parts = Object.entries(row).filter(([column, value]) => NAMING_COLUMNS.includes(column) && value != null)
  return parts.map(([column, value]) => `${column} ${JSON.stringify(value.slice(0, MAX_NAME_CHARS))}`).join(', ')
}

/** Asks the catalog first, since a failed statement would end the transaction. */
async function readableColumns({ sql, notes }: Source, table: Table): Promise<string[] | null> {
  const skipTable = (why: string): null => {
    notes.add(table.name, `skipped the table: ${why}`)
    return null
  }
  const found = await sql<{ name: string; readable: boolean; guarded: boolean }[]>`
    select attname as name, has_column_privilege(attrelid, attnum, 'select') as readable,
      row_security_active(attrelid) as guarded
    from pg_attribute where attrelid = to_regclass(${table.name}) and attnum > 0 and not attisdropped`
  if (found.length === 0) return skipTable("it does not exist in the role's search path")
  if (!found.some(({ readable }) => readable)) return skipTable('the role may not read it')
  if (found[0]?.guarded && (await sql`select from ${sql(table.name)} limit 1`).length === 0) {
    return skipTable('row security shows the role no rows')
  }
  const access = new Map(found.map(({ name, readable }) => [name, readable]))
  const wanted = Object.keys(table.columns)
  const lacking = wanted.filter((column) => !access.get(column))
  const whyLacking = (column: string): string =>
    access.has(column) ? `the role may not read the column ${column}` : `it has no column ${column}`
  const vital = lacking.find(
    (column) => table.needed.includes(column) || (access.has(column) && table.deciding?.includes(column)),
  )
  if (vital) return skipTable(whyLacking(vital))
  for (const column of lacking) if (!table.extra?.includes(column)) notes.add(table.name, whyLacking(column))
  return wanted.filter((column) => access.get(column))
}

/** Null, with a note, when the table cannot be used. */
export async function openTable<Of extends Table>(source: Source, table: Of): Promise<OpenTable<RowOf<Of>> | null> {
  const { sql, notes, tenant } = source
  const columns = await readableColumns(source, table)
  if (!columns) return null
  const { name, tenantColumn = 'tenant_id' } = table
  const schema = z.object(table.columns)
  const owner = `nullif(lower(trim(${tenantColumn}::text)), '')`
  const isFiltered = tenant !== undefined && columns.includes(tenantColumn)
  const query = `select ${columns.map((column) => `"${column}"::text`).join()} from ${name}
    ${isFiltered ? `where coalesce(${owner} = lower($1), true)` : ''}`
  const skip = (row: object, why: string | z.ZodError, part?: string): void =>
    notes.add(
      name,
      `skipped ${part ? `${part} of ` : ''}${nameOf(row) || 'a row'}: ${typeof why === 'string' ? why : describeErrors(fieldErrors(why))}`,
    )
  return {
    has: (column) => columns.includes(column),
    skip,
    async each(onRow, onSkipped) {
      await sql.unsafe<TextRow[]>(query, isFiltered ? [tenant] : []).cursor(ROWS_PER_FETCH, (rows) => {
        for (const row of rows) {
          const { data, error } = schema.safeParse(row)
          if (error) {
            skip(row, error)
            onSkipped?.(row)
          } else if (!isFiltered || (data[tenantColumn] ?? tenant) === tenant) onRow(data as RowOf<Of>)
        }
      })
    },
  }
}

export async function allRows<Row>(table: OpenTable<Row> | null): Promise<Row[]> {
  const rows: Row[] = []
  await table?.each((row) => rows.push(row))
  return rows
}
