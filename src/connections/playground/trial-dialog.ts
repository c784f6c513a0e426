import { createHash } from 'node:crypto'
import type { Wiring } from '../../../machines/dialog/context.js'
import type { DialogView } from '../../contract/answers.js'
import type { TranscriptItem } from '../../contract/conversation.js'
import { readEvent, recordedEvent } from '../../contract/events.js'
import { stringifyJson } from '../../contract/json.js'
import { invalidInput } from '../../contract/problem.js'
import type { Settings } from '../../contract/settings.js'
import { type Contact, contactAfter } from '../../contract/shown.js'
import { DialogDriver } from '../../dialogs/driver.js'
import type { Entry } from '../../dialogs/entry.js'
import type { EventInput, Input } from '../../dialogs/input.js'
import { maySend, type StoredPlan, storedPlan } from '../../dialogs/may-send.js'
import { type DialogKey, NEW_DIALOG } from '../../dialogs/state.js'
import type { Applied, StepResult } from '../../dialogs/step.js'
import { itemsOf, spokenPlan } from '../../dialogs/transcript.js'
import { dialogView } from '../../dialogs/view.js'

const MAX_ENTRIES = 600
/** A short step may bring in long templates and actions from the settings. */
const MAX_CHARACTERS = 4_000_000

export type WrittenEvent = { type: string } & Record<string, unknown>

export function eventInput(written: Record<string, unknown>): EventInput {
  const event = readEvent(written)
  const actor = 'operator_id' in event ? event.operator_id : 'playground'
  return { kind: 'event', event, json: recordedEvent(written, event), actor }
}

/** The same at each run, so that a spot check falls on the same reply. */
function nonceOf(seed: string): string {
  const digits = createHash('sha256').update(seed).digest('hex')
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5')
}

/** A dialog with its history and its outbox, in memory alone. */
export class TrialDialog {
  readonly entries: Entry[] = []
  /** The plans that have yet to be carried out, oldest first. */
  readonly outbox: StoredPlan[] = []
  /** The seqs of the plans that were passed over. */
  readonly unsent = new Set<number>()
  readonly driver: DialogDriver
  readonly #plans = new Map<string, StoredPlan>()
  #contact: Contact = {}
  #characters = 0

  constructor(
    readonly key: DialogKey,
    readonly settings: Settings,
    readonly wiring: Wiring,
    public nowMs: number,
  ) {
    const startMs = nowMs
    const nonce = (): string => nonceOf(`${startMs} ${this.entries.length}`)
    this.driver = new DialogDriver(NEW_DIALOG, null, { dialogId: key.dialogId, settings, wiring, nonce })
  }

  apply(input: Input): StepResult {
    const result = this.driver.decide(input, this.nowMs, { plan: (planId) => this.#plans.get(planId) })
    if (result.status !== 'applied') return result
    if (input.kind === 'message') this.#contact = contactAfter(this.#contact, input.message)
    this.driver.keep(result)
    this.#add(result)
    this.moveTo(this.nowMs)
    return result
  }

  /** `inner` is what only the service itself may add to an event. */
  post(written: WrittenEvent, inner: object = {}): StepResult {
    const input = eventInput(written)
    return this.apply({ ...input, event: { ...input.event, ...inner } })
  }

  moveTo(nowMs: number): void {
    this.nowMs = nowMs
    this.driver.fireDueTimers(nowMs, (fired) => this.#add(fired))
  }

  view(): DialogView {
    const { state, team } = this.driver
    return dialogView(this.key, state, team, { contact: this.#contact, failingSinceMs: null })
  }

  transcript(): TranscriptItem[] {
    const { state, receipts } = this.driver
    return this.entries.flatMap((entry) => {
      const { seq, record } = entry
      const plan = spokenPlan(entry, record)
      const stored = plan && this.#plans.get(plan.plan_id)
      const attempts = this.outbox.some((queued) => queued.seq === seq) ? 0 : null
      return itemsOf(
        { ...entry, wasDead: false, wasMuted: this.unsent.has(seq), attempts, isDead: null },
        {
          plan,
          receipt: receipts.get(`reply:${plan?.plan_id}`) ?? null,
          failure: receipts.get(`delivery:${plan?.plan_id}`) ?? null,
          isEdit: record.edit_of !== undefined,
          wasReplaced: state.memory.superseded.includes(seq),
          maySend: stored ? maySend(stored, state, this.settings) : false,
        },
      )
    })
  }

  /** Counts it toward the size of the answer, and throws once that is too large. */
  weigh(text: string): void {
    this.#characters += text.length
    if (this.#characters > MAX_CHARACTERS || this.entries.length > MAX_ENTRIES)
      throw invalidInput([{ path: 'steps', message: 'make too long a history: start another chat' }], 'too_long')
  }

  #add({ entry }: Applied): void {
    const { seq, record, author } = entry
    this.entries.push(entry)
    this.weigh(stringifyJson(record))
    if (!record.plan || !author) return
    const stored = storedPlan(seq, record, author)
    this.#plans.set(record.plan.plan_id, stored)
    this.outbox.push(stored)
  }
}
