import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { UnreadableStateError } from '../../machines/durable.js'
import type { WireEvent } from '../contract/events.js'
import { Problem } from '../contract/problem.js'
import { OUTBOX_ACTOR } from '../dialogs/input.js'
import { isMuted } from '../dialogs/may-send.js'
import { readRecord } from '../dialogs/record.js'
import type { DialogKey } from '../dialogs/state.js'
import type { Runner } from '../engine/runner/runner.js'
import { describeError } from '../store/errors.js'
import { claimLanes } from '../store/outbox/claim-lanes.js'
import { type DeferredPlan, type NextPlan, readNextPlans } from '../store/outbox/read-next-plans.js'
import { type Settlement, settleLanes } from '../store/outbox/settle-lanes.js'
import type { Db } from '../store/store.js'
import type { Log } from '../telemetry/log.js'
import type { Metrics } from '../telemetry/metrics.js'
import type { TenantCache } from '../tenants/tenant-cache.js'
import { ATTEMPT_TIMEOUT_MS, Deadlines } from './deadlines.js'
import type { DestinationOf } from './destination.js'
import { buildDelivery } from './payload.js'
import { nextAttemptMs } from './retry-policy.js'

/** Outlasts the longest attempt, so a live instance never loses a lane that it is delivering. */
const LEASE_MS = ATTEMPT_TIMEOUT_MS + 10_000
const MAX_HEALTHY_ATTEMPTS = 256
const MAX_FAILING_ATTEMPTS = 64
const MAX_BYTES_IN_FLIGHT = 16 * 1024 * 1024
const NO_ROOM_PAUSE_MS = 250
const STOP_GRACE_MS = 5000

export interface DispatcherOptions {
  db: Db
  destinationOf: DestinationOf
  runner: Runner
  cache: TenantCache
  metrics: Metrics
  log: Log
  now(): number
  /** Called when an attempt has ended, so another round has work to do. */
  onAttemptEnd(): void
  /** A reply's status or the dialog's needs may have changed. */
  onSettled(key: DialogKey): void
}

type Lane = DialogKey & { isFailing: boolean }
type Result = Omit<Settlement, 'tenant_id' | 'dialog_id' | 'lease'>

/** Delivers each dialog's plans one at a time and in order, and many dialogs side by side. */
export class Dispatcher {
  readonly #attempts = new Set<Promise<void>>()
  readonly #deadlines = new Deadlines()
  #failingAttempts = 0
  #bytesInFlight = 0
  #unsettled: Settlement[] = []
  #isStopping = false

  constructor(private readonly options: DispatcherOptions) {}

