// Puts the parts together around an open store.
import { setMaxListeners } from 'node:events'
import type { DestinationOf } from '../delivery/destination.js'
import { Dispatcher } from '../delivery/dispatcher.js'
import type { Entry } from '../dialogs/entry.js'
import type { DialogKey } from '../dialogs/state.js'
import { backfill } from '../engine/backfill.js'
import { Changes } from '../engine/changes.js'
import { Loop } from '../engine/loop.js'
import { Runner } from '../engine/runner/runner.js'
import { fireDueTimers } from '../engine/timers.js'
import { pruneAll } from '../engine/upkeep.js'
import type { HttpRuntime } from '../http/runtime.js'
import { releaseLeases } from '../store/outbox/release-leases.js'
import { indexQueued } from '../store/search/index-queued.js'
import type { Store } from '../store/store.js'
import { vacuum } from '../store/upkeep/vacuum.js'
import type { Log } from '../telemetry/log.js'
import { Metrics } from '../telemetry/metrics.js'
import { TenantCache } from '../tenants/tenant-cache.js'

const DAY_MS = 86_400_000
const FIRST_BACKFILL_ROUNDS = 10

export interface RuntimeOptions {
  store: Store
  log: Log
  /** Without it, nothing is queued. */
  destinationOf?: DestinationOf | undefined
  retentionDays: number
  now?: () => number
}

export class Runtime implements HttpRuntime {
  readonly store: Store
  readonly log: Log
  readonly now: () => number
  readonly metrics = new Metrics()
  readonly cache: TenantCache
  readonly changes: Changes
  readonly runner: Runner
  readonly dispatcher: Dispatcher | null
  readonly #retentionMs: number
  readonly #deliveryLoop: Loop
  readonly #loops: Loop[]
  readonly #stopping = new AbortController()

  constructor({ store, log, destinationOf, retentionDays, now = Date.now }: RuntimeOptions) {
    const { db } = store
    const { metrics } = this
    const cache = new TenantCache(db)
    const onCommit = (key: DialogKey, entries: Entry[]): void => this.#committed(key, entries)
    const runner = new Runner(
      { db, cache, metrics, now, queuesPlans: !!destinationOf, onCommit },
      store.kind === 'embedded' ? 1 : 2,
    )
    const onAttemptEnd = (): void => this.#deliveryLoop.wake()
    const onSettled = (key: DialogKey): void => this.changes.add(key)
    // Every open stream listens for it.
    setMaxListeners(0, this.stopping)
    this.store = store
    this.log = log
    this.now = now
    this.cache = cache
    this.runner = runner
    this.changes = new Changes(store)
    this.dispatcher = destinationOf
      ? new Dispatcher({ db, destinationOf, runner, cache, metrics, log, now, onAttemptEnd, onSettled })
      : null
    this.#retentionMs = retentionDays * DAY_MS

    const every = (name: string, idleMs: number, work: () => Promise<unknown>, restMs?: number): Loop =>
      new Loop({ name, idleMs, restMs, log }, async () => (await work()) === true)
    // The rest lets plans gather, so that a round's three statements serve many.
    this.#deliveryLoop = every('delivery', 200, async () => this.dispatcher?.round(), 4)
    this.#loops = [
      every('timers', 100, () => this.fireTimers()),
      every('publishing changes', 100, () => this.changes.publish()),
      every('indexing', 500, () => indexQueued(db), 10),
      // The rest leaves most of the time to live requests.
      every('backfill', 3_600_000, () => backfill(db), 20),
      every('retention', Math.min(Math.max(this.#retentionMs / 10, 1000), 3_600_000), () => this.prune()),
      ...(destinationOf ? [this.#deliveryLoop] : []),
      ...(store.kind === 'embedded' ? [every('vacuum', 30_000, () => vacuum(db))] : []),
    ]
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal
  }

  /** True if more may be due. */
  fireTimers(): Promise<boolean> {
    return fireDueTimers({ db: this.store.db, runner: this.runner, log: this.log, now: this.now })
  }

  /** Before any request, so that a small database of an earlier release is whole at once. A large one goes on after `start`. */
  async beginBackfill(): Promise<void> {
    for (let round = 0; round < FIRST_BACKFILL_ROUNDS && (await backfill(this.store.db)); ) round++
  }

  retainedSinceMs(): number {
    return Math.max(0, this.now() - this.#retentionMs)
  }

  prune(): Promise<void> {
    return pruneAll(this.store.db, this.retainedSinceMs(), () => this.stopping.aborted)
  }

  wakeDelivery(): void {
    this.#deliveryLoop.wake()
  }

  /** Starts the background work: timers, delivery, change notices and upkeep. */
  async start(): Promise<void> {
    if (this.store.kind === 'embedded') await releaseLeases(this.store.db, this.now())
    await this.changes.listen()
    for (const loop of this.#loops) loop.start()
  }

  /** Ends streams and long reads, so that the requests in progress can finish. */
  beginStop(): void {
    this.#stopping.abort()
  }

  /** Finishes what was accepted. The store stays open. */
  async stop(): Promise<void> {
    this.beginStop()
    await Promise.all(this.#loops.map((loop) => loop.stop()))
    await this.dispatcher?.stop()
    await this.runner.idle()
    await this.changes.publish().catch(() => {})
  }

  #committed(key: DialogKey, entries: Entry[]): void {
    this.changes.add(key)
    for (const { type, seq, atMs, traceId, record } of entries) {
      const { plan } = record
      if (type.startsWith('timer.')) this.metrics.timerLag.observe((this.now() - atMs) / 1000)
      if (plan) this.metrics.countPlan(plan)
      const line = {
        trace_id: traceId,
        tenant_id: key.tenantId,
        dialog_id: key.dialogId,
        seq,
        plan_id: plan?.plan_id,
        rule: record.rules.at(-1),
      }
      this.log.info(line, type)
    }
    this.#deliveryLoop.wake()
  }
}
