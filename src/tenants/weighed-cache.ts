import { LRUCache } from 'lru-cache'

/** Forgets the least recently used, to stay within a count and a weight. The latest always stays. */
export class WeighedCache<Key extends string | number, Value extends NonNullable<unknown>> extends LRUCache<
  Key,
  Value
> {
  readonly #leastWeight: number

  // The library's own bound on the count allocates for all of it at once, and a replay makes two for each dialog.
  constructor({ entries, weight }: { entries: number; weight: number }) {
    super({ maxSize: weight })
    this.#leastWeight = Math.ceil(weight / entries)
  }

  keep(key: Key, value: Value, weight = 0): void {
    this.delete(key)
    this.set(key, value, { size: Math.min(Math.max(weight, this.#leastWeight), this.maxSize) })
  }
}