  /** Records the attempts that have ended and starts new ones. True if it started any. */
  async round(): Promise<boolean> {
    await this.#settle()
    const { db, now } = this.options
    const failing = MAX_FAILING_ATTEMPTS - this.#failingAttempts
    const healthy = MAX_HEALTHY_ATTEMPTS - (this.#attempts.size - this.#failingAttempts)
    const lease = randomUUID()
    const nowMs = now()
    const claimed = await claimLanes(db, { nowMs, untilMs: nowMs + LEASE_MS, lease, healthy, failing })
    if (claimed.length === 0) return false
    let plans: Map<number, NextPlan | DeferredPlan>
    try {
      const room = MAX_BYTES_IN_FLIGHT - this.#bytesInFlight
      plans = new Map((await readNextPlans(db, claimed, room)).map((next) => [next.n, next]))
    } catch (error) {
      for (const lane of claimed) this.#end(lane, lease, { seq: 0, outcome: 'released', due_ms: nowMs })
      throw error
    }
    const signal = this.#deadlines.start()
    for (const [n, lane] of claimed.entries()) {
      const next = plans.get(n)
      if (next?.record === null)
        this.#end(lane, lease, { seq: 0, outcome: 'released', due_ms: nowMs + NO_ROOM_PAUSE_MS })
      else if (next) this.#start(lane, lease, next, signal)
      // Its plans were deleted by hand; counting one off ends the lane.
      else this.#end(lane, lease, { seq: 0, outcome: 'delivered', due_ms: nowMs })
    }
    return true
  }

  /** Delivers all that is due now, and records it. */
  async drain(): Promise<void> {
    while (await this.round()) await Promise.all(this.#attempts)
  }

  /** Lets attempts finish for a moment, then hands their lanes back for another instance to take at once. */
  async stop(): Promise<void> {
    await Promise.race([Promise.all(this.#attempts), sleep(STOP_GRACE_MS, undefined, { ref: false })])
    this.#isStopping = true
    this.#deadlines.abortAll()
    await Promise.all(this.#attempts)
    await this.#settle().catch((error) =>
      this.options.log.warn(describeError(error), 'some plans will be delivered again'),
    )
  }

  async #settle(): Promise<void> {
    const settlements = this.#unsettled.slice()
    if (settlements.length === 0) return
    await settleLanes(this.options.db, settlements)
    this.#unsettled = this.#unsettled.slice(settlements.length)
    for (const { tenant_id: tenantId, dialog_id: dialogId } of settlements)
      this.options.onSettled({ tenantId, dialogId })
  }

  #end(lane: Lane, lease: string, result: Result): void {
    const failedMs = result.outcome === 'failed' ? this.options.now() : undefined
    this.#unsettled.push({ tenant_id: lane.tenantId, dialog_id: lane.dialogId, lease, failed_ms: failedMs, ...result })
  }

  #start(lane: Lane, lease: string, next: NextPlan, signal: AbortSignal): void {
    const { log, metrics, now, onAttemptEnd } = this.options
    if (lane.isFailing) this.#failingAttempts++
    this.#bytesInFlight += next.bytes
    const attempt: Promise<void> = this.#attempt(lane, next, signal)
      .catch((error): Result => {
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
        this.#end(lane, lease, result)
        this.#attempts.delete(attempt)
        if (lane.isFailing) this.#failingAttempts--
        this.#bytesInFlight -= next.bytes
        onAttemptEnd()
      })
    this.#attempts.add(attempt)
  }

  async #attempt(lane: Lane, next: NextPlan, signal: AbortSignal): Promise<Result> {
    const { cache, destinationOf, log, now } = this.options
    const { seq } = next
    const tenant = await cache.tenant(lane.tenantId, next.revision)
    const destination = await destinationOf(lane.tenantId, tenant)
    const delivery = buildDelivery(lane, next, readRecord(next.record), tenant.settings)
    const result = await destination.deliver(delivery, signal)
    const planId = delivery.plan.plan_id
    if (result.status === 'sent') {
      // No executor asks about a muted plan, so the chart would never learn that its client has had no reply.
      if (delivery.plan.reason_code === 'muted')
        await this.#report(lane, { type: 'reply.ready', plan_id: planId }, { muted: true })
      return { seq, outcome: 'delivered', due_ms: now(), is_muted: isMuted(delivery.plan) }
    }
    if (this.#isStopping) return { seq, outcome: 'released', due_ms: now() }

    const { error } = result
    const dueMs = nextAttemptMs(result, { attempts: next.attempts, queuedMs: next.queued_ms }, now(), Math.random())
    log.warn(
      { trace_id: next.trace_id, plan_id: planId, attempt: next.attempts + 1, error },
      dueMs === null ? 'a plan is dead' : 'a delivery failed',
    )
    if (dueMs !== null) return { seq, outcome: 'failed', due_ms: dueMs, error }
    // Before the plan is marked dead: a crash in between repeats the attempt, and cannot lose the alarm.
    await this.#report(
      lane,
      { type: 'delivery.failed', plan_id: planId, reason: `the executor did not take it (${error})` },
      { dead: true },
    )
    return { seq, outcome: 'dead', due_ms: now(), error }
  }

  async #report(
    { tenantId, dialogId }: DialogKey,
    posted: WireEvent,
    flags: { dead?: true; muted?: true },
  ): Promise<void> {
    const input = {
      kind: 'event',
      event: { ...posted, ...flags },
      json: JSON.stringify(posted),
      actor: OUTBOX_ACTOR,
    } as const
    try {
      await this.options.runner.submit({ key: { tenantId, dialogId }, input })
    } catch (refusal) {
      // A dialog that was closed or erased meanwhile needs no alarm.
      const isFinal = refusal instanceof UnreadableStateError || (refusal instanceof Problem && refusal.status < 500)
      if (!isFinal) throw refusal
    }
  }
}
