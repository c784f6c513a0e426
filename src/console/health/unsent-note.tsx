import type { VNode } from 'preact'
import { useCell } from '../lib/cell.js'
import { t } from '../words/language.js'
import { lacksSender, ownSenders, sendingIn } from './sending.js'
import { useHealth } from './use-health.js'

/** For a dialog that nothing sends in, unless the health line says so of the whole tenant. */
export function UnsentNote({ tenant, dialogId }: { tenant: string; dialogId: string }): VNode | null {
  const health = useHealth(tenant)
  const told = useCell(ownSenders)
  if (!health || sendingIn(health, dialogId).canSend || lacksSender(health, tenant, told)) return null
  return (
    <small class="unsent-note">
      {t(
        'This dialog has no channel or executor. What you approve or write is recorded, but this service does not send it.',
        'У диалога нет ни канала, ни исполнителя. Одобренное и написанное сохранится, но сервис его не отправит.',
      )}
    </small>
  )
}
