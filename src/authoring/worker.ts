import { nextTimer } from '../../machines/durable.js'
import type { Stepped } from '../action-plans/authoring.js'
import type { Links } from '../connections/links.js'
import { Running } from '../engine/running.js'
import { describeError } from '../store/errors.js'
import { commitAuthoring } from '../store/tenants/action-plans.js'
import { type LeasedPlan, leasePlan, listDuePlans, moveLeaseEnd } from '../store/tenants/authoring-leases.js'
import { askModel } from './ask.js'
import { writeOf } from './commit.js'
import { authorOf, isCalling, type PlanState, readPlanState } from './state.js'
import { type PlanInput, stepPlan } from './step.js'

const LEASE_MS = 15_000
const CALLS_PER_TENANT = 2
const OVERTAKEN = new Error('the plan was changed, or another instance has taken over')
/** It counts as a failed call, so that a fault of our own cannot spend the tenant's credit without end. */
const OWN_FAULT: PlanInput = {
  type: 'call.failed',
  error: "The service failed at this step. The cause is in the service's log.",
  isFinal: false,
  retryAfterMs: 0,
}

/** Takes the steps that are due, each under a lease and with one commit. */
export class AuthoringWorker {
  readonly #running: Running<LeasedPlan>

  constructor(
    private readonly links: Links,
    onStepEnd: () => void,
  ) {
    this.#running = new Running(onStepEnd)
  }

  /** Renews the leases of the steps under way, and starts those that are due. True if it started any. */
  async round(): Promise<boolean> {
    const { store, now } = this.links.host
    for (const plan of this.#running.jobs) {
      if (!(await moveLeaseEnd(store.db, plan, now() + LEASE_MS))) this.#running.abort(plan, OVERTAKEN)
    }
    let hasStarted = false
    for (const key of await listDuePlans(store.db, now(), CALLS_PER_TENANT)) {
      const busy = this.#running.jobs.filter(({ tenantId }) => tenantId === key.tenantId)
      const plan = busy.length < CALLS_PER_TENANT && (await leasePlan(store.db, key, now(), now() + LEASE_MS))
      if (!plan) continue
      this.#running.start(plan, ({ signal }) => this.#take(plan, signal).catch((error) => this.#report(plan, error)))
      hasStarted = true
    }
    return hasStarted
  }

  /** Takes the steps that are due to their end. True if there were any. */
  async runOnce(): Promise<boolean> {
    const hasStarted = await this.round()
    await this.#running.ended()
    return hasStarted
  }

  /** A call may finish for a moment, since it has been paid for. */
  stop(): Promise<void> {
    return this.#running.stop()
  }

  /** If it throws, the lease runs out and the step is taken again. */
  async #take(plan: LeasedPlan, signal: AbortSignal): Promise<void> {
    const { store, log, now } = this.links.host
    const { tenantId, name, revision } = plan
    const before = readPlanState(plan.state)
    const stepped = await this.#step(plan, before, signal).catch((error) => {
      this.#report(plan, error)
      return stepPlan(before, OWN_FAULT, now())
    })
    if (!stepped) return void (await moveLeaseEnd(store.db, plan, now()))
    const isStored = await commitAuthoring(store.db, { tenantId, name }, revision, writeOf(before, stepped, now()))
    const { error } = authorOf(stepped.state).context
    // Not the error itself, whose findings may quote the owner.
    if (isStored && error) log.warn({ tenant_id: tenantId, action_plan: name }, 'a model gave up on an action plan')
  }

  /** Null for a call that was cut short, which is no fault of the model's. */
  async #step(plan: LeasedPlan, state: PlanState, signal: AbortSignal): Promise<Stepped<PlanState> | null> {
    const { now } = this.links.host
    const timer = nextTimer(authorOf(state).timers)
    if (timer) return stepPlan(state, { type: 'timer', name: timer.name }, now())
    // An instance of an earlier release writes a plan without clearing its due time.
    if (!isCalling(state)) return { state, approved: null }
    const input = await askModel(this.links, plan, state, signal)
    return signal.aborted && input.type === 'call.failed' ? null : stepPlan(state, input, now())
  }

  #report({ tenantId, name }: LeasedPlan, error: unknown): void {
    this.links.host.log.error({ tenant_id: tenantId, action_plan: name, ...describeError(error) }, 'authoring failed')
  }
}
