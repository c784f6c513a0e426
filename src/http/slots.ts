import { Problem } from '../contract/problem.js'

/** Bounds how many of one kind of long answer this process gives at a time. */
export class Slots {
  #taken = 0

  constructor(
    private readonly count: number,
    private readonly what: string,
  ) {}

  /** Throws the 503 if none is free. Call what it returns to give the slot back. */
  take(): () => void {
    if (this.#taken >= this.count)
      throw new Problem(503, 'overloaded', `This instance is already serving ${this.count} ${this.what}.`)
    this.#taken++
    return () => {
      this.#taken--
    }
  }
}
