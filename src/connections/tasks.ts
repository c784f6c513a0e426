import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { STOPPED } from '../delivery/deadlines.js'
import { STOP_GRACE_MS } from '../delivery/dispatcher.js'
import { backoffMs } from '../delivery/retry-policy.js'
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

interface Running {
  controller: AbortController
  done: Promise<void>
}

/** Runs connections' tasks under leases, so that each runs on one instance at a time. */
export class Tasks {
  readonly #running = new Map<Task, Running>()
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
    for (const task of claimed) this.#start(task, !only)
    return claimed.length > 0
  }

  /** Runs what is due of these kinds once, and records it. True if there was any. */
  async runOnce(...works: Work[]): Promise<boolean> {
    const hasStarted = await this.round(works)
    await this.#allEnded()
    await this.#settle()
    return hasStarted
  }

  /** Polls end at once. The rest may finish for a moment, since a card cut off on its way would be sent again. */
  async stop(): Promise<void> {
    for (const [{ work }, { controller }] of this.#running) if (work === 'poll') controller.abort(STOPPED)
    await Promise.race([this.#allEnded(), sleep(STOP_GRACE_MS, undefined, { ref: false })])
    for (const { controller } of this.#running.values()) controller.abort(STOPPED)
    await this.#allEnded()
    await this.#settle().catch((error) => this.links.host.log.warn(describeError(error), 'some tasks will run again'))
  }

  #allEnded(): Promise<unknown> {
    return Promise.all([...this.#running.values()].map(({ done }) => done))
  }

  async #settle(): Promise<void> {
    const { store, now } = this.links.host
    const ends = this.#ended.slice()
    if (ends.length === 0) return
    await settleTasks(store.db, ends, now())
    this.#ended = this.#ended.slice(ends.length)
  }

  /** This is also how a long poll learns that its connection was saved or deleted, on any instance. */
  async #renew(): Promise<void> {
    const { store, now } = this.links.host
    const running = [...this.#running]
    if (running.length === 0 || now() - this.#renewedMs < RENEWAL_MS) return
    this.#renewedMs = now()
    const tasks = running.map(([task]) => task)
    const held = await renewTasks(store.db, tasks, this.#renewedMs + LEASE_MS)
    for (const [task, { controller }] of running) {
      if (!held.has(task) || (held.get(task) && task.work !== 'watch')) controller.abort(REPLACED)
    }
  }

  #start(task: Task, keepsPolling: boolean): void {
    const { now, wakeTasks } = this.links.host
    const controller = new AbortController()
    // A poll's chats are answered side by side.
    setMaxListeners(0, controller.signal)
    this.#busy.add(task.work + task.share, 1)
    const done = runTask(this.links, task, controller.signal, keepsPolling)
      .then(
        (work) => work && { work, dueMs: now(), attempts: 0 },
        (error) => this.#afterFailure(task, error, controller.signal),
      )
      .then((next) => {
        this.#ended.push({ task, next })
        this.#running.delete(task)
        this.#busy.add(task.work + task.share, -1)
        wakeTasks()
      })
    this.#running.set(task, { controller, done })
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
