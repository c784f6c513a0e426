// Which of a tenant's connections serves a dialog, and in which lane each part of a plan goes.
import type { Wiring } from '../../machines/dialog/context.js'
import type { Action } from '../../machines/vocabulary.js'
import type { LaneName } from '../contract/connections.js'
import { type ConnectionRole, type SavedConnection, shareOf } from '../store/connections/saved.js'
import type { LaneKey } from '../store/outbox/claim-lanes.js'
import type { Tenant } from '../store/tenants/read-tenant.js'

const SENT_BY_CHANNELS = ['notify_client', 'send_template']
/** The inbox and the cards tell operators, and the chart has closed the dialog. */
const DONE_ALREADY = ['notify_operator', 'notify_operator_with_draft', 'close_dialog']

export function connectionFor({ connections }: Tenant, role: ConnectionRole): SavedConnection | undefined {
  return connections.find((connection) => connection.role === role)
}

/** Its own, or EXECUTOR_URL if that is set. */
export function hasAnyExecutor(tenant: Tenant, hasDefault: boolean): boolean {
  return hasDefault || connectionFor(tenant, 'executor') !== undefined
}

export function channelNames({ connections }: Tenant): string[] {
  return connections.filter(({ role }) => role === 'channel').map(({ name }) => name)
}

export function channelOf({ connections }: Tenant, dialogId: string): SavedConnection | undefined {
  return connections.find(({ role, name }) => role === 'channel' && dialogId.startsWith(`${name}:`))
}

/** Undefined for a tenant with no connections. */
export function wiringOf(tenant: Tenant, dialogId: string): Wiring | undefined {
  if (tenant.connections.length === 0) return undefined
  const isOnChannel = channelOf(tenant, dialogId) !== undefined
  return {
    isOnChannel,
    hasWriter: !isOnChannel || connectionFor(tenant, 'model') !== undefined,
    takesPayments: connectionFor(tenant, 'payments') !== undefined,
  }
}

/** For a dialog on a channel. Null if nothing need carry it out. */
export function laneOnChannel(action: Action): LaneName | null {
  if (DONE_ALREADY.includes(action.action_type)) return null
  return SENT_BY_CHANNELS.includes(action.action_type) ? 'main' : 'actions'
}

/** Undefined stands for EXECUTOR_URL, which takes no payments lane. */
export function connectionOfLane(
  tenant: Tenant,
  { dialogId, lane }: Omit<LaneKey, 'tenantId'>,
): SavedConnection | undefined {
  if (lane === 'payments') return connectionFor(tenant, 'payments')
  return (lane === 'main' && channelOf(tenant, dialogId)) || connectionFor(tenant, 'executor')
}

export function shareOfLane(tenant: Tenant, key: Omit<LaneKey, 'tenantId'>): string {
  const connection = connectionOfLane(tenant, key) ?? (key.lane === 'payments' && channelOf(tenant, key.dialogId))
  return connection ? shareOf(connection) : ''
}
