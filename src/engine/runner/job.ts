import { hash } from 'node:crypto'
import { fingerprint } from '../../../machines/action-list.js'
import { fieldOf, isReport } from '../../../machines/dialog/events.js'
import type { Plan } from '../../../machines/vocabulary.js'
import type { DialogView } from '../../contract/answers.js'
import type { WireEvent } from '../../contract/events.js'
import { type Input, namedPlanIdOf, receiptKeyOf } from '../../dialogs/input.js'
import { seqOfPlan } from '../../dialogs/plan-id.js'
import { type DialogKey, keyOf } from '../../dialogs/state.js'
import type { Clearance } from '../../dialogs/step.js'
import type { Lookup } from '../../store/dialogs/read-batch.js'

/** Of a batch's inputs, of what it reads, and of what it records. One job may pass it. Parsed, it may take 22 MB. */
export const MAX_BATCH_CHARS = 1024 * 1024

/** A job that has not started by now never will, so its 503 means that nothing was stored. */
export const MAX_WAIT_MS = 3000

export interface Submission {
  key: DialogKey
  /** A timer input fires whatever is due, which may be nothing. */
  input: Input
  isDryRun?: boolean
  idempotency?: { key: string; body: unknown } | undefined
}

export interface Outcome {
  status: 'applied' | 'duplicate'
  plan: Plan | null
  rules: string[]
  dialog: DialogView
  clearance: Clearance | undefined
}

export interface Job extends Submission {
  /** Its dialog's `keyOf`. */
  name: string
  lookup: Lookup
  requestHash: string | undefined
  /** On the monotonic clock. */
  receivedMs: number
  resolve(outcome: Outcome): void
  reject(error: unknown): void
}

/** One dialog's jobs, in the order they came. */
export type Group = [Job, ...Job[]]

export function charsOf({ input }: Job): number {
  return input.kind === 'timer' ? 0 : input.json.length
}

/** 128 bits, which a uuid column holds in 16 bytes. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', fingerprint(parts)).slice(0, 32)
}

/** A messenger's id for what was sent. Whoever reports it second, the executor or an echo, is a duplicate. */
function sentKeyOf(key: DialogKey, event: WireEvent): string | undefined {
  const externalId = event.type === 'reply.sent' || isReport(event) ? fieldOf(event, 'external_id') : undefined
  return externalId && digest([keyOf(key), 'sent'], externalId)
}

function messageKeyOf({ key, input }: Submission): string | undefined {
  if (input.kind === 'event') return sentKeyOf(key, input.event)
  if (input.kind !== 'message') return undefined
  const { message_id: messageId, trace_id: traceId, text, media } = input.message
  if (messageId !== undefined) return digest(keyOf(key), messageId)
  return traceId === undefined ? undefined : digest(keyOf(key), traceId, text ?? '', media)
}

export function lookupFor(submission: Submission): Lookup {
  const { key, input, isDryRun, idempotency } = submission
  const planId = namedPlanIdOf(input)
  return {
    tenant_id: key.tenantId,
    dialog_id: key.dialogId,
    message_key: isDryRun ? undefined : messageKeyOf(submission),
    request_key: isDryRun || !idempotency ? undefined : digest(keyOf(key), idempotency.key),
    receipt_key: receiptKeyOf(input) ?? undefined,
    plan_seq: (planId && seqOfPlan(planId)) || undefined,
  }
}
