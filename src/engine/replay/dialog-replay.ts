import type { Wiring } from '../../../machines/dialog/context.js'
import { FOLLOW_UP } from '../../../machines/dialog/unsaid.js'
import type { Team } from '../../../machines/team.js'
import type { Plan } from '../../../machines/vocabulary.js'
import { readEvent } from '../../contract/events.js'
import { parseJson } from '../../contract/json.js'
import { parseMessage } from '../../contract/message.js'
import { Problem } from '../../contract/problem.js'
import type { Settings } from '../../contract/settings.js'
import { weightOf } from '../../contract/weight.js'
import { DialogDriver } from '../../dialogs/driver.js'
import type { Entry, EntryRecord } from '../../dialogs/entry.js'
import { type Input, OUTBOX_ACTOR } from '../../dialogs/input.js'
import { type StoredPlan, storedPlan } from '../../dialogs/may-send.js'
import { accountOf } from '../../dialogs/prepare-message.js'
import { readRecord } from '../../dialogs/record.js'
import { NEW_DIALOG } from '../../dialogs/state.js'
import type { HistoryRow } from '../../store/dialogs/list-history.js'
import { WeighedCache } from '../../tenants/weighed-cache.js'

/** An event that names a plan further back than this is skipped, which keeps memory bounded. */
const MAX_REMEMBERED = { entries: 20_000, weight: 32 * 1024 * 1024 }
const NONCE = '00000000-0000-4000-8000-000000000000'

export interface ReplayScope {
  settings: Settings
  /** The action plan that an input starts, given the one that it started at the time. */
  teamFor(accountId: string | null, recorded: EntryRecord['action_plan']): Promise<Team> | null
}

/** What a replay planned at one point of the history, beside what was planned there at the time. */
export interface Replayed {
  seq: number
  type: string
  recorded: Plan | null
  /** Undefined if the input was skipped. */
  plan: Plan | null | undefined
}

/** Runs one dialog's recorded inputs again, under some settings. */
export class DialogReplay {
  readonly #driver: DialogDriver
  #lastSeq = 0
  /** From a recorded message's seq to the replay's, which may be numbered otherwise. */
  readonly #messageSeqs = new WeighedCache<number, number>(MAX_REMEMBERED)
  #isWhole = true
  /** Those since the last input. At the next one, each is paired with the replay's own timer of its type. */
  #recordedTimers: HistoryRow[] = []
  readonly #counterparts = new WeighedCache<string, StoredPlan>(MAX_REMEMBERED)

  constructor(
    dialogId: string,
    private readonly scope: ReplayScope,
    wiring?: Wiring,
  ) {
    this.#driver = new DialogDriver(NEW_DIALOG, null, {
      dialogId,
      settings: scope.settings,
      wiring,
      nonce: () => NONCE,
    })
  }

  /** Whether its history has had no gap so far. */
  get isWhole(): boolean {
    return this.#isWhole
  }

  /** The timers that were due before the row, and then its input. A timer's row waits for the next input. */
  async feed(row: HistoryRow): Promise<Replayed[]> {
    this.#isWhole &&= row.seq === this.#lastSeq + 1
    let steps: Replayed[] = []
    if (row.input === null) this.#recordedTimers.push(row)
    else {
      steps = this.runTimersUntil(row.atMs)
      const applied = this.#isWhole ? await this.#apply(row, row.input) : null
      steps.push(applied ?? { seq: row.seq, type: row.type, recorded: null, plan: undefined })
    }
    this.#lastSeq = row.seq
    return steps
  }

  runTimersUntil(untilMs: number): Replayed[] {
    const recorded = this.#recordedTimers
    this.#recordedTimers = []
    if (!this.#isWhole) return []
    const noticedMs = (dueMs: number): number => {
      const row = recorded.find(({ type, atMs }) => type === FOLLOW_UP && atMs === dueMs)
      return dueMs + ((row && readRecord(row.record).late_ms) ?? 0)
    }
    const fired: Replayed[] = []
    this.#driver.fireDueTimers(
      untilMs,
      ({ entry }) => {
        const at = recorded.findIndex(({ type }) => type === entry.type)
        const [row] = at < 0 ? [] : recorded.splice(at, 1)
        fired.push(this.#beside(row?.seq ?? this.#lastSeq, entry.type, row ? planOf(row) : null, entry))
      },
      noticedMs,
    )
    return [...fired, ...recorded.map((row) => this.#beside(row.seq, row.type, planOf(row), null))]
  }

  /** Null if the input no longer fits. */
  async #apply(row: HistoryRow, json: string): Promise<Replayed | null> {
    const driver = this.#driver
    const record = readRecord(row.record)
    const value = parseJson(json) as Record<string, unknown>
    try {
      let input: Input
      let namedPlan: StoredPlan | undefined
      if (row.type === 'message') {
        input = { kind: 'message', message: parseMessage(value), json, editOf: this.#editOf(record) }
      } else {
        const event = readEvent(value)
        if ('plan_id' in event) {
          namedPlan = this.#counterparts.get(event.plan_id)
          if (!namedPlan) return null
          event.plan_id = namedPlan.plan.plan_id
        }
        // It passed at the time, and the replay's entries may be numbered otherwise.
        if ('seen_seq' in event) event.seen_seq = undefined
        if (event.type === 'delivery.failed') event.dead = row.actor === OUTBOX_ACTOR
        if (event.type === 'reply.ready') event.muted = row.actor === OUTBOX_ACTOR
        Object.assign(event, record.added_fields)
        input = { kind: 'event', event, json, actor: row.actor }
      }
      if (!driver.state.memory.team) {
        const starting = this.scope.teamFor(accountOf(input, driver.state.memory), record.action_plan)
        driver.team = starting && (await starting)
      }
      const result = driver.decide(input, row.atMs, { plan: () => namedPlan })
      if (result.status !== 'applied') {
        // The reply now needs no approval or redraft, so later events that name their plans mean that reply.
        if (record.plan && namedPlan && row.type.startsWith('operator.')) this.#pair(record.plan, namedPlan)
        return null
      }
      driver.keep(result)
      if (row.type === 'message' && record.edit_of === undefined) this.#messageSeqs.keep(row.seq, result.entry.seq)
      return this.#beside(row.seq, row.type, record.plan, result.entry)
    } catch (error) {
      // Under these settings the input would have been a 422.
      if (error instanceof Problem) return null
      throw error
    }
  }

  /** An edit of a message that the replay does not have is an older one. */
  #editOf({ edit_of: firstSeq }: EntryRecord): number | undefined {
    return firstSeq && (this.#messageSeqs.get(firstSeq) ?? 0)
  }

  #pair(recorded: Plan, counterpart: StoredPlan): void {
    this.#counterparts.keep(recorded.plan_id, counterpart, weightOf(counterpart))
  }

  #beside(seq: number, type: string, recorded: Plan | null, replayed: Entry | null): Replayed {
    const plan = replayed?.record.plan ?? null
    if (recorded && plan && replayed?.author)
      this.#pair(recorded, storedPlan(replayed.seq, replayed.record, replayed.author))
    return { seq, type, recorded, plan }
  }
}

function planOf(row: HistoryRow): Plan | null {
  return readRecord(row.record).plan
}
