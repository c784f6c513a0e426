import type { Connection } from '../contract/connections.js'
import { type HealthRow, writeHealth } from '../store/connections/health.js'
import type { SavedConnection } from '../store/connections/saved.js'
import type { Host } from './host.js'

/** Each keeps its own error, so that a send which works does not hide a poll which fails. */
export type Activity = 'call' | 'receive' | 'watch'

/** The same outcome is not written more often. */
const REPEAT_MS = 5000

export class Health {
  /** A save makes a new object, so it starts afresh. */
  readonly #written = new WeakMap<SavedConnection, Map<string, { atMs: number; error: string | null }>>()

  constructor(private readonly host: Host) {}

  /** `event` is when a client's message, a webhook or a plan last passed through it. */
  async record(saved: SavedConnection, activity: Activity | 'event', error: string | null = null): Promise<void> {
    const { store, log, now } = this.host
    const written = this.#written.get(saved) ?? new Map()
    const last = written.get(activity)
    const atMs = now()
    if (last?.error === error && atMs - last.atMs < REPEAT_MS) return
    this.#written.set(saved, written.set(activity, { atMs, error }))
    if (error !== null && error !== last?.error)
      log.warn({ tenant_id: saved.tenantId, connection: saved.name, activity, error }, 'a connection failed')
    // The work itself is done, and must not be repeated for want of this.
    await writeHealth(store.db, saved, activity, { at: new Date(atMs), error }).catch(() => written.delete(activity))
  }
}

/** From one connection's rows, the newest first. */
export function statusOf(rows: HealthRow[], standingError: string | null): Connection['status'] {
  const error = standingError ?? rows.find((row) => row.error !== null)?.error ?? null
  const event = rows.find(({ activity }) => activity === 'event')
  return { ok: error === null, last_error: error, last_event_at: event?.at.toISOString() ?? null }
}
