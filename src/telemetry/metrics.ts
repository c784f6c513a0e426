import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client'
import type { Plan } from '../../machines/vocabulary.js'

const STEP_BUCKETS = [0.00005, 0.0002, 0.001, 0.0025, 0.01, 0.05, 0.2, 1]
const LAG_BUCKETS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60]

export interface Backlog {
  /** Every kind, so that a gauge falls back to zero. */
  waits: { kind: string; count: number }[]
  pending: number
  dead: number
  oldestPendingMs: number | null
}

export class Metrics {
  readonly #registry = new Registry()
  readonly #plans = this.#counter('plans_total', 'Plans committed', ['mode', 'goal'])
  readonly #steps = this.#histogram(
    'step_duration_seconds',
    'Time in each planning step, and in each batch read and commit',
    STEP_BUCKETS,
    ['step'],
  )
  readonly timerLag = this.#histogram('timer_lag_seconds', 'From when a timer was due to its commit', LAG_BUCKETS)
  readonly deliveries = this.#counter('delivery_attempts_total', 'Attempts to deliver a plan', ['outcome'])
  readonly problems = this.#counter('problems_total', 'Requests answered with a problem document', ['code'])
  readonly conflicts = this.#counter('write_conflicts_total', 'Writes that lost to another instance and were retried')
  readonly #waits = this.#gauge('open_waits', 'Dialogs by what they wait for, on all instances', ['kind'])
  readonly #depth = this.#gauge('outbox_depth', 'Undelivered plans, on all instances', ['status'])
  readonly #age = this.#gauge('outbox_oldest_age_seconds', 'Age of the oldest pending plan')
  readonly #up = this.#gauge('database_up', 'Whether the database answered this scrape')
  #hasProcessMetrics = false

  readonly time = <T>(step: string, run: () => T): T => {
    const startMs = performance.now()
    const result = run()
    this.observeStep(step, startMs)
    return result
  }

  observeStep(step: string, startMs: number): void {
    this.#steps.observe({ step }, (performance.now() - startMs) / 1000)
  }

  countPlan(plan: Plan): void {
    this.#plans.inc({ mode: plan.operator_mode, goal: plan.response_goal?.type ?? 'none' })
  }

  /** `backlog` is null while the database is away, which is when a scrape is needed most. */
  scrape(backlog: Backlog | null, nowMs: number): Promise<string> {
    if (!this.#hasProcessMetrics) collectDefaultMetrics({ register: this.#registry })
    this.#hasProcessMetrics = true
    this.#up.set(backlog ? 1 : 0)
    if (backlog) {
      for (const { kind, count } of backlog.waits) this.#waits.set({ kind }, count)
      this.#depth.set({ status: 'pending' }, backlog.pending)
      this.#depth.set({ status: 'dead' }, backlog.dead)
      this.#age.set(Math.max(0, nowMs - (backlog.oldestPendingMs ?? nowMs)) / 1000)
    }
    return this.#registry.metrics()
  }

  #options(
    name: string,
    help: string,
    labelNames: string[],
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `planner_${name}`, help, labelNames, registers: [this.#registry] }
  }

  #counter(name: string, help: string, labels: string[] = []): Counter {
    return new Counter(this.#options(name, help, labels))
  }

  #gauge(name: string, help: string, labels: string[] = []): Gauge {
    return new Gauge(this.#options(name, help, labels))
  }

  #histogram(name: string, help: string, buckets: number[], labels: string[] = []): Histogram {
    return new Histogram({ ...this.#options(name, help, labels), buckets })
  }
}
