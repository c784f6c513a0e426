import type { StateValue } from 'xstate'
import type { Author } from '../../machines/dialog/outputs.js'
import type { Action, GoalType, Plan, Unanswered } from '../../machines/vocabulary.js'
import { RawJson } from '../contract/json.js'
import type { GovernanceRecord } from '../governance/govern.js'

/** What the history shows of a step, beside its input. */
export interface EntryRecord {
  plan: Plan | null
  rules: string[]
  state_before: StateValue
  state_after: StateValue
  /** Client-facing actions that were left out, or dropped with their draft. */
  withheld_actions?: Action[]
  governance?: GovernanceRecord
  /** On the message that started it. */
  action_plan?: { name: string; version: number }
  /** The early confirmation that this request consumed. */
  kept_event?: unknown
  /** The input that the plan's reply answers, where that may yet decide its fate. */
  answers?: Unanswered
  /** For an edit, the seq of the message's first version. */
  edit_of?: number
  /** How long after its time a follow-up was noticed. */
  late_ms?: number
  /** What the service added to an event of its own, which its input does not hold. */
  added_fields?: { link: string } | { notifies: true }
}

export const DRAFT_OUTCOMES = ['approved', 'edited', 'rejected', 'timed_out'] as const
export type DraftOutcome = (typeof DRAFT_OUTCOMES)[number]

/** What the stats count. */
export interface Measures {
  draft: { goal: GoalType | null; outcome: DraftOutcome; isSpotCheck?: boolean | undefined } | null
  /** Earlier messages that the bot answers by itself here. */
  answeredEarlier: number
  escalationCause: string | null
  /** How long the client had waited when an operator first acted. */
  waitedMs: number | null
}

export interface Entry {
  seq: number
  type: string
  atMs: number
  actor: string
  traceId: string
  /** JSON text. A timer has none. */
  input: string | null
  record: EntryRecord
  author: Author | null
  /** A reply was let out to the client. */
  replied: boolean
  /** The message whose fields go with this entry's delivery. */
  messageSeq: number | null
  measures: Measures
}

type Stored = Pick<Entry, 'seq' | 'type' | 'atMs' | 'actor' | 'traceId' | 'input'>

/** As the API answers with it. */
export function shownEntry({ seq, type, atMs, actor, traceId, input }: Stored, record: EntryRecord): object {
  const at = new Date(atMs).toISOString()
  return { ...record, seq, type, at, actor, trace_id: traceId, input: input && new RawJson(input) }
}
