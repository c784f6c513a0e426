// Records what attempts came to.
import { randomUUID } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { DialogKey } from '../dialogs/state.js'
import type { ClaimedLane } from '../store/outbox/claim-lanes.js'
import { type Head, readNextPlans } from '../store/outbox/read-next-plans.js'
import { wakeSideLanes } from '../store/outbox/reschedule-lanes.js'
import { type Settlement, settleLanes } from '../store/outbox/settle-lanes.js'
import type { Db } from '../store/store.js'
import type { AttemptResult } from './attempt.js'

/** A commit holds a lane for a moment. One that stays locked longer waits for the rounds that come anyway. */
const QUICK_RETRIES = 20

export interface LeasedLane extends ClaimedLane {
  lease: string
  leasedMs: number
}

export interface LedgerOptions {
  db: Db
  now(): number
  /** Another round has work to do. */
  wake(): void
  /** A reply's status or the dialog's needs may have changed. */
  onSettled(key: DialogKey): void
}

interface Ended {
  settlement: Settlement
  /** Its side lanes may be waiting for the reply that has now been dealt with. */
  wakesSideLanes: boolean
  tries: number
}

interface GoingOn extends Ended {
  lane: LeasedLane
  resolve(head: Head | null): void
}

export class Ledger {
  #ended: Ended[] = []
  #goingOn: GoingOn[] = []
  #isGoingOn = false

  constructor(private readonly options: LedgerOptions) {}

  get isEmpty(): boolean {
    return this.#ended.length === 0
  }

  /** The next `settle` records it, and frees the lane. */
  end(lane: LeasedLane, result: AttemptResult, isShared = false): void {
    this.#ended.push(this.#entry(lane, result, isShared))
  }

  /** Gives a lane back with no attempt counted. */
  release(lane: LeasedLane, pauseMs = 0): void {
    this.end(lane, { seq: 0, outcome: 'released', due_ms: this.options.now() + pauseMs })
  }

  async settle(): Promise<void> {
    if (!this.isEmpty) await this.#record(this.#ended.splice(0))
  }

  /** Records a delivery at once, keeps the lane, and reads its next plan. Null if the lane is no longer the caller's. */
  goOn(lane: LeasedLane, result: AttemptResult, isShared: boolean): Promise<Head | null> {
    return new Promise((resolve) => {
      this.#goingOn.push({ ...this.#entry(lane, result, isShared), lane, resolve })
      if (!this.#isGoingOn) void this.#goOnInBatches()
    })
  }

  #entry({ tenantId, dialogId, lane, lease }: LeasedLane, result: AttemptResult, isShared: boolean): Ended {
    const failedMs = result.outcome === 'failed' ? this.options.now() : undefined
    const settlement = { tenant_id: tenantId, dialog_id: dialogId, lane, lease, failed_ms: failedMs, ...result }
    return { settlement, wakesSideLanes: isShared && lane === 'main', tries: 0 }
  }

  async #goOnInBatches(): Promise<void> {
    this.#isGoingOn = true
    while (this.#goingOn.length > 0) {
      await nextTurn()
      await this.#goOnWith(this.#goingOn.splice(0))
    }
    this.#isGoingOn = false
  }

  async #goOnWith(batch: GoingOn[]): Promise<void> {
    // A new lease, so that a settlement which is repeated for want of an answer counts once.
    const lease = randomUUID()
    try {
      const kept = await this.#record(batch, lease)
      const lanes = kept.map(({ lane }) => Object.assign(lane, { lease }))
      const heads = lanes.length > 0 ? await readNextPlans(this.options.db, lanes, { readsLarge: false }) : []
      for (const [n, { resolve }] of kept.entries()) resolve(heads[n] as Head)
    } catch {
      // The next round tries again, and logs why if it fails too.
      for (const { lane } of batch) this.release({ ...lane, lease })
    }
    for (const { resolve } of batch) resolve(null)
  }

  /** Answers with those whose lanes are now under `nextLease`. What cannot be recorded now is kept for `settle`. */
  async #record<Entry extends Ended>(batch: Entry[], nextLease?: string): Promise<Entry[]> {
    const { db, now, wake, onSettled } = this.options
    const settlements = batch.map(({ settlement }) => settlement)
    const left = await settleLanes(db, settlements, nextLease).catch((error) => {
      this.#ended = this.#ended.concat(batch)
      throw error
    })
    const toWake: DialogKey[] = []
    for (const [n, entry] of batch.entries()) {
      if (left.get(n) === 'locked') {
        this.#ended.push(entry)
        if (++entry.tries <= QUICK_RETRIES) wake()
        continue
      }
      const key = { tenantId: entry.settlement.tenant_id, dialogId: entry.settlement.dialog_id }
      onSettled(key)
      if (entry.wakesSideLanes) toWake.push(key)
    }
    if (toWake.length > 0) await wakeSideLanes(db, toWake, now()).then(wake)
    return batch.filter((_, n) => left.get(n) === 'kept')
  }
}
