import type { Db } from '../store/store.js'
import { readClockMs } from '../store/upkeep/probe.js'
import type { Log } from '../telemetry/log.js'

/** A smaller error is left alone, so that the time does not jitter with each reading. */
const TOLERANCE_MS = 100
const WARN_ABOVE_MS = 2000

/**
 * The time that all instances agree on, since they share timers and leases. Between readings it runs on the
 * monotonic clock, so a jump of the machine's own changes nothing.
 */
export class DatabaseClock {
  #originMs = Date.now() - performance.now()
  #hasWarned = false

  constructor(
    private readonly db: Db,
    private readonly log: Log,
  ) {}

  readonly now = (): number => Math.round(this.#originMs + performance.now())

  async sync(): Promise<void> {
    const askedMs = this.now()
    const databaseMs = await readClockMs(this.db)
    const answeredMs = this.now()
    // It was read at some moment between the two, so a slow answer proves less.
    if (databaseMs < askedMs - TOLERANCE_MS || databaseMs > answeredMs + TOLERANCE_MS)
      this.#originMs += databaseMs - (askedMs + answeredMs) / 2

    const aheadMs = Date.now() - this.now()
    const disagrees = Math.abs(aheadMs) > WARN_ABOVE_MS
    if (disagrees && !this.#hasWarned) {
      const line = { ahead_seconds: Math.round(aheadMs / 1000) }
      this.log.warn(line, "this machine's clock disagrees with the database's, which the service follows")
    }
    this.#hasWarned = disagrees
  }
}
