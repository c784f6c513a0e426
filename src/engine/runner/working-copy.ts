import { randomUUID } from 'node:crypto'
import { isPaymentRequest } from '../../../machines/action-list.js'
import type { Wiring } from '../../../machines/dialog/context.js'
import type { Team } from '../../../machines/team.js'
import type { DialogView } from '../../contract/answers.js'
import { createsDialog } from '../../contract/events.js'
import { invalidInput, notFound, Problem } from '../../contract/problem.js'
import { type Contact, contactAfter } from '../../contract/shown.js'
import { type Archive, DialogDriver } from '../../dialogs/driver.js'
import type { Entry, EntryRecord } from '../../dialogs/entry.js'
import { type StoredPlan, storedPlan } from '../../dialogs/may-send.js'
import { changedMarks, type Marks, marksOf } from '../../dialogs/needs.js'
import { accountOf } from '../../dialogs/prepare-message.js'
import { readRecord } from '../../dialogs/record.js'
import { termsOf } from '../../dialogs/search-terms.js'
import { type DialogKey, type DialogState, writeDialogState } from '../../dialogs/state.js'
import type { Applied, Clearance } from '../../dialogs/step.js'
import { type Beside, dialogView } from '../../dialogs/view.js'
import type { Stopwatch } from '../../planning/propose.js'
import type { DialogWrite, EventRow, RoutedRow } from '../../store/dialogs/dialog-write.js'
import type { LookupResult } from '../../store/dialogs/read-batch.js'
import { readVersion } from '../../store/dialogs/read-version.js'
import type { Db } from '../../store/store.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import type { TenantCache } from '../../tenants/tenant-cache.js'
import { wiringOf } from '../../tenants/wiring.js'
import type { Job, Outcome } from './job.js'
import { routedRows, watchRows } from './routing.js'
import { dialogRow, eventRow } from './rows.js'
import { compareVersions, type Sameness } from './versions.js'

export interface BatchContext {
  db: Db
  tenant: Tenant
  cache: TenantCache
  nowMs: number
  time: Stopwatch
  hasExecutor: boolean
}

export interface ReadDialog extends Beside {
  state: DialogState
  team: Team | null
  /** Its contact, marks and search terms are stored: it is neither new nor as the first release left it. */
  isListed: boolean
}

/** One dialog between a batch's read and its commit. Each job sees what the jobs before it did. */
export class WorkingCopy {
  readonly entries: Entry[] = []
  recordedChars = 0
  readonly #rows: EventRow[] = []
  readonly #routed: RoutedRow[] = []
  readonly #wiring: Wiring | undefined
  #contact: Contact
  readonly #driver: DialogDriver

