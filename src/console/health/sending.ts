// What a dialog's replies can rely on. Until the health has been read, nothing is ruled out.
import type { TenantHealth } from '../../contract/health.js'
import { preference } from '../lib/storage.js'

export interface Sending {
  /** A channel or an executor gets this dialog's plans. */
  canSend: boolean
  /** A model or an executor would word a new draft. */
  canWrite: boolean
}

export function sendingIn(health: TenantHealth | undefined, dialogId: string): Sending {
  if (!health) return { canSend: true, canWrite: true }
  const { channels, executor, has_model: hasModel } = health.sending
  if (channels.some((name) => dialogId.startsWith(`${name}:`))) return { canSend: true, canWrite: hasModel }
  return { canSend: executor !== null, canWrite: executor !== null }
}

/** The tenants, one to a line, of which this browser's user has said that their own system sends. */
export const ownSenders = preference('own-senders', '')

export function lacksSender({ sending }: TenantHealth, tenant: string, told: string): boolean {
  return !sending.is_set_up && !sending.is_reported && !told.split('\n').includes(tenant)
}
