import { setTimeout as sleep } from 'node:timers/promises'

export const STOPPED = new Error('the service stopped')
const STOP_GRACE_MS = 5000

/** The leased jobs that this instance has under way. */
export class Running<Job> {
  readonly #jobs = new Map<Job, { controller: AbortController; done: Promise<void> }>()

  /** `onEnd` is called once a job has left the set. */
  constructor(private readonly onEnd: () => void) {}

  get size(): number {
    return this.#jobs.size
  }

  get jobs(): Job[] {
    return [...this.#jobs.keys()]
  }

  /** `work` must not reject. A controller makes its signal only when asked, so work that needs none pays nothing. */
  start(job: Job, work: (controller: AbortController) => Promise<void>): void {
    const controller = new AbortController()
    const done = work(controller).then(() => {
      this.#jobs.delete(job)
      this.onEnd()
    })
    this.#jobs.set(job, { controller, done })
  }

  abort(job: Job, reason: Error): void {
    this.#jobs.get(job)?.controller.abort(reason)
  }

  async ended(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map(({ done }) => done))
  }

  /** Lets jobs finish for a moment, then aborts the rest. `cutOff` is for those that listen to another signal. */
  async stop(cutOff?: () => void): Promise<void> {
    await Promise.race([this.ended(), sleep(STOP_GRACE_MS, undefined, { ref: false })])
    cutOff?.()
    for (const job of this.jobs) this.abort(job, STOPPED)
    await this.ended()
  }
}
