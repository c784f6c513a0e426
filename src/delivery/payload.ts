import type { Plan } from '../../machines/vocabulary.js'
import { readEvent } from '../contract/events.js'
import { parseJson, RawJson, withMembers, withoutMembers } from '../contract/json.js'
import type { Settings } from '../contract/settings.js'
import type { EntryRecord } from '../dialogs/entry.js'
import { isMuted, planAsOfNow, reachesClient, storedPlan } from '../dialogs/may-send.js'
import { type DialogKey, type DialogState, readDialogState } from '../dialogs/state.js'
import { withoutForbidden } from '../planning/action-planner.js'
import type { NextPlan } from '../store/outbox/read-next-plans.js'
import type { Delivery } from './destination.js'

function operatorResponse({ type, input }: NextPlan, record: EntryRecord): object | undefined {
  if (record.rules.includes('approval.timeout.approve'))
    return { approved: true, modified_text: null, operator_id: null }
  const event = type === 'operator.approve' ? readEvent(parseJson(input as string) as Record<string, unknown>) : null
  if (event?.type !== 'operator.approve') return undefined
  return { approved: true, modified_text: event.text ?? null, operator_id: event.operator_id }
}

function addressed(key: DialogKey, { type, input, message, trace_id: traceId }: NextPlan): string {
  // A message is stored with its trace_id.
  if (type === 'message') return input as string
  const fields = message
    ? withoutMembers(message, ['trace_id'])
    : JSON.stringify({ tenant_id: key.tenantId, dialog_id: key.dialogId })
  return withMembers(fields, { trace_id: traceId })
}

function causeOf({ type, input }: NextPlan): unknown {
  if (input === null) return { type }
  // The note is for colleagues, and an executor may hand the event to a model.
  return new RawJson(type === 'operator.mark_paid' ? withoutMembers(input, ['note']) : input)
}

/** What a destination gets, as of this attempt: a plan that may no longer be sent is muted. */
export function buildDelivery(key: DialogKey, next: NextPlan, record: EntryRecord, settings: Settings): Delivery {
  const stored = storedPlan(next.seq, record, next.author, next.is_overtaken)
  // Most plans that only notify are spared reading the state, and still go out if it cannot be read.
  const dependsOnState =
    reachesClient(stored) || stored.plan.actions_to_execute.some(({ action_type: type }) => type === 'request_payment')
  let read: DialogState | undefined
  const state = (): DialogState => {
    read ??= readDialogState(next.state)
    return read
  }
  const allowed = dependsOnState ? planAsOfNow(stored, state(), settings) : stored.plan
  const plan = { ...allowed, actions_to_execute: withoutForbidden(allowed.actions_to_execute, settings).actions }
  const json = (sent: Plan): string =>
    withMembers(addressed(key, next), {
      plan: sent,
      event: next.type === 'message' ? undefined : (record.kept_event ?? causeOf(next)),
      operator_response: isMuted(sent) ? undefined : operatorResponse(next, record),
      block3_duration_ms: next.duration_ms,
    })
  const { attempts, queued_ms: queuedMs, omits_payment: omitsPayment } = next
  return { key, plan, stored, attempts, queuedMs, omitsPayment, state, json }
}
