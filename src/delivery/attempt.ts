// One attempt at a lane's first plan, and what the chart must hear of its end.
import { UnreadableStateError } from '../../machines/durable.js'
import type { WireEvent } from '../contract/events.js'
import { Problem } from '../contract/problem.js'
import { OUTBOX_ACTOR } from '../dialogs/input.js'
import { isMuted } from '../dialogs/may-send.js'
import { readRecord } from '../dialogs/record.js'
import type { DialogKey } from '../dialogs/state.js'
import type { Runner } from '../engine/runner/runner.js'
import type { ThreadShares } from '../engine/thread-shares.js'
import type { LaneKey } from '../store/outbox/claim-lanes.js'
import type { NextPlan } from '../store/outbox/read-next-plans.js'
import type { Settlement } from '../store/outbox/settle-lanes.js'
import type { Log } from '../telemetry/log.js'
import type { TenantCache } from '../tenants/tenant-cache.js'
import type { Delivery, DestinationOf } from './destination.js'
import { buildDelivery } from './payload.js'
import { nextAttemptMs } from './retry-policy.js'

const WAITING_PAUSE_MS = 500

export interface AttemptOptions {
  destinationOf: DestinationOf
  runner: Runner
  shares: ThreadShares
  cache: TenantCache
  log: Log
  now(): number
}

export type AttemptResult = Omit<Settlement, 'tenant_id' | 'dialog_id' | 'lane' | 'lease'>

async function report(
  runner: Runner,
  key: DialogKey,
  posted: WireEvent,
  flags?: { dead: true } | { muted: true },
): Promise<void> {
  const event = { ...posted, ...flags }
  try {
    await runner.submit({ key, input: { kind: 'event', event, json: JSON.stringify(posted), actor: OUTBOX_ACTOR } })
  } catch (refusal) {
    // A dialog that was closed or erased meanwhile needs no alarm.
    const isFinal = refusal instanceof UnreadableStateError || (refusal instanceof Problem && refusal.status < 500)
    if (!isFinal) throw refusal
  }
}

function notTaken({ plan }: Delivery, error: string): WireEvent {
  return { type: 'delivery.failed', plan_id: plan.plan_id, reason: `the executor did not take it (${error})` }
}

export async function attempt(
  { cache, destinationOf, runner, shares, log, now }: AttemptOptions,
  lane: LaneKey,
  next: NextPlan,
  signals: { deadline: AbortSignal; stop: AbortSignal },
): Promise<AttemptResult> {
  const { seq } = next
  const key = { tenantId: lane.tenantId, dialogId: lane.dialogId }
  const tenant = await cache.tenant(lane.tenantId, next.revision)
  const destination = destinationOf(lane, tenant)
  const timed = <Result>(work: () => Result): Result =>
    shares.timed(key.tenantId, next.record.length + next.state.length, work)
  const delivery = timed(() => buildDelivery(key, next, readRecord(next.record), tenant.settings))
  const signal = destination.keepsOwnTime ? signals.stop : signals.deadline
  const result = await timed(() => destination.deliver(delivery, signal))
  const planId = delivery.plan.plan_id
  if (result.status === 'waiting') return { seq, outcome: 'released', due_ms: now() + WAITING_PAUSE_MS }
  if (result.status === 'sent') {
    // No executor asks about a muted plan, so the chart would never learn that its client has had no reply.
    if (lane.lane === 'main' && result.isMuted !== false && delivery.plan.reason_code === 'muted')
      await report(runner, key, { type: 'reply.ready', plan_id: planId }, { muted: true })
    return { seq, outcome: 'delivered', due_ms: now(), is_muted: result.isMuted ?? isMuted(delivery.plan) }
  }
  if (signals.stop.aborted) return { seq, outcome: 'released', due_ms: now() }

  const { error } = result
  const dueMs = nextAttemptMs(result, delivery, now(), Math.random())
  log.warn(
    { trace_id: next.trace_id, plan_id: planId, lane: lane.lane, attempt: next.attempts + 1, error },
    dueMs === null ? 'a plan is dead' : 'a delivery failed',
  )
  if (dueMs !== null) return { seq, outcome: 'failed', due_ms: dueMs, error }
  // Before the plan is marked dead: a crash in between repeats the attempt, and cannot lose the alarm.
  const alarm = (destination.alarm ?? notTaken)(delivery, error)
  if (alarm) await report(runner, key, alarm, alarm.type === 'delivery.failed' ? { dead: true } : undefined)
  return { seq, outcome: 'dead', due_ms: now(), error }
}
