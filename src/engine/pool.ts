export interface PoolSize {
  /** Anyone may take from this much, so a tenant that is alone can use it all. */
  common: number
  /** Once that is gone, this much more is kept for those who would then hold at most `modest`. */
  reserve: number
  modest: number
}

/** A bounded amount, such as of bytes or requests, that no one owner can exhaust. */
export class Pool {
  readonly #held = new Map<string, number>()
  #total = 0

  constructor(private readonly size: PoolSize) {}

  /** False if there is no room, and then nothing is taken. */
  take(owner: string, amount = 1): boolean {
    const { common, reserve, modest } = this.size
    const held = (this.#held.get(owner) ?? 0) + amount
    if (this.#total + amount > (held <= modest ? common + reserve : common)) return false
    this.#held.set(owner, held)
    this.#total += amount
    return true
  }

  give(owner: string, amount = 1): void {
    const held = (this.#held.get(owner) ?? 0) - amount
    if (held > 0) this.#held.set(owner, held)
    else this.#held.delete(owner)
    this.#total -= amount
  }
}
