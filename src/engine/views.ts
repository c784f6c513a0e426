import { UnreadableStateError } from '../../machines/durable.js'
import type { DialogView } from '../contract/answers.js'
import { readDialogState } from '../dialogs/state.js'
import { dialogView } from '../dialogs/view.js'
import type { StateRow } from '../store/dialogs/read-states.js'
import type { Log } from '../telemetry/log.js'
import type { TenantCache } from '../tenants/tenant-cache.js'

interface ViewOptions {
  cache: TenantCache
  log: Log
}

export async function viewOf(
  { cache }: ViewOptions,
  tenantId: string,
  { dialogId, state: stored }: StateRow,
): Promise<DialogView> {
  const state = readDialogState(stored)
  return dialogView({ tenantId, dialogId }, state, await cache.teamOf(tenantId, state))
}

/** Leaves out, and logs, a dialog whose state cannot be read: it must not take the inbox with it. */
export async function readableViews(options: ViewOptions, tenantId: string, rows: StateRow[]): Promise<DialogView[]> {
  const views: DialogView[] = []
  for (const row of rows) {
    try {
      views.push(await viewOf(options, tenantId, row))
    } catch (error) {
      if (!(error instanceof UnreadableStateError)) throw error
      options.log.error(
        { tenant_id: tenantId, dialog_id: row.dialogId, error: error.message },
        "a dialog's state cannot be read",
      )
    }
  }
  return views
}
