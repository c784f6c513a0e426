/** A shop's opening hours, as the chart asks about them. Times are epoch milliseconds. */
export interface Calendar {
  /** The first open moment from `atMs` on: `atMs` itself while the shop is open. */
  opensAtMs(atMs: number): number
  /** The moment at which this much open time has passed since `fromMs`. */
  afterOpenMs(fromMs: number, openMs: number): number
  /** An opening as a client reads it at `nowMs`, in the shop's zone. */
  describe(opensAtMs: number, nowMs: number): string
}

/** Closed until then, and open ever after. */
export function openFrom(opensAtMs: number): Calendar {
  return {
    opensAtMs: (atMs) => Math.max(atMs, opensAtMs),
    afterOpenMs: (fromMs, openMs) => Math.max(fromMs, opensAtMs) + openMs,
    describe: (atMs) => new Date(atMs).toISOString().slice(11, 16),
  }
}

export const ALWAYS_OPEN: Calendar = openFrom(Number.NEGATIVE_INFINITY)
