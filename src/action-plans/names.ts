// Finds what one part of a document calls by name in another.
import { isRecord } from '../contract/json.js'
import { isBlank, text } from '../contract/lenient.js'

/** Ignores letter case, spaces, `-` and `_`. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

/** Empty for a value that is not text. */
export function asName(value: unknown): string {
  return value == null ? '' : (text.safeParse(value).data?.trim() ?? '')
}

export function nameAt(holder: unknown, key: string): string {
  return isRecord(holder) ? asName(holder[key]) : ''
}

export function listAt(holder: unknown, key: string): unknown[] {
  const value = isRecord(holder) ? holder[key] : undefined
  return Array.isArray(value) ? value : []
}

export function isUnfilled(list: unknown): boolean {
  return Array.isArray(list) ? list.length === 0 : isBlank(list)
}

/** The first item with the very name, or else the first with a loose spelling of it. */
export function finder<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
): (name: string) => Item | undefined {
  const lastFirst = items.map((item): [string, Item] => [nameOf(item), item]).reverse()
  const exact = new Map(lastFirst)
  const loose = new Map(lastFirst.map(([name, item]) => [looseName(name), item]))
  return (name) => (name === '' ? undefined : (exact.get(name) ?? loose.get(looseName(name) || name)))
}
