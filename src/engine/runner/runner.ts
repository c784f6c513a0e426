import { setTimeout as sleep } from 'node:timers/promises'
import { keyOf } from '../../dialogs/state.js'
import { REST_CHECK_MS } from '../thread-shares.js'
import { Batch, type BatchOptions } from './batch.js'
import { digest, type Group, lookupFor, type Outcome, type Submission } from './job.js'
import { JobQueue } from './queue.js'
import { RecentDialogs } from './recent-dialogs.js'

const MAX_CONFLICT_PAUSE_MS = 8

/** Inputs that arrive together share one write, and at most one read. A dialog is in one batch at a time. */
export class Runner {
  readonly #queue = new JobQueue()
  readonly #recent: RecentDialogs
  #batchesInFlight = 0
  #isScheduled = false
  #restCheck: NodeJS.Timeout | undefined

  /** With two batches in flight, this process plans one while the database writes the other. */
  constructor(
    private readonly options: BatchOptions,
    private readonly maxBatchesInFlight: number,
  ) {
    this.#recent = new RecentDialogs(options.cache)
  }

  /** Resolves after the commit. */
  submit(submission: Submission): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const { key, input, isDryRun, idempotency } = submission
      const lookup = lookupFor(submission)
      const requestHash = idempotency && digest(idempotency.body)
      const receivedMs = performance.now()
      this.options.shares.hearFrom(key.tenantId)
      this.#queue.add({ key, name: keyOf(key), input, isDryRun, lookup, requestHash, receivedMs, resolve, reject })
      this.#schedule()
    })
  }

  async idle(): Promise<void> {
    while (!this.#queue.isIdle) await sleep(5)
  }

  #schedule(): void {
    if (this.#isScheduled || !this.#queue.hasWaiting) return
    this.#isScheduled = true
    // After this turn's I/O, so that every request already on a socket joins the batch.
    setImmediate(() => {
      this.#isScheduled = false
      while (this.#batchesInFlight < this.maxBatchesInFlight) {
        const groups = this.#queue.take(this.#isResting)
        if (groups.length === 0) return
        void this.#run(groups)
      }
    })
  }

  /** Nothing else may happen by the end of a rest, so the queue is looked at again. */
  readonly #isResting = (tenantId: string): boolean => {
    if (this.options.shares.restMs(tenantId) === 0) return false
    this.#restCheck ??= setTimeout(() => {
      this.#restCheck = undefined
      this.#schedule()
    }, REST_CHECK_MS)
    return true
  }

  async #run(groups: Group[]): Promise<void> {
    this.#batchesInFlight++
    const batch = new Batch(this.options, this.#recent)
    await batch.run(groups)
    this.#batchesInFlight--
    for (const group of groups) {
      if (batch.conflicts.has(group)) this.#retry(group)
      else this.#queue.release(group, batch.unanswered(group))
    }
    // A large dialog can fill a batch. Those that it crowded out must lead the next.
    const served = groups.filter((group) => batch.unanswered(group).length < group.length)
    if (served.length < groups.length) for (const group of served) this.#queue.sendBack(group)
    this.#schedule()
  }

  #retry(group: Group): void {
    this.options.metrics.conflicts.inc()
    // Jitter, or two instances could keep meeting.
    setTimeout(() => {
      this.#queue.release(group, group)
      this.#schedule()
    }, Math.random() * MAX_CONFLICT_PAUSE_MS)
  }
}
