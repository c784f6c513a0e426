import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { DialogKey } from '../dialogs/state.js'
import { describeError } from '../store/errors.js'
import { type ClaimedLane, claimLanes } from '../store/outbox/claim-lanes.js'
import { type DeferredPlan, type NextPlan, readNextPlans } from '../store/outbox/read-next-plans.js'
import { renewLeases, wakeSideLanes } from '../store/outbox/reschedule-lanes.js'
import { type Settlement, settleLanes } from '../store/outbox/settle-lanes.js'
import { Busy } from '../store/shares.js'
import type { Db } from '../store/store.js'
import type { Metrics } from '../telemetry/metrics.js'
import { type AttemptOptions, type AttemptResult, attempt } from './attempt.js'
import { ATTEMPT_TIMEOUT_MS, Deadlines } from './deadlines.js'
import { nextAttemptMs } from './retry-policy.js'

/** Outlasts an executor's longest attempt. A connection's may be longer, so leases are renewed. */
const LEASE_MS = ATTEMPT_TIMEOUT_MS + 10_000
const RENEWAL_MS = 5000
/** For each connection, and for EXECUTOR_URL. */
const LIMITS = { healthy: 256, failing: 64 }
/** When many hang at once memory must stay bounded, and the others must still get through. */
const CROWDED = { attempts: 2048, limits: { healthy: 16, failing: 4 } }
const MAX_BYTES_IN_FLIGHT = 16 * 1024 * 1024
const NO_ROOM_PAUSE_MS = 250
export const STOP_GRACE_MS = 5000

export interface DispatcherOptions extends AttemptOptions {
  db: Db
  metrics: Metrics
  /** Without EXECUTOR_URL, its plans are left for an instance that has it. */
  hasExecutor: boolean
  /** Called when an attempt has ended, so another round has work to do. */
  onAttemptEnd(): void
  /** A reply's status or the dialog's needs may have changed. */
  onSettled(key: DialogKey): void
}

type Lane = ClaimedLane & { lease: string; leasedMs: number }

/** Delivers each lane's plans one at a time and in order, and many lanes side by side. */
export class Dispatcher {
  readonly #attempts = new Map<Lane, Promise<void>>()
  readonly #deadlines = new Deadlines()
  readonly #busy = new Busy()
  #bytesInFlight = 0
  #unsettled: Settlement[] = []
  /** Dialogs whose side lanes may be waiting for a reply that has now been dealt with. */
  #toWake: DialogKey[] = []

  constructor(private readonly options: DispatcherOptions) {}

  /** Records the attempts that have ended and starts new ones. True if it started any. */
  async round(): Promise<boolean> {
    await this.#settle()
    const { db, now, hasExecutor: hasDefault } = this.options
    const nowMs = now()
    await this.#renew(nowMs)
    const limits = this.#attempts.size < CROWDED.attempts ? LIMITS : CROWDED.limits
    const lease = randomUUID()
    const busy = this.#busy.json
    const claimed = await claimLanes(db, { nowMs, untilMs: nowMs + LEASE_MS, lease, busy, hasDefault, ...limits })
    if (claimed.length === 0) return false
    const lanes = claimed.map((lane): Lane => ({ ...lane, lease, leasedMs: nowMs }))
    let plans: Map<number, NextPlan | DeferredPlan>
    try {
      const room = MAX_BYTES_IN_FLIGHT - this.#bytesInFlight
      plans = new Map((await readNextPlans(db, claimed, room)).map((next) => [next.n, next]))
    } catch (error) {
      for (const lane of lanes) this.#end(lane, { seq: 0, outcome: 'released', due_ms: nowMs })
      throw error
    }
    const signal = this.#deadlines.start()
    for (const [n, lane] of lanes.entries()) {
      const next = plans.get(n)
      if (next?.record === null) this.#end(lane, { seq: 0, outcome: 'released', due_ms: nowMs + NO_ROOM_PAUSE_MS })
      else if (next) this.#start(lane, next, signal)
      // Its plans were deleted by hand; counting one off ends the lane.
      else this.#end(lane, { seq: 0, outcome: 'delivered', due_ms: nowMs })
    }
    return true
  }

  /** Delivers all that is due now, and records it. True if there was any. */
  async drain(): Promise<boolean> {
    let rounds = 0
    for (; await this.round(); rounds++) await Promise.all(this.#attempts.values())
    return rounds > 0
  }

  /** Lets attempts finish for a moment, then hands their lanes back for another instance to take at once. */
  async stop(): Promise<void> {
    await Promise.race([Promise.all(this.#attempts.values()), sleep(STOP_GRACE_MS, undefined, { ref: false })])
    this.#deadlines.abortAll()
    await Promise.all(this.#attempts.values())
    await this.#settle().catch((error) =>
      this.options.log.warn(describeError(error), 'some plans will be delivered again'),
    )
  }

  async #settle(): Promise<void> {
    const { db, now, onSettled } = this.options
    const settlements = this.#unsettled.slice()
    if (settlements.length === 0) return
    const toWake = this.#toWake.splice(0)
    await settleLanes(db, settlements)
    this.#unsettled = this.#unsettled.slice(settlements.length)
    for (const { tenant_id: tenantId, dialog_id: dialogId } of settlements) onSettled({ tenantId, dialogId })
    if (toWake.length > 0) await wakeSideLanes(db, toWake, now())
  }

  async #renew(nowMs: number): Promise<void> {
    const aging = [...this.#attempts.keys()].filter(({ leasedMs }) => nowMs - leasedMs >= RENEWAL_MS)
    if (aging.length === 0) return
    await renewLeases(this.options.db, aging, nowMs + LEASE_MS)
    for (const lane of aging) lane.leasedMs = nowMs
  }

  #end({ tenantId, dialogId, lane, lease }: Lane, result: AttemptResult): void {
    const failedMs = result.outcome === 'failed' ? this.options.now() : undefined
    this.#unsettled.push({ tenant_id: tenantId, dialog_id: dialogId, lane, lease, failed_ms: failedMs, ...result })
  }

  #start(lane: Lane, next: NextPlan, deadline: AbortSignal): void {
    const { log, metrics, now, onAttemptEnd } = this.options
    this.#busy.add(lane.limitKey, 1)
    this.#bytesInFlight += next.bytes
    const running = attempt(this.options, lane, next, { deadline, stop: this.#deadlines.stop })
      .catch((error): AttemptResult => {
        log.error({ trace_id: next.trace_id, ...describeError(error) }, 'a delivery could not be attempted')
        const dueMs = nextAttemptMs({}, { attempts: next.attempts, queuedMs: now() }, now(), Math.random())
        return {
          seq: next.seq,
          outcome: 'failed',
          due_ms: dueMs as number,
          error: 'the planner could not prepare or record it',
        }
      })
      .then((result) => {
        metrics.deliveries.inc({ outcome: result.outcome })
        this.#end(lane, result)
        if (lane.lane === 'main' && next.is_shared) this.#toWake.push(lane)
        this.#attempts.delete(lane)
        this.#busy.add(lane.limitKey, -1)
        this.#bytesInFlight -= next.bytes
        onAttemptEnd()
      })
    this.#attempts.set(lane, running)
  }
}
