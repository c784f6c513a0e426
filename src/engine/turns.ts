interface Line {
  running: number
  waiting: (() => void)[]
}

/** Lets each tenant run only so much at once. The rest of its work waits, in order, and holds nothing meanwhile. */
export class Turns {
  readonly #lines = new Map<string, Line>()

  constructor(private readonly atOnce: number) {}

  async run<Result>(tenantId: string, work: () => Result | Promise<Result>): Promise<Result> {
    const line = this.#lines.get(tenantId) ?? { running: 0, waiting: [] }
    this.#lines.set(tenantId, line)
    if (line.running < this.atOnce) line.running++
    else await new Promise<void>((resolve) => line.waiting.push(resolve))
    try {
      return await work()
    } finally {
      const next = line.waiting.shift()
      if (next) next()
      else if (--line.running === 0) this.#lines.delete(tenantId)
    }
  }
}
