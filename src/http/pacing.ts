// When a request that has been let in may begin, and how long it has.
// An input is never held before the runner has it, since a later one could then pass it.
import { setTimeout as sleep } from 'node:timers/promises'
import { overloaded } from '../contract/problem.js'
import { MAX_WAIT_MS } from '../engine/runner/job.js'
import { LARGE_CHARS, REST_CHECK_MS } from '../engine/thread-shares.js'
import { Turns } from '../engine/turns.js'
import { unavailable } from './problems.js'
import type { Call, Route } from './route.js'

/** Collectors give up at 10 s, and need time left to try again. */
const DEADLINE_MS = 4000
/** Half of the database's pool, so that a tenant's reads and saves leave connections for messages. */
const QUICK_AT_ONCE = 4
const SLOW_AT_ONCE = 16
/** Parsing is about a fifth of an input's cost, so a share gets through this much within the time that an input may wait. */
const MAX_PARSED_MS = 120
const NAMED_TENANT = /"tenant_id"\s*:([^,}]{1,200})/

/** One sender's large bodies that are parsed and not yet answered. */
interface Parsed {
  payer: string
  count: number
  costMs: number
}

function withinDeadline(answer: Response | Promise<Response>, spentMs: number): Promise<Response> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(unavailable()), DEADLINE_MS - spentMs)
    Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer))
  })
}

/** Tells apart the tenants of a key for all of them, before the body is parsed. Nobody is charged by it. */
function senderOf({ tenantId, caller, payer, text }: Call): string {
  return tenantId || caller.tenantId !== null ? payer : JSON.stringify([payer, NAMED_TENANT.exec(text)?.[1]])
}

/** Charges what the route does before it first waits, which is where it parses the body. */
function begin(route: Route, call: Call): { answer: Promise<Response>; costMs: number } {
  const stop = call.runtime.shares.stopwatch()
  const answer = (async () => route.handle(call))()
  return { answer, costMs: stop(call.payer, call.text.length) }
}

/** Throws if the rest would end too late for the request to begin. */
async function rested({ runtime, payer }: Call, lateMs: number): Promise<void> {
  for (;;) {
    const restMs = runtime.shares.restMs(payer)
    if (performance.now() + restMs >= lateMs) throw overloaded()
    if (restMs === 0) return
    // A little longer, so that the tenant's inputs go first.
    await sleep(restMs + 2 * REST_CHECK_MS)
  }
}

export class Pacing {
  readonly #quick = new Turns(QUICK_AT_ONCE)
  readonly #slow = new Turns(SLOW_AT_ONCE)
  readonly #starts = new Turns(1)
  readonly #parsed = new Map<string, Parsed>()

  /** `spentMs` of its deadline are gone already. */
  answer(route: Route, call: Call, spentMs: number): Response | Promise<Response> {
    const { ownerId, payer, text, runtime } = call
    const takesTurns = ownerId !== '' && route.access !== 'provider' && !route.isBatched
    if (takesTurns) runtime.shares.hearFrom(payer)
    if (route.isSlow) return takesTurns ? this.#slow.run(ownerId, () => begin(route, call).answer) : route.handle(call)
    if (!takesTurns && text.length <= LARGE_CHARS) return withinDeadline(route.handle(call), spentMs)
    const lateMs = performance.now() + MAX_WAIT_MS - spentMs
    return withinDeadline(
      takesTurns
        ? this.#quick.run(ownerId, () => this.#afterRest(route, call, lateMs))
        : this.#withLargeBody(route, call, lateMs),
      spentMs,
    )
  }

  /** They start in order. Once the share runs out they also end in order, so that each sees what the last one cost. */
  async #afterRest(route: Route, call: Call, lateMs: number): Promise<Response> {
    const { shares } = call.runtime
    const { answer } = await this.#starts.run(call.payer, async () => {
      await rested(call, lateMs)
      const begun = begin(route, call)
      if (shares.isRunningOut(call.payer)) await begun.answer
      return begun
    })
    return answer
  }

  async #withLargeBody(route: Route, call: Call, lateMs: number): Promise<Response> {
    const { shares } = call.runtime
    const sender = senderOf(call)
    const parsed = this.#parsed.get(sender) ?? { payer: call.payer, count: 0, costMs: 0 }
    // Or its whole share would go on parsing bodies that then wait too long to be planned.
    if (parsed.costMs > MAX_PARSED_MS && shares.isRunningOut(parsed.payer)) throw overloaded()
    const { answer, costMs } = begin(route, call)
    this.#parsed.set(sender, parsed)
    parsed.payer = call.payer
    parsed.count++
    parsed.costMs += costMs
    const [{ status }] = await Promise.allSettled([answer])
    // The runner has paced what it answered. Anything else is paced by holding its answer.
    const isPaced = route.isBatched && status === 'fulfilled'
    const restMs = isPaced ? 0 : Math.min(shares.restMs(call.payer), lateMs - performance.now())
    if (restMs > 0) await sleep(restMs)
    parsed.costMs -= costMs
    if (--parsed.count === 0) this.#parsed.delete(sender)
    return answer
  }
}
