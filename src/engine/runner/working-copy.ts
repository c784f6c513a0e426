import { randomUUID } from 'node:crypto'
import type { Team } from '../../../machines/team.js'
import { createsDialog } from '../../contract/events.js'
import { invalidInput, notFound, Problem } from '../../contract/problem.js'
import type { Entry, EntryRecord } from '../../dialogs/entry.js'
import { type Input, namedPlanIdOf, type StoredReceipt } from '../../dialogs/input.js'
import type { StoredPlan } from '../../dialogs/may-send.js'
import { accountOf } from '../../dialogs/prepare-message.js'
import { readRecord } from '../../dialogs/read-record.js'
import { type DialogKey, type DialogState, writeDialogState } from '../../dialogs/state.js'
import { type Applied, hasDueTimer, type StepEnvironment, type StepResult, step } from '../../dialogs/step.js'
import { dialogView } from '../../dialogs/view.js'
import type { Stopwatch } from '../../planning/propose.js'
import type { DialogWrite, EventRow } from '../../store/dialogs/commit-batch.js'
import type { LookupResult } from '../../store/dialogs/read-batch.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import type { TenantCache } from '../../tenants/tenant-cache.js'
import type { Job, Outcome } from './job.js'
import { dialogRow, eventRow } from './rows.js'

export interface BatchContext {
  tenant: Tenant
  cache: TenantCache
  nowMs: number
  time: Stopwatch
  queuesPlans: boolean
}

const TIMER: Input = { kind: 'timer' }

/** One dialog between a batch's read and its commit. Each job sees what the jobs before it did. */
export class WorkingCopy {
  readonly entries: Entry[] = []
  readonly #rows: EventRow[] = []
  readonly #receipts = new Map<string, StoredReceipt>()
  readonly #expected: number
  #team: Team | null

  constructor(
    private readonly key: DialogKey,
    private state: DialogState,
    team: Team | null,
    private readonly batch: BatchContext,
  ) {
    this.#expected = state.version
    this.#team = team
    // Overdue timers come first, and are stored even if every input is then refused.
    while (hasDueTimer(this.state, batch.nowMs)) this.#keep(this.#step(TIMER, {}) as Applied, null)
  }

  /** Throws the problem to answer with, leaving the copy as it was. */
  async run(job: Job, found: LookupResult): Promise<Outcome> {
    const { input, lookup } = job
    if (input.kind === 'timer') return this.#outcome('duplicate')
    const earlier = this.#earlierRecord(job, found)
    if (earlier) return this.#outcome('duplicate', readRecord(earlier))
    if (this.state.version === 0 && input.kind === 'event' && !createsDialog(input.event)) throw notFound('dialog')

    const { cache, tenant } = this.batch
    if (!this.state.memory.team) {
      const starting = cache.teamToStart(this.key.tenantId, tenant, accountOf(input, this.state.memory))
      this.#team = starting && (await starting)
    }
    const receipt = this.#receipts.get(lookup.receipt_key ?? '') ?? (found.receipt ? JSON.parse(found.receipt) : null)
    const result = this.#step(input, { receipt, namedPlan: this.#namedPlan(job, found) })

    if (result.status === 'duplicate') return this.#outcome('duplicate')
    if (result.status === 'refused') {
      const { code, detail, allowed } = result.refusal
      throw new Problem(409, code, detail, { allowed, dialog: dialogView(this.key, this.state, this.#team) })
    }
    if (!job.isDryRun) this.#keep(result, job)
    return this.#outcome('applied', result.entry.record, result.state)
  }

  /** Null when nothing changed. */
  toWrite(): DialogWrite | null {
    if (this.#rows.length === 0) return null
    const queued = this.#rows.filter((row) => row.columns.plan_id).length
    return {
      dialog: dialogRow(this.key, this.#expected, this.state, queued),
      state: writeDialogState(this.state),
      events: this.#rows,
      receipts: [...this.#receipts].map(([key, receipt]) => ({
        key,
        is_kept: receipt.status === 'kept',
        receipt: JSON.stringify(receipt),
      })),
    }
  }

  #step(input: Input, known: Partial<StepEnvironment>): StepResult {
    const { tenant, nowMs, time } = this.batch
    const { dialogId } = this.key
    return step(this.state, input, {
      dialogId,
      settings: tenant.settings,
      nowMs,
      nonce: randomUUID(),
      team: this.#team,
      time,
      ...known,
    })
  }

  #keep(result: Applied, job: Job | null): void {
    this.#rows.push(eventRow(result, job, this.batch.queuesPlans))
    this.entries.push(result.entry)
    this.state = result.state
    if (result.receipt && job?.lookup.receipt_key) this.#receipts.set(job.lookup.receipt_key, result.receipt)
  }

  #outcome(status: Outcome['status'], record?: EntryRecord, state: DialogState = this.state): Outcome {
    return {
      status,
      plan: record?.plan ?? null,
      rules: record?.rules ?? [],
      dialog: dialogView(this.key, state, this.#team),
    }
  }

  #earlierRecord({ lookup, requestHash }: Job, found: LookupResult): string | null | undefined {
    if (lookup.request_key) {
      const local = this.#rows.find((row) => row.columns.request_key === lookup.request_key)
      const firstHash = local?.columns.request_hash ?? found.request_hash?.replaceAll('-', '')
      if (firstHash === requestHash) return local?.record ?? found.request_record
      if (firstHash)
        throw invalidInput(
          [{ path: 'Idempotency-Key', message: 'was already used with another body' }],
          'idempotency_key_reused',
        )
    }
    return (
      lookup.message_key &&
      (found.repeated ?? this.#rows.find((row) => row.columns.message_key === lookup.message_key)?.record)
    )
  }

  #namedPlan({ input, lookup: { plan_seq: seq } }: Job, found: LookupResult): StoredPlan | null {
    // A plan's id is known outside only after its commit, so it cannot be in this batch.
    const plan = found.plan_record ? readRecord(found.plan_record).plan : null
    if (!seq || plan?.plan_id !== namedPlanIdOf(input)) return null
    return { seq, plan, author: found.plan_author as StoredPlan['author'] }
  }
}
