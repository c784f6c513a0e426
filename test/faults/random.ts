import { hash } from 'node:crypto'

/** A repeatable stream of choices. Each user takes its own `name`, so that timing cannot shift another's. */
export function seeded(seed, name) {
  let drawn = 0
  const next = () => hash('sha256', `${seed}/${name}/${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32
  const below = (bound) => Math.floor(next() * bound)
  return {
    next,
    below,
    pick: (items) => items[below(items.length)],
    shuffle: (items) =>
      items
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  }
}
