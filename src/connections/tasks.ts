import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { backoffMs } from '../delivery/retry-policy.js'
import { Running, STOPPED } from '../engine/running.js'
import { claimTasks, renewTasks, settleTasks, type Task, type TaskEnd, type Work } from '../store/connections/tasks.js'
import { describeError } from '../store/errors.js'
import { Busy } from '../store/shares.js'
import type { Links } from './links.js'
import { ProviderError } from './provider.js'
import { runTask } from './task-work.js'

/** Short, since no client is heard until a dead instance's lease on a poll has run out. */
const LEASE_MS = 10_000
const RENEWAL_MS = 1000
/** For each connection. */
const LIMITS: Record<Work, number> = { set_up: 1, poll: 1, watch: 8 }
const LONGEST_POLL_PAUSE_MS = 15_000
/** About a day of the longest pauses. */
const MAX_WATCH_ATTEMPTS = 400
const REPLACED = new Error('the connection was changed, or another instance has taken over')

/** Runs connections' tasks under leases, so that each runs on one instance at a time. */
export class Tasks {
  readonly #running = new Running<Task>(() => this.links.host.wakeTasks())
  readonly #busy = new Busy()
  #ended: TaskEnd[] = []
  #renewedMs = 0

  constructor(private readonly links: Links) {}

  /** Records the tasks that have ended and starts those that are due. True if it started any. */
  async round(only?: Work[]): Promise<boolean> {
    const { store, now } = this.links.host
    await this.#settle()
    await this.#renew()
    const nowMs = now()
    const claimed = await claimTasks(store.db, {
      nowMs,
      untilMs: nowMs + LEASE_MS,
      lease: randomUUID(),
      limits: JSON.stringify(LIMITS, only),
      busy: this.#busy.json,
    })
    for (const task of claimed) this.#running.start(task, ({ signal }) => this.#run(task, signal, !only))
    return claimed.length > 0
  }

  /** Runs what is due of these kinds once, and records it. True if there was any. */
  async runOnce(...works: Work[]): Promise<boolean> {
    const hasStarted = await this.round(works)
    await this.#running.ended()
    await this.#settle()
    return hasStarted
  }

  /** Polls end at once. The rest may finish for a moment, since a card cut off on its way would be sent again. */
  async stop(): Promise<void> {
    for (const task of this.#running.jobs) if (task.work === 'poll') this.#running.abort(task, STOPPED)
    await this.#running.stop()
    await this.#settle().catch((error) => this.links.host.log.warn(describeError(error), 'some tasks will run again'))
  }

  async #settle(): Promise<void> {
    const { store, now } = this.links.host
    const ends = this.#ended.slice()
    if (ends.length === 0) return
    const locked = await settleTasks(store.db, ends, now())
    this.#ended = [...locked, ...this.#ended.slice(ends.length)]
  }

  /** This is also how a long poll learns that its connection was saved or deleted, on any instance. */
  async #renew(): Promise<void> {
    const { store, now } = this.links.host
    const tasks = this.#running.jobs
    if (tasks.length === 0 || now() - this.#renewedMs < RENEWAL_MS) return
    this.#renewedMs = now()
    const held = await renewTasks(store.db, tasks, this.#renewedMs + LEASE_MS)
    for (const task of tasks) {
      if (!held.has(task) || (held.get(task) && task.work !== 'watch')) this.#running.abort(task, REPLACED)
    }
  }

  async #run(task: Task, signal: AbortSignal, keepsPolling: boolean): Promise<void> {
    // A poll's chats are answered side by side.
    setMaxListeners(0, signal)
    this.#busy.add(task.work + task.share, 1)
    const next = await runTask(this.links, task, signal, keepsPolling).then(
      (work) => work && { work, dueMs: this.links.host.now(), attempts: 0 },
      (error) => this.#afterFailure(task, error, signal),
    )
    this.#ended.push({ task, next })
    this.#busy.add(task.work + task.share, -1)
  }

  #afterFailure({ tenantId, name, work, attempts }: Task, error: unknown, signal: AbortSignal): TaskEnd['next'] {
    const { now, log } = this.links.host
    if (signal.aborted) return { work, dueMs: now(), attempts }
    const fault = error instanceof ProviderError ? error.fault : null
    if (!fault) log.error({ tenant_id: tenantId, connection: name, work, ...describeError(error) }, 'a task failed')
    // Any other refusal, such as a bot that was removed from its chat, ends once the owner puts it right.
    if (work === 'watch' && ((fault?.isFinal && fault.isAboutDialog) || attempts >= MAX_WATCH_ATTEMPTS)) return null
    const pauseMs = Math.min(backoffMs(attempts, Math.random()), work === 'watch' ? Infinity : LONGEST_POLL_PAUSE_MS)
    return { work, dueMs: Math.ceil(now() + Math.max(pauseMs, fault?.retryAfterMs ?? 0)), attempts: attempts + 1 }
  }
}
