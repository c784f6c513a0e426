import { setMaxListeners } from 'node:events'
import { STOPPED } from '../engine/running.js'

export const ATTEMPT_TIMEOUT_MS = 15_000
const TIMED_OUT = new Error(`no answer in ${ATTEMPT_TIMEOUT_MS / 1000} s`)

/** The signals that end attempts. Attempts that start together share one, and so one timer. */
export class Deadlines {
  readonly #timers = new Map<AbortController, NodeJS.Timeout>()
  readonly #stop = new AbortController()

  constructor() {
    setMaxListeners(0, this.#stop.signal)
  }

  /** For attempts with no deadline but the service's stop. */
  get stop(): AbortSignal {
    return this.#stop.signal
  }

  /** It is aborted even after its attempts have ended, which frees a connection whose answer never finishes. */
  start(): AbortSignal {
    if (this.stop.aborted) return this.stop
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    this.#timers.set(controller, setTimeout(() => this.#abort(controller, TIMED_OUT), ATTEMPT_TIMEOUT_MS).unref())
    return controller.signal
  }

  abortAll(): void {
    this.#stop.abort(STOPPED)
    for (const controller of this.#timers.keys()) this.#abort(controller, STOPPED)
  }

  #abort(controller: AbortController, reason: Error): void {
    clearTimeout(this.#timers.get(controller))
    this.#timers.delete(controller)
    controller.abort(reason)
  }
}
