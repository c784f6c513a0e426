// Puts the parts together around an open store.
import { setMaxListeners } from 'node:events'
import { AuthoringWorker } from '../authoring/worker.js'
import { Connections } from '../connections/connections.js'
import type { ConnectionOptions } from '../connections/host.js'
import { destinations } from '../connections/lanes/destinations.js'
import { Links } from '../connections/links.js'
import { Tasks } from '../connections/tasks.js'
import type { DestinationOf } from '../delivery/destination.js'
import { Dispatcher } from '../delivery/dispatcher.js'
import type { Entry } from '../dialogs/entry.js'
import type { DialogKey } from '../dialogs/state.js'
import { backfill } from '../engine/backfill.js'
import { Changes } from '../engine/changes.js'
import type { DatabaseClock } from '../engine/database-clock.js'
import { Loop } from '../engine/loop.js'
import { Readiness } from '../engine/readiness.js'
import { Runner } from '../engine/runner/runner.js'
import { type ThreadClock, ThreadShares } from '../engine/thread-shares.js'
import { fireDueTimers } from '../engine/timers.js'
import { pruneAll } from '../engine/upkeep.js'
import type { HttpRuntime } from '../http/runtime.js'
import { releaseTaskLeases } from '../store/connections/tasks.js'
import type { DialogWrite } from '../store/dialogs/dialog-write.js'
import { endOrphans } from '../store/orphans.js'
import { releaseLeases } from '../store/outbox/release-leases.js'
import { indexQueued } from '../store/search/index-queued.js'
import type { Store } from '../store/store.js'
import { releaseAuthoringLeases } from '../store/tenants/authoring-leases.js'
import { vacuum } from '../store/upkeep/vacuum.js'
import type { Log } from '../telemetry/log.js'
import { Metrics } from '../telemetry/metrics.js'
import { TenantCache } from '../tenants/tenant-cache.js'

const DAY_MS = 86_400_000
const FIRST_BACKFILL_ROUNDS = 10

export interface RuntimeOptions {
  store: Store
  log: Log
  /** EXECUTOR_URL. Without it, only connections get plans. */
  executorOf?: DestinationOf | undefined
  connections: ConnectionOptions
  retentionDays: number
  now?: () => number
  /** Kept in step with the database, if `now` comes from it. */
  clock?: DatabaseClock | undefined
  threadClock?: ThreadClock | undefined
}

export class Runtime implements HttpRuntime {
  readonly store: Store
  readonly log: Log
  readonly now: () => number
  readonly metrics = new Metrics()
  readonly shares: ThreadShares
  readonly cache: TenantCache
  readonly changes: Changes
  readonly runner: Runner
  readonly dispatcher: Dispatcher
  readonly connections: Connections
  readonly tasks: Tasks
  readonly authoring: AuthoringWorker
  readonly readiness: Readiness
  readonly #retentionMs: number
  readonly #deliveryLoop: Loop
  readonly #taskLoop: Loop
  readonly #authoringLoop: Loop
  readonly #loops: Loop[]
  readonly #stopping = new AbortController()

  constructor({
    store,
    log,
    executorOf,
    connections,
    retentionDays,
    now = Date.now,
    clock,
    threadClock,
  }: RuntimeOptions) {
    const { db } = store
    const { metrics } = this
    const shares = new ThreadShares(threadClock)
    const cache = new TenantCache(db)
    const hasExecutor = executorOf !== undefined
    const onCommit = this.#committed.bind(this)
    const onDoubt = (key: DialogKey): void => this.changes.addInDoubt(key)
    const runner = new Runner(
      { db, cache, metrics, shares, now, hasExecutor, onCommit, onDoubt },
      store.kind === 'embedded' ? 1 : 2,
    )
    const onSettled = (key: DialogKey): void => this.changes.add(key)
    // Every open stream listens for it.
    setMaxListeners(0, this.stopping)
    this.store = store
    this.log = log
    this.now = now
    this.cache = cache
    this.runner = runner
    this.shares = shares
    this.changes = new Changes(store)
    const wakeTasks = (): void => this.#taskLoop.wake()
    const { changes } = this
    const links = new Links({ ...connections, store, cache, runner, changes, log, hasExecutor, now, wakeTasks })
    this.connections = new Connections(links, this.stopping)
    this.tasks = new Tasks(links)
    this.authoring = new AuthoringWorker(links, () => this.wakeAuthoring())
    const destinationOf = destinations(links, executorOf)
    this.dispatcher = new Dispatcher({
      db,
      destinationOf,
      hasExecutor,
      runner,
      shares,
      cache,
      metrics,
      log,
      now,
      wake: () => this.wakeDelivery(),
      onSettled,
    })
    this.#retentionMs = retentionDays * DAY_MS

    const onFailure = (error: unknown): void => this.readiness.note(error)
    const every = (name: string, idleMs: number, work: () => Promise<unknown>, restMs?: number): Loop =>
      new Loop({ name, idleMs, restMs, log, onFailure }, async () => (await work()) === true)
    // The rest lets plans gather, so that a round's two statements serve many. A round takes all that there is
    // room for, and whatever makes more work wakes the loop.
    this.#deliveryLoop = every('delivery', 200, async () => void (await this.dispatcher.round()), 4)
    this.#taskLoop = every("connections' tasks", 250, async () => void (await this.tasks.round()))
    this.#authoringLoop = every('authoring', 1000, () => this.authoring.round())
    const timerLoop = every('timers', 100, () => this.fireTimers())
    this.readiness = new Readiness(store, [timerLoop, this.#deliveryLoop, this.#taskLoop, this.#authoringLoop])
    this.#loops = [
      timerLoop,
      every('checking the database', 1000, () => this.readiness.watch()),
      ...(clock ? [every("reading the database's clock", 5000, () => clock.sync())] : []),
      every('publishing changes', 100, () => this.changes.publish()),
      every('indexing', 500, () => indexQueued(db), 10),
      // The rest leaves most of the time to live requests.
      every('backfill', 3_600_000, () => backfill(db), 20),
      every('retention', Math.min(Math.max(this.#retentionMs / 10, 1000), 3_600_000), () => this.prune()),
      this.#deliveryLoop,
      this.#taskLoop,
      this.#authoringLoop,
      ...(store.kind === 'embedded' ? [every('vacuum', 30_000, () => vacuum(db))] : []),
      ...(store.kind === 'postgresql' ? [every('ending orphans', 5000, () => endOrphans(db))] : []),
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

  wakeAuthoring(): void {
    this.#authoringLoop.wake()
  }

  /** Starts the background work: timers, delivery, connections, authoring, change notices and upkeep. */
  async start(): Promise<void> {
    if (this.store.kind === 'embedded')
      for (const release of [releaseLeases, releaseTaskLeases, releaseAuthoringLeases])
        await release(this.store.db, this.now())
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
    await Promise.all([this.dispatcher.stop(), this.tasks.stop(), this.authoring.stop()])
    await this.runner.idle()
    await this.changes.publish().catch(() => {})
  }

  #committed(key: DialogKey, entries: Entry[], { dialog, routed, watches }: DialogWrite): void {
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
    if (dialog.queued + routed.length > 0) this.#deliveryLoop.wake()
    if (watches.length > 0) this.#taskLoop.wake()
  }
}
