import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { PART_BYTES, partsIn } from '../contract/body.js'
import { Pool } from '../engine/pool.js'
import { Running } from '../engine/running.js'
import { Turns } from '../engine/turns.js'
import { describeError } from '../store/errors.js'
import { claimLanes } from '../store/outbox/claim-lanes.js'
import { type Head, type NextPlan, readNextPlans } from '../store/outbox/read-next-plans.js'
import { renewLeases } from '../store/outbox/reschedule-lanes.js'
import { Busy } from '../store/shares.js'
import type { Metrics } from '../telemetry/metrics.js'
import { type AttemptOptions, type AttemptResult, attempt } from './attempt.js'
import { ATTEMPT_TIMEOUT_MS, Deadlines } from './deadlines.js'
import { type LeasedLane, Ledger, type LedgerOptions } from './ledger.js'
import { LARGE_PLANS, limitsWith } from './limits.js'
import { nextAttemptMs } from './retry-policy.js'

/** Outlasts an executor's longest attempt. A connection's may be longer, so leases are renewed. */
const LEASE_MS = ATTEMPT_TIMEOUT_MS + 10_000
const RENEWAL_MS = 5000
/** After this long, a lane with a backlog goes behind the others of its share. */
const TURN_MS = 1000
const NO_ROOM_PAUSE_MS = 250
/** No plan counts for more, so that there is room for any in the end. */
const MAX_PLAN_WEIGHT = LARGE_PLANS.common / 2
const LAST_SETTLE_PAUSE_MS = 100
const EVERY_TENANT = ''

export interface DispatcherOptions extends AttemptOptions, LedgerOptions {
  metrics: Metrics
  /** Without EXECUTOR_URL, its plans are left for an instance that has it. */
  hasExecutor: boolean
}

/** Delivers each lane's plans one at a time and in order, and many lanes side by side. */
export class Dispatcher {
  readonly #running: Running<LeasedLane>
  readonly #ledger: Ledger
  readonly #deadlines = new Deadlines()
  readonly #busy = new Busy()
  readonly #largeBytes = new Pool(LARGE_PLANS)
  readonly #largeReads = new Turns(1)
  #isStopping = false

  constructor(private readonly options: DispatcherOptions) {
    this.#running = new Running(options.wake)
    this.#ledger = new Ledger(options)
  }

