// The process has one thread, and a megabyte of dense JSON holds it for as long as a thousand messages do.
// Work on large texts is timed, and a tenant that has had its share rests while others want the thread.

/** Work on less is never charged: a pause of the collector or the host would be all that it measured. */
export const LARGE_CHARS = 16 * 1024
/** Of each piece of work, so that a long but plain message costs nothing. */
const FREE_MS = 0.5
/** What no stopwatch sees of a text: sockets, and the database's write, which its whole batch waits for. */
const UNSEEN_MS_PER_CHAR = 3 / 2 ** 20
/** Work that goes on longer is on dense JSON, which leaves the collector about as much again to do. */
export const LONG_MS = 100
/** Well under half, so that most requests of others find the thread free. */
const SHARE = 1 / 4
/** A tenant that has been quiet may take this much at once. */
const BURST_MS = 2000
const RUNNING_OUT_MS = 500
/** Less than an input may wait. */
const LONGEST_REST_MS = 2500
/** How often inputs that wait for a rest to end are looked at. */
export const REST_CHECK_MS = 20
/** Another tenant wants the thread for this long after it was heard from. */
const COMPANY_MS = 10_000

/** Charges a tenant for the time so far, given the length of the text that it went on, and returns that cost. */
export type Stop = (tenantId: string, chars: number) => number

export interface ThreadClock {
  nowMs(): number
  /** Stands still while the thread waits for I/O. */
  busyMs(): number
}

const EVENT_LOOP: ThreadClock = {
  nowMs: () => performance.now(),
  busyMs: () => performance.now() - performance.nodeTiming.idleTime,
}

export class ThreadShares {
  /** When each tenant's share will have paid for its work. */
  readonly #paidAtMs = new Map<string, number>()
  #timedMs = 0
  #latest = { tenantId: '', atMs: -Infinity }
  /** When a tenant other than the latest was last heard from. */
  #otherAtMs = -Infinity

  constructor(readonly clock: ThreadClock = EVENT_LOOP) {}

  hearFrom(tenantId: string): void {
    if (tenantId !== this.#latest.tenantId) this.#otherAtMs = this.#latest.atMs
    this.#latest = { tenantId, atMs: this.clock.nowMs() }
  }

  /** Zero for a tenant that is within its share, or alone. */
  restMs(tenantId: string): number {
    return Math.max(0, this.#owedMs(tenantId))
  }

  /** It rests, or soon will. */
  isRunningOut(tenantId: string): boolean {
    return this.#owedMs(tenantId) > -RUNNING_OUT_MS / SHARE
  }

  /** For work that waits for no I/O. What others timed meanwhile is left out. */
  stopwatch(): Stop {
    const startMs = this.#untimedMs()
    return (tenantId, chars) => {
      if (chars <= LARGE_CHARS) return 0
      const spentMs = Math.max(0, this.#untimedMs() - startMs)
      const unseenMs = chars * UNSEEN_MS_PER_CHAR + Math.max(0, spentMs - LONG_MS)
      const costMs = Math.max(0, spentMs + unseenMs - FREE_MS)
      this.#timedMs += spentMs
      if (costMs > 0) this.#charge(tenantId, costMs)
      return costMs
    }
  }

  /** Times only what `work` does before it first waits. */
  timed<Result>(tenantId: string, chars: number, work: () => Result): Result {
    if (chars <= LARGE_CHARS) return work()
    const stop = this.stopwatch()
    try {
      return work()
    } finally {
      stop(tenantId, chars)
    }
  }

  /** Below zero while it has time in hand. */
  #owedMs(tenantId: string): number {
    const paidAtMs = this.#paidAtMs.get(tenantId)
    if (paidAtMs === undefined) return -Infinity
    const nowMs = this.clock.nowMs()
    const companyAtMs = tenantId === this.#latest.tenantId ? this.#otherAtMs : this.#latest.atMs
    return nowMs - companyAtMs > COMPANY_MS ? -Infinity : paidAtMs - nowMs
  }

  #untimedMs(): number {
    return this.clock.busyMs() - this.#timedMs
  }

  #charge(tenantId: string, costMs: number): void {
    const nowMs = this.clock.nowMs()
    const earliestMs = nowMs - BURST_MS / SHARE
    for (const [known, paidAtMs] of this.#paidAtMs) if (paidAtMs < earliestMs) this.#paidAtMs.delete(known)
    const paidAtMs = (this.#paidAtMs.get(tenantId) ?? earliestMs) + costMs / SHARE
    this.#paidAtMs.set(tenantId, Math.min(paidAtMs, nowMs + LONGEST_REST_MS))
  }
}