  constructor(
    private readonly key: DialogKey,
    private readonly read: ReadDialog,
    private readonly batch: BatchContext,
  ) {
    this.#contact = read.contact
    const { tenant, nowMs, time } = batch
    this.#wiring = wiringOf(tenant, key.dialogId)
    this.#driver = new DialogDriver(read.state, read.team, {
      dialogId: key.dialogId,
      settings: tenant.settings,
      wiring: this.#wiring,
      nonce: randomUUID,
      time,
    })
    // Overdue timers come first, and are stored even if every input is then refused.
    this.#driver.fireDueTimers(nowMs, (fired) => this.#addEntry(fired, null))
  }

  /** Throws the problem to answer with, leaving the copy as it was. */
  async run(job: Job, found: LookupResult): Promise<Outcome> {
    let { input, lookup } = job
    const driver = this.#driver
    if (input.kind === 'timer') return this.#duplicate()
    const earlier = this.#earlierRecord(job, found)
    // An echo may have brought this id first. The plan must be marked as sent all the same, and the chart knows a repeat.
    if (earlier && input.kind === 'event' && input.event.type === 'reply.sent')
      input = { ...input, event: { ...input.event, external_id: undefined } }
    else if (earlier) {
      const sameness = await this.#sameness(job, found, earlier)
      if (sameness && 'repeats' in sameness) return this.#duplicate(readRecord(sameness.repeats))
      if (sameness && input.kind === 'message') input = { ...input, editOf: sameness.editOf }
      lookup = { ...lookup, message_key: sameness?.messageKey ?? lookup.message_key }
    }
    if (driver.state.version === 0 && input.kind === 'event' && !createsDialog(input.event)) throw notFound('dialog')

    const { cache, tenant, nowMs } = this.batch
    if (!driver.state.memory.team) {
      const starting = cache.teamToStart(this.key.tenantId, tenant, accountOf(input, driver.state.memory))
      driver.team = starting && (await starting)
    }
    const result = driver.decide(input, nowMs, archiveOf(job, found))

    if (result.status === 'duplicate') return this.#duplicate(undefined, this.#forSender(result.clearance))
    if (result.status === 'refused') {
      const { code, detail, allowed } = result.refusal
      if (code === 'invalid_input') throw invalidInput([{ path: 'text', message: detail }])
      throw new Problem(409, code, detail, { allowed, dialog: this.#view(driver.state, this.#contact) })
    }
    const contact = input.kind === 'message' ? contactAfter(this.#contact, input.message) : this.#contact
    if (!job.isDryRun) {
      this.#contact = contact
      driver.keep(result)
      this.#addEntry(result, lookup === job.lookup ? job : { ...job, lookup })
      driver.fireDueTimers(nowMs, (fired) => this.#addEntry(fired, null))
    }
    const { plan, rules } = result.entry.record
    const dialog = this.#view(job.isDryRun ? result.state : driver.state, contact)
    return { status: 'applied', plan, rules, dialog, clearance: this.#forSender(result.clearance) }
  }

  /** Null when nothing changed. */
  toWrite(): DialogWrite | null {
    if (this.#rows.length === 0) return null
    const queued = this.#rows.filter((row) => row.columns.plan_id).length
    const { state: before, contact, isListed } = this.read
    const dialog = dialogRow(this.key, before.version, this.#driver.state, queued)
    if (!isListed || this.#contact !== contact) {
      dialog.contact = JSON.stringify(this.#contact)
      dialog.terms = termsOf(this.key.dialogId, this.#contact).join('\n')
    }
    // A backfill may mark an old dialog between this read and its commit, so all of its marks are written.
    const known = isListed || before.version === 0 ? marksOf(before) : unknownMarks(marksOf(before))
    return {
      dialog,
      marks: changedMarks(known, marksOf(this.#driver.state)),
      state: writeDialogState(this.#driver.state),
      events: this.#rows,
      routed: this.#routed,
      watches: watchRows(this.batch.tenant, this.key.dialogId, before, this.#driver.state),
      receipts: [...this.#driver.receipts].map(([key, receipt]) => ({
        key,
        is_kept: receipt.status === 'kept',
        receipt: JSON.stringify(receipt),
      })),
    }
  }

  #addEntry(result: Applied, job: Job | null): void {
    const { tenant, hasExecutor } = this.batch
    const row = eventRow(result, job, hasExecutor && !this.#wiring)
    this.#rows.push(row)
    this.recordedChars += row.record.length
    this.entries.push(result.entry)
    if (!this.#wiring) return
    const { dialogId } = this.key
    this.#routed.push(...routedRows(result.entry, { tenant, dialogId, hasExecutor }, row.columns.duration_ms))
  }

  /** The service makes the payment, so whoever sends the reply must not. */
  #forSender(clearance: Clearance | undefined): Clearance | undefined {
    if (!clearance || !this.#wiring?.takesPayments) return clearance
    return { ...clearance, actions: clearance.actions.filter((action) => !isPaymentRequest(action)) }
  }

  #view(state: DialogState, contact: Contact): DialogView {
    return dialogView(this.key, state, this.#driver.team, { contact, failingSinceMs: this.read.failingSinceMs })
  }

  #duplicate(record?: EntryRecord, clearance?: Clearance): Outcome {
    const dialog = this.#view(this.#driver.state, this.#contact)
    return { status: 'duplicate', plan: record?.plan ?? null, rules: record?.rules ?? [], dialog, clearance }
  }

  /** Only a message with an id of its own can be an edit, and not when its `Idempotency-Key` is the repeat. */
  async #sameness({ input, lookup }: Job, found: LookupResult, earlier: string): Promise<Sameness | null> {
    const mayBeEdit =
      input.kind === 'message' && input.message.message_id !== undefined && earlier !== found.request_record
    if (!mayBeEdit || !lookup.message_key) return { repeats: earlier }
    return compareVersions(input.message, lookup.message_key, async (key) => {
      const local = this.#rows.find((row) => row.columns.message_key === key)
      return local
        ? { seq: local.columns.seq, input: local.input as string, record: local.record }
        : readVersion(this.batch.db, key)
    })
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
}

/** The same kinds, with times that differ from any. */
function unknownMarks(marks: Marks): Marks {
  return Object.fromEntries(Object.keys(marks).map((kind) => [kind, -1]))
}

/** What the batch's read found for this job. */
function archiveOf({ lookup: { plan_seq: seq } }: Job, found: LookupResult): Archive {
  return {
    receipt: () => (found.receipt ? JSON.parse(found.receipt) : null),
    plan(planId) {
      // A plan's id is known outside only after its commit, so it cannot be in this batch.
      const record = found.plan_record ? readRecord(found.plan_record) : null
      if (!seq || record?.plan?.plan_id !== planId) return null
      return storedPlan(seq, record, found.plan_author as StoredPlan['author'], found.plan_is_overtaken === true)
    },
  }
}
