/** Counts by name. */
export class Tally extends Map {
  add(name, times = 1) {
    this.set(name, this.of(name) + times)
  }

  of(name) {
    return this.get(name) ?? 0
  }

  get total() {
    return [...this.values()].reduce((sum, times) => sum + times, 0)
  }

  toString() {
    const parts = [...this].sort(([, a], [, b]) => b - a).map(([name, times]) => `${times} × ${name}`)
    return parts.join(', ') || 'none'
  }
}
