import { isDeepStrictEqual } from 'node:util'
import { fingerprint } from '../../../machines/action-list.js'
import type { Wiring } from '../../../machines/dialog/context.js'
import { FOLLOW_UP } from '../../../machines/dialog/unsaid.js'
import type { Team } from '../../../machines/team.js'
import type { Plan } from '../../../machines/vocabulary.js'
import type { ReplayReport } from '../../contract/answers.js'
import { readEvent } from '../../contract/events.js'
import { parseJson } from '../../contract/json.js'
import { parseMessage } from '../../contract/message.js'
import { Problem } from '../../contract/problem.js'
import type { Settings } from '../../contract/settings.js'
import { DialogDriver } from '../../dialogs/driver.js'
import type { Entry, EntryRecord } from '../../dialogs/entry.js'
import { type Input, OUTBOX_ACTOR } from '../../dialogs/input.js'
import { type StoredPlan, storedPlan } from '../../dialogs/may-send.js'
import { accountOf } from '../../dialogs/prepare-message.js'
import { readRecord } from '../../dialogs/record.js'
import { NEW_DIALOG } from '../../dialogs/state.js'
import type { HistoryRow } from '../../store/dialogs/list-history.js'

const MAX_LISTED_CHANGES = 200
/** An event that names a plan further back than this is skipped, which keeps memory bounded. */
const MAX_REMEMBERED_PLANS = 20_000
const NONCE = '00000000-0000-4000-8000-000000000000'

export interface ReplayScope {
  settings: Settings
  report: ReplayReport
  /** The action plan that an input starts, given the one that it started at the time. */
  teamFor(accountId: string | null, recorded: EntryRecord['action_plan']): Promise<Team> | null
}

function remember<Key, Value>(known: Map<Key, Value>, key: Key, value: Value): void {
  if (known.set(key, value).size > MAX_REMEMBERED_PLANS) known.delete(known.keys().next().value as Key)
}

function withoutIds(plan: Plan | null): unknown {
  // The sentence says it all, and an older entry's code is only worked out from it.
  return (
    plan && {
      ...plan,
      plan_id: null,
      reason_code: null,
      reason_params: null,
      // A message that waits for more is routed when the burst ends, and a change of mode shows there.
      operator_mode: plan.reason_code === 'burst_waits' ? null : plan.operator_mode,
      also_answers: plan.also_answers.map(({ type, text }) => [type, text]),
    }
  )
}

function isSamePlan(recorded: Plan | null, replayed: Plan | null): boolean {
  const [before, after] = [withoutIds(recorded), withoutIds(replayed)]
  // The recorded plan has been through JSON, which writes -0 as 0.
  return isDeepStrictEqual(before, after) || fingerprint(before) === fingerprint(after)
}

/** Runs one dialog's recorded inputs again, under other settings, and adds what differs to the report. */
export class DialogReplay {
  readonly #driver: DialogDriver
  #lastSeq = 0
  /** From a recorded message's seq to the replay's, which may be numbered otherwise. */
  readonly #messageSeqs = new Map<number, number>()
  #isWhole = true
  /** Those since the last input. At the next one, each is paired with the replay's own timer of its type. */
  #recordedTimers: HistoryRow[] = []
  readonly #counterparts = new Map<string, StoredPlan>()

  constructor(
    private readonly dialogId: string,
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

  async feed(row: HistoryRow): Promise<void> {
    const { report } = this.scope
    this.#isWhole &&= row.seq === this.#lastSeq + 1
    if (row.input === null) this.#recordedTimers.push(row)
    else {
      report.inputs++
      this.runTimersUntil(row.atMs)
      if (!this.#isWhole || !(await this.#apply(row, row.input))) report.skipped++
    }
    this.#lastSeq = row.seq
  }

  runTimersUntil(untilMs: number): void {
    const recorded = this.#recordedTimers
    this.#recordedTimers = []
    if (!this.#isWhole) return
    const noticedMs = (dueMs: number): number => {
      const row = recorded.find(({ type, atMs }) => type === FOLLOW_UP && atMs === dueMs)
      return dueMs + ((row && readRecord(row.record).late_ms) ?? 0)
    }
    this.#driver.fireDueTimers(
      untilMs,
      ({ entry }) => {
        const at = recorded.findIndex(({ type }) => type === entry.type)
        const [row] = at < 0 ? [] : recorded.splice(at, 1)
        this.#compare(row?.seq ?? this.#lastSeq, entry.type, row ? planOf(row) : null, entry)
      },
      noticedMs,
    )
    for (const row of recorded) this.#compare(row.seq, row.type, planOf(row), null)
  }

  /** False if the input no longer fits. */
  async #apply(row: HistoryRow, json: string): Promise<boolean> {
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
          if (!namedPlan) return false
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
        return false
      }
      driver.keep(result)
      if (row.type === 'message' && record.edit_of === undefined) remember(this.#messageSeqs, row.seq, result.entry.seq)
      this.#compare(row.seq, row.type, record.plan, result.entry)
      return true
    } catch (error) {
      // Under these settings the input would have been a 422.
      if (error instanceof Problem) return false
      throw error
    }
  }

  /** An edit of a message that the replay does not have is an older one. */
  #editOf({ edit_of: firstSeq }: EntryRecord): number | undefined {
    return firstSeq && (this.#messageSeqs.get(firstSeq) ?? 0)
  }

  #pair(recorded: Plan, counterpart: StoredPlan): void {
    remember(this.#counterparts, recorded.plan_id, counterpart)
  }

  #compare(seq: number, type: string, before: Plan | null, replayed: Entry | null): void {
    const after = replayed?.record.plan ?? null
    if (before && after && replayed?.author)
      this.#pair(before, storedPlan(replayed.seq, replayed.record, replayed.author))
    if (isSamePlan(before, after)) return
    const { report } = this.scope
    if (++report.changed <= MAX_LISTED_CHANGES)
      report.changes.push({ dialog_id: this.dialogId, seq, type, before, after })
    else report.truncated = true
  }
}

function planOf(row: HistoryRow): Plan | null {
  return readRecord(row.record).plan
}
