// Whether this instance can do its work, and what it does by itself when it cannot.
import { Problem } from '../contract/problem.js'
import { describeError, isUnavailable } from '../store/errors.js'
import type { Store } from '../store/store.js'
import { probeWrite } from '../store/upkeep/probe.js'
import type { Loop } from './loop.js'

const READ_ONLY = '25006'
const DISK_FULL = '53100'
/** A probe needs no room, so a full disk shows only in real writes. An instance that is not ready gets few of them. */
const DISK_FULL_MEMORY_MS = 15_000
const RECONNECT_PAUSE_MS = 1000
const SILENT_PROBES = 2

/** It did not answer, as opposed to refusing a write. */
function isSilence(error: unknown): boolean {
  return isUnavailable(error) && describeError(error).code !== READ_ONLY
}

export class Readiness {
  #diskFullAtMs = Number.NEGATIVE_INFINITY
  #reconnectedAtMs = Number.NEGATIVE_INFINITY
  #failedProbes = 0

  constructor(
    private readonly store: Store,
    private readonly vitalLoops: Loop[],
  ) {}

  /** Takes the failure of any request or background round. */
  note(error: unknown): void {
    const { code } = describeError(error)
    const atMs = performance.now()
    if (code === DISK_FULL) this.#diskFullAtMs = atMs
    if (code !== READ_ONLY || atMs - this.#reconnectedAtMs < RECONNECT_PAUSE_MS) return
    // After a failover, open connections still lead to the old primary.
    this.#reconnectedAtMs = atMs
    this.store.reconnect?.()
  }

  /** A background round. Scans have no deadline of their own, so they are ended when the database stops answering. */
  async watch(): Promise<void> {
    try {
      await probeWrite(this.store.db)
      this.#failedProbes = 0
    } catch (error) {
      if (isSilence(error) && ++this.#failedProbes >= SILENT_PROBES) this.store.abandonScans?.()
      throw error
    }
  }

  /** Throws a 503 that says why not. `atMs` is on the monotonic clock. */
  async assertReady(atMs: number = performance.now()): Promise<void> {
    await probeWrite(this.store.db).catch((error) => {
      if (isSilence(error)) throw error
      this.note(error)
      throw new Problem(503, 'database_unavailable', 'The database refuses writes. The log has the cause.')
    })
    if (atMs - this.#diskFullAtMs < DISK_FULL_MEMORY_MS)
      throw new Problem(503, 'database_unavailable', "The database's disk is full.")
    const stuck = this.vitalLoops.filter((loop) => loop.isStuck(atMs))
    if (stuck.length > 0)
      throw new Problem(503, 'stuck', `Background work is stuck: ${stuck.map(({ name }) => name).join(', ')}.`)
  }
}
