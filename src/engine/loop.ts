import { setTimeout as sleep } from 'node:timers/promises'
import { describeError } from '../store/errors.js'
import type { Log } from '../telemetry/log.js'

export interface LoopOptions {
  name: string
  /** The pause after a round that found nothing more to do. */
  idleMs: number
  /** The pause after any round. PGlite's queries would otherwise starve the event loop. */
  restMs?: number
  log: Log
  onFailure?(error: unknown): void
}

const ERROR_PAUSE_MS = 500
const STUCK_AFTER_MS = 30_000

/** Background work in rounds that never overlap. A round answers true if there may be more to do at once. */
export class Loop {
  #running: Promise<void> | null = null
  #isStopped = false
  #isWoken = false
  #soundAtMs = 0
  #endPause: (() => void) | null = null

  constructor(
    private readonly options: LoopOptions,
    private readonly round: () => Promise<boolean>,
  ) {}

  get name(): string {
    return this.options.name
  }

  /** No round has ended well for too long, whether it hangs or keeps failing. `atMs` is on the monotonic clock. */
  isStuck(atMs: number): boolean {
    return this.#running !== null && atMs - this.#soundAtMs > this.options.idleMs + STUCK_AFTER_MS
  }

  start(): void {
    this.#soundAtMs = performance.now()
    this.#running ??= this.#run()
  }

  wake(): void {
    this.#isWoken = true
    this.#endPause?.()
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    this.wake()
    await this.#running
  }

  async #run(): Promise<void> {
    const { name, idleMs, restMs = 1, log, onFailure } = this.options
    let isFailing = false
    while (!this.#isStopped) {
      this.#isWoken = false
      let hasMore = false
      try {
        hasMore = await this.round()
        this.#soundAtMs = performance.now()
        if (isFailing) log.info(`${name} recovered`)
        isFailing = false
      } catch (error) {
        // Once for each outage, not for each round.
        if (!isFailing) log.error(describeError(error), `${name} failed, and will keep trying`)
        isFailing = true
        onFailure?.(error)
      }
      await sleep(isFailing ? ERROR_PAUSE_MS : restMs)
      if (!hasMore && !this.#isWoken) await this.#pause(idleMs)
    }
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms)
      this.#endPause = () => {
        clearTimeout(timer)
        resolve()
      }
    })
  }
}
