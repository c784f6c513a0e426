// Makes large data quickly, by copying dialogs that the service wrote.
import type { Query } from './cluster.js'
import { CLONE_MARK } from './contenders.js'
import { DIALOG_NAME_PREFIX, type Dialogs } from './messages.js'

const TABLES = ['elo_t_dialogs', 'elo_t_events', 'dialog_marks', 'outbox', 'outbox_lanes']

/** Two connections fill each table side by side. */
const HALVES = ["copy.id < '8'", "copy.id >= '8'"]

/** Any other column is copied as it is. */
const REWRITTEN: Record<string, string> = {
  dialog_id: 'copy.id',
  trace_id: `'${CLONE_MARK}' || left(copy.id, 30)`,
  message_key: 'md5(copy.id || original.message_key::text)::uuid',
  input: 'replace(original.input, copy.original_id, copy.id)',
  lease: 'null',
}

async function cloneTable(query: Query, table: string, half: string, originals: Dialogs, total: number): Promise<void> {
  const { first, count, tenantId } = originals
  const rows = await query<{ name: string }>(`select column_name as name from information_schema.columns
    where table_schema = 'planner' and table_name = '${table}' and is_generated = 'NEVER'`)
  const columns = rows.map(({ name }) => name)
  const idOf = (number: string): string =>
    `md5('${DIALOG_NAME_PREFIX}' || (${first} + ${number}))::uuid::text collate "C"`
  // The originals are set aside first: a plan made for a small table would scan it as it grows.
  await query(`
    set local work_mem = '256MB';
    set local jit = off;
    create temp table original on commit drop as
      select * from planner.${table} where tenant_id = '${tenantId}'
        and dialog_id in (select ${idOf('n')} from generate_series(0, ${count - 1}) n);
    analyze original;
    insert into planner.${table} (${columns.map((name) => `"${name}"`).join(', ')})
    select ${columns.map((name) => REWRITTEN[name] ?? `original."${name}"`).join(', ')}
    from (
      select ${idOf('n')} as id, ${idOf(`n % ${count}`)} as original_id
      from generate_series(${count}, ${total - 1}) n order by id
    ) copy join original on original.dialog_id = copy.original_id
    where ${half}`)
}

/** Copies `originals` over and over, until there are `total` dialogs numbered on from them. */
export async function cloneDialogs(query: Query, originals: Dialogs, total: number): Promise<void> {
  await Promise.all(TABLES.flatMap((table) => HALVES.map((half) => cloneTable(query, table, half, originals, total))))
}

/** Does now the upkeep that bulk writes would otherwise set off during a measurement. */
export async function settle(query: Query): Promise<void> {
  await Promise.all(TABLES.map((table) => query(`vacuum (analyze) planner.${table}`)))
  await query('checkpoint')
}

/** As the service would index them. One in 50 clients shares a first name, and one in 5,003 a last name. */
export async function addSearchTerms(query: Query, { tenantId, count }: Dialogs): Promise<void> {
  const terms = `'d' || id, 'c' || md5('client-' || n)::uuid, 'cfirst' || n % 50 || 'x', 'clast' || n % 5003 || 'x',
    'p' || reverse((12020000000 + n)::text)`
  await query(`
    set local work_mem = '512MB';
    insert into planner.search_terms (tenant_id, dialog_id, term)
    select '${tenantId}', id, term
    from (select n, md5('${DIALOG_NAME_PREFIX}' || n)::uuid::text collate "C" as id from generate_series(0, ${count - 1}) n) d,
      unnest(array[${terms}]) term
    order by id on conflict do nothing`)
  await query('vacuum (analyze) planner.search_terms')
}
