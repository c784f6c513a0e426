// What a commit queues for a tenant's connections.

import { isPaymentRequest } from '../../../machines/action-list.js'
import type { Plan } from '../../../machines/vocabulary.js'
import type { LaneName } from '../../contract/connections.js'
import type { Entry } from '../../dialogs/entry.js'
import { needsOf } from '../../dialogs/needs.js'
import type { DialogState } from '../../dialogs/state.js'
import { statusOf } from '../../dialogs/waiting.js'
import { shareOf } from '../../store/connections/saved.js'
import type { RoutedRow, WatchRow } from '../../store/dialogs/dialog-write.js'
import type { Tenant } from '../../store/tenants/read-tenant.js'
import { channelOf, connectionFor, hasAnyExecutor, laneOnChannel, shareOfLane } from '../../tenants/wiring.js'

function lanesOf(plan: Plan, isOnChannel: boolean, omitsPayment: boolean): Set<LaneName | null> {
  const rest = plan.actions_to_execute.filter((action) => !omitsPayment || !isPaymentRequest(action))
  const lanes = new Set(rest.map((action) => (isOnChannel ? laneOnChannel(action) : 'main')))
  // An executor hears of every plan, even an empty one, unless the payment was all of it.
  if (plan.should_respond || (!isOnChannel && !omitsPayment)) lanes.add('main')
  return omitsPayment ? lanes.add('payments') : lanes
}

export function routedRows(
  { seq, messageSeq, record: { plan } }: Entry,
  { tenant, dialogId, hasExecutor }: { tenant: Tenant; dialogId: string; hasExecutor: boolean },
  durationMs: number,
): RoutedRow[] {
  if (!plan) return []
  const isOnChannel = channelOf(tenant, dialogId) !== undefined
  // With nothing to pass it to, a channel's client would wait for a link in vain. The payments lane calls a person.
  const passesOn = !connectionFor(tenant, 'payments') && (!isOnChannel || hasAnyExecutor(tenant, hasExecutor))
  const omitsPayment = !passesOn && plan.actions_to_execute.some(isPaymentRequest)
  const lanes = [...lanesOf(plan, isOnChannel, omitsPayment)]
    .flatMap((lane) => (lane ? { lane, share: shareOfLane(tenant, { dialogId, lane }) } : []))
    .filter(({ share }) => hasExecutor || share !== '')
  return lanes.map((lane) => ({
    ...lane,
    seq,
    is_shared: lanes.length > 1,
    omits_payment: omitsPayment,
    plan_id: plan.plan_id,
    message_seq: messageSeq,
    duration_ms: durationMs,
  }))
}

function concernsPeople(state: DialogState): boolean {
  return state.memory.assignee !== null || state.memory.escalatedSinceMs !== null || needsOf(state).length > 0
}

/** While the bot chats alone, no connection has anything to look at. */
export function watchRows(tenant: Tenant, dialogId: string, before: DialogState, after: DialogState): WatchRow[] {
  const watchers = tenant.connections.filter(({ watches }) => watches !== null)
  if (watchers.length === 0) return []
  const paymentChanged = before.memory.payment?.id !== after.memory.payment?.id
  const changed =
    paymentChanged || concernsPeople(before) || concernsPeople(after) || statusOf(before) !== statusOf(after)
  const channel = channelOf(tenant, dialogId)
  return watchers
    .filter((watcher) =>
      watcher.watches === 'payments' ? paymentChanged : changed && (watcher.watches === 'all' || watcher === channel),
    )
    .map((watcher) => ({ name: watcher.name, share: shareOf(watcher) }))
}
