import type { Plan } from '../../machines/vocabulary.js'
import type { DialogKey } from '../dialogs/state.js'
import type { Tenant } from '../store/tenants/read-tenant.js'

/** One attempt at one plan. Every attempt at it has the same `plan_id`. */
export interface Delivery {
  key: DialogKey
  /** As of this attempt: muted if it may no longer be sent, and without the actions that are now forbidden. */
  plan: Plan
  /** The dialog's latest message with the plan and its cause, as docs/executor.md describes. */
  json: string
}

export interface Sent {
  status: 'sent'
}

export interface Failure {
  status: 'failed'
  /** Logged and shown to operators, so it holds no secret and nothing that a client wrote. */
  error: string
  /** The destination will never take this plan. */
  isFinal?: boolean
  /** The least pause before the next attempt. */
  retryAfterMs?: number
}

export interface Destination {
  /** Must end once `signal` is aborted: the lease is about to run out, or the service is stopping. */
  deliver(delivery: Delivery, signal: AbortSignal): Promise<Sent | Failure>
}

/** Asked at each attempt, with the tenant as it is then. */
export type DestinationOf = (tenantId: string, tenant: Tenant) => Destination | Promise<Destination>

export const SENT: Sent = { status: 'sent' }
