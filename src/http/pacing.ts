// When a request that has been let in may begin, and how long it has.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { overloaded } from '../contract/problem.js'
import { MAX_WAIT_MS } from '../engine/runner/job.js'
import { LARGE_CHARS, REST_CHECK_MS } from '../engine/thread-shares.js'
import { unavailable } from './problems.js'
import type { Call, Route } from './route.js'
import { Turns } from './turns.js'

/** Collectors give up at 10 s, and need time left to try again. */
const DEADLINE_MS = 4000
/** Half of the database's pool, so that a tenant's reads and saves leave connections for messages. */
const QUICK_AT_ONCE = 4
const SLOW_AT_ONCE = 16
/** Few, or a tenant's whole share could go on reading bodies that then wait too long to be planned. */
const LARGE_AT_ONCE = 8
const NAMED_TENANT = /"tenant_id"\s*:\s*"?([^",}]{1,200})/
/** No tenant's id holds a line break. */
const WITHOUT_KEY = '\n'

function withinDeadline(answer: Response | Promise<Response>, spentMs: number): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(unavailable()), DEADLINE_MS - spentMs)
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer))
  })
}

/** Whose share pays for parsing a body. Only a key for every tenant needs the guess, which decides nothing else. */
function payerOf({ tenantId, caller, text }: Call): string {
  if (tenantId || caller.tenantId !== null) return tenantId || caller.tenantId || WITHOUT_KEY
  const named = NAMED_TENANT.exec(text)?.[1]?.trim()
  // A copy, since a part of a string keeps the whole in memory.
  return named ? Buffer.from(named).toString() : `\n${caller.name}`
}

export class Pacing {
  readonly #quick = new Turns(QUICK_AT_ONCE)
  readonly #slow = new Turns(SLOW_AT_ONCE)
  readonly #large = new Turns(LARGE_AT_ONCE)
  readonly #starts = new Turns(1)

  /** `spentMs` of its deadline are gone already. */
  answer(route: Route, call: Call, spentMs: number): Response | Promise<Response> {
    const { ownerId, tenantId, text, runtime } = call
    const { shares } = runtime
    const takesTurns = ownerId !== '' && route.access !== 'provider' && !route.isBatched
    const isLarge = text.length > LARGE_CHARS
    if (!takesTurns && !isLarge) return route.isSlow ? route.handle(call) : withinDeadline(route.handle(call), spentMs)

    const payer = payerOf(call)
    const handle = (): Response | Promise<Response> => shares.timed(payer, text.length, () => route.handle(call))
    if (takesTurns) shares.hearFrom(tenantId)
    if (route.isSlow) return takesTurns ? this.#slow.run(ownerId, handle) : handle()

    const handleAndRender = async (): Promise<Response> => {
      // The runner times a batched input itself: the wait for its batch is others' work.
      const stop = shares.stopwatch(payer)
      try {
        return await handle()
      } finally {
        stop(call.storedChars + (takesTurns ? text.length : 0))
      }
    }
    const inTurn = async (): Promise<Response> => {
      await this.#mayStart(payer, call, isLarge, spentMs)
      return handleAndRender()
    }
    return withinDeadline(takesTurns ? this.#quick.run(ownerId, inTurn) : this.#large.run(payer, inTurn), spentMs)
  }

  /** One at a time, so that each sees what the one before it cost. What has waited too long is not begun. */
  #mayStart(payer: string, { runtime, receivedMs }: Call, isLarge: boolean, spentMs: number): Promise<void> {
    const lateMs = receivedMs + MAX_WAIT_MS - spentMs
    return this.#starts.run(payer, async () => {
      // Other requests get a turn of the event loop between two large ones.
      if (isLarge) await nextTurn()
      for (;;) {
        const restMs = runtime.shares.restMs(payer)
        if (performance.now() + restMs >= lateMs) throw overloaded()
        if (restMs === 0) return
        // A little longer, so that inputs which are parsed already go first.
        await sleep(restMs + 2 * REST_CHECK_MS)
      }
    })
  }
}
