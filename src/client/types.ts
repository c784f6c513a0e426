import type { PostedEvent } from '../../machines/dialog/event-table.js'
import type { ExternalWait, Mode, NeedKind, Plan, Wait } from '../../machines/vocabulary.js'
import type { WaitingKind } from '../contract/answers.js'

/** A delivery, a message and a dialog view each have these, so any of them can be passed. */
export interface DialogRef {
  tenant_id: string | number
  dialog_id: string | number
}

export interface Funnel {
  previous_stage?: string | null
  current_stage?: string | null
  changed?: boolean
  behavior_type?: string | null
  behavior_config?: { template_id?: string | null; [field: string]: unknown } | null
  masks?: { complete?: boolean; [field: string]: unknown } | null
  response?: { type?: string; field?: string; action?: string; template_id?: string; [field: string]: unknown } | null
  actions?: (string | Record<string, unknown>)[]
  [field: string]: unknown
}

/** Needs one of `text`, `media` and `funnel`. Unknown fields pass through to the executor. */
export interface Message extends DialogRef {
  text?: string | null
  media?: unknown
  funnel?: Funnel | null
  message_id?: string | number
  trace_id?: string
  client_id?: string | number
  /** `{name, phone, email, username}`. Any other shape is ignored. */
  client?: unknown
  channel?: string
  channel_account_id?: string | number
  external_chat_id?: string | number
  operator_mode?: Mode
  is_new_client?: boolean
  is_new_dialog?: boolean
  context?: Record<string, unknown>
  extracted?: { entities?: { type: string; value?: unknown; confidence?: number }[]; [field: string]: unknown }
  [field: string]: unknown
}

type Defaulted = 'operator_id' | 'then'

/** An event as it is posted: what the service fills in is optional, and an amount may be a number or minor units. */
type AsPosted<Event> = Event extends unknown
  ? Omit<Event, Defaulted | 'dead' | 'muted' | 'amount'> &
      Partial<Pick<Event, Defaulted & keyof Event>> &
      ('amount' extends keyof Event ? { amount?: string | number; amount_minor?: string | number } : unknown) & {
        trace_id?: string
      }
  : never

export type DialogEvent = AsPosted<PostedEvent>

/** What the executor receives: the latest message's fields, and the plan. */
export interface PlanDelivery extends Message {
  plan: Plan
  trace_id: string
  block3_duration_ms: number
  /** The event or timer that caused the plan, when no message did. */
  event?: { type: string; [field: string]: unknown }
  operator_response?: { approved: true; modified_text: string | null; operator_id: string | null }
}

export interface PageQuery {
  limit?: number
  /** The previous page's `next_cursor`. */
  cursor?: string | null
}

export interface DialogQuery extends PageQuery {
  needs?: NeedKind | 'any'
  awaiting?: ExternalWait
  /** The start of an id, a client's name, username, email or phone, or words of a recent message. */
  q?: string
  order?: 'oldest' | 'recent'
  wait_for_event?: Wait
  waiting_for?: WaitingKind | 'any'
  operator_mode?: Mode
  status?: 'open' | 'closed'
  assignee?: string
}

export interface ClientOptions {
  /** Where the service is, with any path that a proxy adds. */
  url: string
  /** Needed when the service has an `ADMIN_KEY`. */
  key?: string | undefined
  /** For each call, its answer included. The default is 10,000. */
  timeoutMs?: number
}

export interface WriteOptions {
  /** A repeat with the same key and body gets the first plan, so a call that timed out is safe to send again. */
  idempotencyKey?: string
}