  /** Records the attempts that have ended and starts new ones. True if it started any. */
  async round(): Promise<boolean> {
    await this.#ledger.settle()
    const { db, now, hasExecutor: hasDefault } = this.options
    const nowMs = now()
    await this.#renew(nowMs)
    const lease = randomUUID()
    const room = { ...limitsWith(this.#running.size), busy: this.#busy.json, hasDefault }
    const claimed = await claimLanes(db, { nowMs, untilMs: nowMs + LEASE_MS, lease, ...room })
    if (claimed.length === 0) return false
    const deadline = this.#deadlines.start()
    for (const head of claimed) {
      const { tenantId, dialogId, lane: name, isFailing, queued, limitKey } = head
      const lane = { tenantId, dialogId, lane: name, isFailing, queued, limitKey, lease, leasedMs: nowMs }
      this.#running.start(lane, () => this.#takeTurn(lane, head, deadline))
    }
    return true
  }

  /** Delivers all that is due now, and records it. True if there was any. */
  async drain(): Promise<boolean> {
    let rounds = 0
    for (; await this.round(); rounds++) await this.#running.ended()
    return rounds > 0
  }

  /** Lets attempts finish for a moment, then hands their lanes back for another instance to take at once. */
  async stop(): Promise<void> {
    this.#isStopping = true
    await this.#running.stop(() => this.#deadlines.abortAll())
    try {
      await this.#ledger.settle()
      if (!this.#ledger.isEmpty) await sleep(LAST_SETTLE_PAUSE_MS).then(() => this.#ledger.settle())
    } catch (error) {
      this.options.log.warn(describeError(error), 'some plans will be delivered again')
    }
  }

  async #renew(nowMs: number): Promise<void> {
    const aging = this.#running.jobs.filter(({ leasedMs }) => nowMs - leasedMs >= RENEWAL_MS)
    if (aging.length === 0) return
    await renewLeases(this.options.db, aging, nowMs + LEASE_MS)
    for (const lane of aging) lane.leasedMs = nowMs
  }

  /** A backlog does not wait for rounds: each plan follows as soon as the one before is recorded. */
  async #takeTurn(lane: LeasedLane, first: Head, deadline: AbortSignal): Promise<void> {
    const { now } = this.options
    const endMs = now() + TURN_MS
    this.#busy.add(lane.limitKey, 1)
    for (let head: Head | null = first; head; ) {
      if (head.record === null) {
        await this.#attemptUnread(lane, head.bytes)
        break
      }
      const result = await this.#attempt(lane, head, head === first ? deadline : this.#deadlines.start())
      const hasMore = result.outcome === 'delivered' && --lane.queued > 0
      if (!hasMore || lane.isFailing || this.#isStopping || now() >= endMs) {
        this.#ledger.end(lane, result, head.is_shared)
        break
      }
      head = await this.#ledger.goOn(lane, result, head.is_shared)
    }
    this.#busy.add(lane.limitKey, -1)
  }

  /** A large plan is read only once there is room for it. */
  async #attemptUnread(lane: LeasedLane, bytes: number | null): Promise<void> {
    const { now } = this.options
    // Its plans were deleted by hand; counting one off ends the lane.
    if (bytes === null) return this.#ledger.end(lane, { seq: 0, outcome: 'delivered', due_ms: now() })
    const unread = Math.min(bytes, MAX_PLAN_WEIGHT)
    if (!this.#largeBytes.take(lane.tenantId, unread)) return this.#ledger.release(lane, NO_ROOM_PAUSE_MS)
    const next = await this.#readLarge(lane)
    // Only its text shows how much more it takes once parsed.
    const parsed = next
      ? Math.min(partsIn(Buffer.from(next.record + next.state)) * PART_BYTES, MAX_PLAN_WEIGHT - unread)
      : 0
    if (next && (parsed === 0 || this.#largeBytes.take(lane.tenantId, parsed))) {
      this.#ledger.end(lane, await this.#attempt(lane, next, this.#deadlines.start()), next.is_shared)
      this.#largeBytes.give(lane.tenantId, parsed)
    } else this.#ledger.release(lane, NO_ROOM_PAUSE_MS)
    this.#largeBytes.give(lane.tenantId, unread)
  }

  /** One at a time, so that they take one of the pool's connections. */
  async #readLarge(lane: LeasedLane): Promise<NextPlan | null> {
    const { db, log } = this.options
    try {
      const [head] = await this.#largeReads.run(EVERY_TENANT, () =>
        this.#isStopping ? [] : readNextPlans(db, [lane], { readsLarge: true }),
      )
      return head?.record ? head : null
    } catch (error) {
      log.warn(describeError(error), 'a large plan could not be read')
      return null
    }
  }

  async #attempt(lane: LeasedLane, next: NextPlan, deadline: AbortSignal): Promise<AttemptResult> {
    const { log, metrics, now } = this.options
    const signals = { deadline, stop: this.#deadlines.stop }
    const result = await attempt(this.options, lane, next, signals).catch((error): AttemptResult => {
      log.error({ trace_id: next.trace_id, ...describeError(error) }, 'a delivery could not be attempted')
      const dueMs = nextAttemptMs({}, { attempts: next.attempts, queuedMs: now() }, now(), Math.random()) as number
      return { seq: next.seq, outcome: 'failed', due_ms: dueMs, error: 'the planner could not prepare or record it' }
    })
    metrics.deliveries.inc({ outcome: result.outcome })
    return result
  }
}
