// What a commit stores for one dialog.
import type { LaneName } from '../../contract/connections.js'

export interface DialogRow {
  tenant_id: string
  dialog_id: string
  /** The version that was read: 0 for a new dialog. */
  expected: number
  version: number
  status: string
  operator_mode: string
  assignee: string | null
  waiting_for: string | undefined
  waiting_ms: number | undefined
  due_ms: number | undefined
  at_ms: number
  message_seq: number | undefined
  /** How many of its entries have a `plan_id`. */
  queued: number
  /** Both only if the contact has changed. The terms are one to a line. */
  contact?: string
  terms?: string
  /** With a stamp, nothing was read: it wins only if the row and the revision are these, and the keys are new. */
  stamp?: string
  revision?: string | null
  message_key?: string | undefined
  request_key?: string | undefined
}

export interface EventRow {
  columns: EventColumns
  input: string | null
  record: string
}

interface EventColumns {
  seq: number
  type: string
  at_ms: number
  actor: string
  trace_id: string
  author: string | null
  replied: boolean
  message_key: string | undefined
  request_key: string | undefined
  request_hash: string | undefined
  draft_goal: string | undefined
  draft_outcome: string | undefined
  was_spot_check: true | undefined
  answered_earlier: number | undefined
  escalation_cause: string | undefined
  waited_ms: number | undefined
  words: string | undefined
  /** Set to queue the whole plan for EXECUTOR_URL. */
  plan_id: string | undefined
  message_seq: number | null
  duration_ms: number
  loop_id: string | undefined
  escalation: string | undefined
}

export interface ReceiptRow {
  key: string
  is_kept: boolean
  receipt: string
}

export interface MarkRow {
  kind: string
  /** Null takes the mark away. */
  since_ms: number | null
}

/** A plan's place in one lane, for a tenant with connections. */
export interface RoutedRow {
  seq: number
  lane: LaneName
  share: string
  is_shared: boolean
  omits_payment: boolean
  plan_id: string
  message_seq: number | null
  duration_ms: number
}

/** A connection that must look at the dialog. */
export interface WatchRow {
  name: string
  share: string
}

export interface DialogWrite {
  dialog: DialogRow
  state: string
  events: EventRow[]
  receipts: ReceiptRow[]
  /** Those that have changed. */
  marks: MarkRow[]
  routed: RoutedRow[]
  watches: WatchRow[]
}
