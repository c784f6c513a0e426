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
}

const ERROR_PAUSE_MS = 500

/** Background work in rounds that never overlap. A round answers true if there may be more to do at once. */
export class Loop {
  #running: Promise<void> | null = null
  #isStopped = false
  #isWoken = false
  #endPause: (() => void) | null = null

  constructor(
    private readonly options: LoopOptions,
    private readonly round: () => Promise<boolean>,
  ) {}

  start(): void {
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
    const { name, idleMs, restMs = 1, log } = this.options
    let isFailing = false
    while (!this.#isStopped) {
      this.#isWoken = false
      let hasMore = false
      try {
        hasMore = await this.round()
        if (isFailing) log.info(`${name} recovered`)
        isFailing = false
      } catch (error) {
        // Once for each outage, not for each round.
        if (!isFailing) log.error(describeError(error), `${name} failed, and will keep trying`)
        isFailing = true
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
