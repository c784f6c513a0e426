// Stages and prompts are written at several levels, and a tenant gets the narrowest.
import { counted } from '../terminal-text.js'
import type { Notes } from './notes.js'
import type { OpenTable } from './table-reader.js'

interface ScopedRow {
  id?: string | undefined
  tenant_id?: string | undefined
  vertical_id?: string | undefined
  version?: number | undefined
}

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key)
  if (group) group.push(item)
  else groups.set(key, [item])
}

/** Breaks ties, so that the order in which rows come never changes the result. */
export const compareIds = new Intl.Collator('en', { numeric: true }).compare

export class Layers<Row extends ScopedRow, Item> {
  readonly #byTenant = new Map<string | undefined, { rank: number; version: number; id: string; item: Item }[]>()
  #ofUnnamedVertical = 0

  constructor(
    private readonly levels: readonly string[],
    private readonly vertical: string | undefined,
  ) {}

  /** `read` is called only for a row that some tenant gets. */
  add(table: OpenTable<Row>, row: Row, writtenLevel: string | undefined, read: () => Item): void {
    const level = writtenLevel ?? (row.tenant_id ? 'tenant' : row.vertical_id ? 'vertical' : (this.levels[0] as string))
    if (level === 'tenant' && !row.tenant_id) table.skip(row, "it is a tenant's, but has no tenant_id")
    else if (level === 'vertical' && !row.vertical_id) table.skip(row, "it is a vertical's, but has no vertical_id")
    else if (level === 'vertical' && !this.vertical) this.#ofUnnamedVertical++
    else if (level !== 'vertical' || row.vertical_id === this.vertical) {
      const rank = this.levels.indexOf(level)
      append(this.#byTenant, row.tenant_id, { rank, version: row.version ?? 0, id: row.id ?? '', item: read() })
    }
  }

  noteVerticals(notes: Notes, tableName: string): void {
    const count = this.#ofUnnamedVertical
    if (count > 0) notes.add(tableName, `skipped ${counted(count, 'row')} of verticals: give --vertical to take one's`)
  }

  tenants(): string[] {
    return [...this.#byTenant.keys()].filter((tenant) => tenant !== undefined)
  }

  /** The weakest comes first, so a later item replaces an earlier one. */
  of(tenant: string): Item[] {
    return [...(this.#byTenant.get(undefined) ?? []), ...(this.#byTenant.get(tenant) ?? [])]
      .sort((a, b) => a.rank - b.rank || a.version - b.version || compareIds(a.id, b.id))
      .map(({ item }) => item)
  }
}
