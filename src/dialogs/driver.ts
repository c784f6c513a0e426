import type { Wiring } from '../../machines/dialog/context.js'
import { nextTimer } from '../../machines/durable.js'
import type { Team } from '../../machines/team.js'
import type { Settings } from '../contract/settings.js'
import type { Stopwatch } from '../planning/propose.js'
import { type Input, namedPlanIdOf, receiptKeyOf, type StoredReceipt } from './input.js'
import type { StoredPlan } from './may-send.js'
import type { DialogState } from './state.js'
import { type Applied, hasDueTimer, type StepResult, step } from './step.js'

export interface DriverOptions {
  dialogId: string
  settings: Settings
  wiring?: Wiring | undefined
  /** A UUID for each step. */
  nonce(): string
  time?: Stopwatch
}

/** What the dialog's past holds. It is asked only for what an input names. */
export interface Archive {
  plan(planId: string): StoredPlan | null | undefined
  /** From before the driver's first step. */
  receipt?(key: string): StoredReceipt | null
}

const TIMER: Input = { kind: 'timer' }

/** Takes one dialog from step to step, for live traffic, replay and tests alike. */
export class DialogDriver {
  constructor(
    public state: DialogState,
    /** The action plan that the dialog is on, or that the next input would start. */
    public team: Team | null,
    private readonly options: DriverOptions,
    /** Those that its steps have put on record. */
    readonly receipts = new Map<string, StoredReceipt>(),
  ) {}

  /**
   * Call it before an input, and after one for the notice that it may cause. Each timer is kept before `onFired` hears
   * of it. A replay says when each was noticed.
   */
  fireDueTimers(nowMs: number, onFired: (fired: Applied) => void, noticedMs?: (dueMs: number) => number): void {
    while (hasDueTimer(this.state, nowMs)) {
      const atMs = noticedMs?.(nextTimer(this.state.timers)?.dueMs ?? nowMs) ?? nowMs
      const fired = this.#step(TIMER, atMs, null, null) as Applied
      this.keep(fired)
      onFired(fired)
    }
  }

  /** What the input would do. Nothing changes until `keep`. */
  decide(input: Input, nowMs: number, archive: Archive): StepResult {
    const key = receiptKeyOf(input)
    const planId = namedPlanIdOf(input)
    const receipt = key === null ? null : (this.receipts.get(key) ?? archive.receipt?.(key))
    return this.#step(input, nowMs, receipt ?? null, planId === null ? null : (archive.plan(planId) ?? null))
  }

  keep({ state, receipt, receiptKey: key }: Applied): void {
    this.state = state
    if (receipt && key !== null) this.receipts.set(key, receipt)
  }

  #step(input: Input, nowMs: number, receipt: StoredReceipt | null, namedPlan: StoredPlan | null): StepResult {
    const { dialogId, settings, wiring, nonce, time } = this.options
    const { state, team } = this
    return step(state, input, { dialogId, settings, wiring, nowMs, nonce: nonce(), team, time, receipt, namedPlan })
  }
}
