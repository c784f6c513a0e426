import { setTimeout as sleep } from 'node:timers/promises'
import { overloaded } from '../../contract/problem.js'
import { keyOf } from '../../dialogs/state.js'
import { type BatchOptions, type Group, runBatch } from './batch.js'
import { digest, type Job, lookupFor, type Outcome, type Submission } from './job.js'

const MAX_BATCH_JOBS = 128
const MAX_BATCH_CHARS = 4 * 1024 * 1024
/** A job that has not started by now never will, so its 503 means that nothing was stored. */
const MAX_WAIT_MS = 3000
const MAX_CONFLICT_PAUSE_MS = 8

/** Inputs that arrive together share one read and one write. A dialog is in one batch at a time. */
export class Runner {
  #waiting = new Map<string, Job[]>()
  readonly #busy = new Set<string>()
  #batchesInFlight = 0
  #isScheduled = false

  /** With two batches in flight, this process plans one while the database writes the other. */
  constructor(
    private readonly options: BatchOptions,
    private readonly maxBatchesInFlight: number,
  ) {}

  /** Resolves after the commit. */
  submit(submission: Submission): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const { key, input, isDryRun, idempotency } = submission
      const lookup = lookupFor(submission)
      const requestHash = idempotency && digest(idempotency.body)
      const job: Job = { key, input, isDryRun, lookup, requestHash, receivedMs: performance.now(), resolve, reject }
      const name = keyOf(key)
      const queue = this.#waiting.get(name)
      if (queue) queue.push(job)
      else this.#waiting.set(name, [job])
      this.#schedule()
    })
  }

  async idle(): Promise<void> {
    while (this.#waiting.size > 0 || this.#busy.size > 0) await sleep(5)
  }

  #schedule(): void {
    if (this.#isScheduled) return
    this.#isScheduled = true
    // After this turn's I/O, so that every request already on a socket joins the batch.
    setImmediate(() => {
      this.#isScheduled = false
      while (this.#batchesInFlight < this.maxBatchesInFlight) {
        const groups = this.#take()
        if (groups.length === 0) return
        void this.#run(groups)
      }
    })
  }

  #take(): Group[] {
    const groups: Group[] = []
    const expiredMs = performance.now() - MAX_WAIT_MS
    let jobs = 0
    let chars = 0
    const hasRoom = (): boolean => jobs < MAX_BATCH_JOBS && chars < MAX_BATCH_CHARS
    // A fresh map each time: one that is deleted from keeps its old entries reachable, until they reach the old heap.
    const untouched = new Map<string, Job[]>()
    const unfinished: [string, Job[]][] = []
    for (const [name, queue] of this.#waiting) {
      if (!hasRoom() || this.#busy.has(name)) {
        untouched.set(name, queue)
        continue
      }
      const group: Job[] = []
      while (queue.length > 0 && hasRoom()) {
        const job = queue.shift() as Job
        if (job.receivedMs < expiredMs) job.reject(overloaded())
        else {
          group.push(job)
          jobs++
          chars += job.input.kind === 'timer' ? 0 : job.input.json.length
        }
      }
      if (queue.length > 0) unfinished.push([name, queue])
      if (group.length === 0) continue
      this.#busy.add(name)
      groups.push(group as Group)
    }
    // To the back, so that one flooded dialog cannot fill every batch.
    for (const [name, queue] of unfinished) untouched.set(name, queue)
    this.#waiting = untouched
    return groups
  }

  async #run(groups: Group[]): Promise<void> {
    this.#batchesInFlight++
    const conflicts = new Set(await runBatch(groups, this.options))
    this.#batchesInFlight--
    for (const group of groups) {
      const name = keyOf(group[0].key)
      if (conflicts.has(group)) this.#retry(name, group)
      else this.#busy.delete(name)
    }
    if (this.#waiting.size > 0) this.#schedule()
  }

  #retry(name: string, group: Group): void {
    this.options.metrics.conflicts.inc()
    // Jitter, or two instances could keep meeting.
    setTimeout(() => {
      this.#waiting.set(name, [...group, ...(this.#waiting.get(name) ?? [])])
      this.#busy.delete(name)
      this.#schedule()
    }, Math.random() * MAX_CONFLICT_PAUSE_MS)
  }
}
