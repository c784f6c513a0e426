import type { Plan } from '../../machines/vocabulary.js'
import type { WireEvent } from '../contract/events.js'
import type { StoredPlan } from '../dialogs/may-send.js'
import type { DialogKey, DialogState } from '../dialogs/state.js'
import type { LaneKey } from '../store/outbox/claim-lanes.js'
import type { Tenant } from '../store/tenants/read-tenant.js'

/** One attempt at one plan. Every attempt at it has the same `plan_id`. */
export interface Delivery {
  key: DialogKey
  /** As of this attempt: muted if it may no longer be sent, and without the actions that are now forbidden. */
  plan: Plan
  /** As it was made. */
  stored: StoredPlan
  /** How many attempts have failed. */
  attempts: number
  queuedMs: number
  /** Its `request_payment` is for the payments lane alone. */
  omitsPayment: boolean
  state(): DialogState
  /** The dialog's latest message with this plan and its cause, as docs/executor.md describes. */
  json(plan: Plan): string
}

export interface Sent {
  status: 'sent'
  /** The client got nothing. Given by a destination that tells the chart what became of a reply by itself. */
  isMuted?: boolean
}

/** It is too soon to act on this plan. No attempt is counted. */
interface Waiting {
  status: 'waiting'
}

export interface Failure {
  status: 'failed'
  /** Logged and shown to operators, so it holds no secret and nothing that a client wrote. */
  error: string
  /** The destination will never take this plan. */
  isFinal?: boolean | undefined
  /** The least pause before the next attempt. */
  retryAfterMs?: number | undefined
}

export type Attempted = Sent | Waiting | Failure

export interface Destination {
  /** Must end once `signal` is aborted: the lease is about to run out, or the service is stopping. */
  deliver(delivery: Delivery, signal: AbortSignal): Promise<Attempted>
  /** It bounds each of its calls itself, and its lease is renewed for as long as it takes. */
  keepsOwnTime?: boolean
  /** What the chart is told when the plan is dead, if anything. By default, that the executor did not take it. */
  alarm?(delivery: Delivery, error: string): WireEvent | null
}

/** Asked at each attempt, with the tenant as it is then. */
export type DestinationOf = (lane: LaneKey, tenant: Tenant) => Destination

export const SENT: Sent = { status: 'sent' }
