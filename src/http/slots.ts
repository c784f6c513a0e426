import { Problem } from '../contract/problem.js'
import { Pool } from '../engine/pool.js'
import { Turns } from '../engine/turns.js'

/** Bounds how many of one kind of long answer this process gives at a time. A few more are kept for tenants with next to none. */
export class Slots {
  readonly #pool: Pool
  readonly #turns = new Turns(1)

  constructor(
    private readonly count: number,
    private readonly what: string,
  ) {
    this.#pool = new Pool({ common: count, reserve: Math.ceil(count / 4), modest: Math.ceil(count / 40) })
  }

  /** Throws the 503 if none is free. Call what it returns to give the slot back; a second call does nothing. */
  take(tenantId: string): () => void {
    if (!this.#pool.take(tenantId))
      throw new Problem(503, 'overloaded', `This instance is already serving ${this.count} ${this.what}.`)
    let held = 1
    return () => {
      this.#pool.give(tenantId, held)
      held = 0
    }
  }

  /** For work that keeps a database connection busy: each tenant's runs one at a time. */
  async run<Result>(tenantId: string, work: () => Promise<Result>): Promise<Result> {
    const release = this.take(tenantId)
    return this.#turns.run(tenantId, work).finally(release)
  }
}
