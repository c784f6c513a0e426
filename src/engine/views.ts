import { UnreadableStateError } from '../../machines/durable.js'
import type { DialogView } from '../contract/answers.js'
import type { Contact } from '../contract/shown.js'
import { overGrace } from '../dialogs/needs.js'
import { readDialogState } from '../dialogs/state.js'
import { dialogView } from '../dialogs/view.js'
import type { StateRow } from '../store/dialogs/read-states.js'
import type { Store } from '../store/store.js'
import type { Log } from '../telemetry/log.js'
import type { TenantCache } from '../tenants/tenant-cache.js'
import { contactsInHistory } from './contacts.js'

interface ViewOptions {
  store: Store
  cache: TenantCache
  log: Log
  now(): number
}

export async function contactsOf(
  { store }: Pick<ViewOptions, 'store'>,
  tenantId: string,
  rows: StateRow[],
): Promise<Contact[]> {
  const old = rows.filter(({ contact }) => contact === null).map(({ dialogId }) => ({ tenantId, dialogId }))
  const found = await contactsInHistory(store.db, old)
  return rows.map(({ contact }) => (contact === null ? found.shift() : JSON.parse(contact)))
}

async function viewWith(
  { cache, now }: ViewOptions,
  tenantId: string,
  row: StateRow,
  contact: Contact = {},
): Promise<DialogView> {
  const state = readDialogState(row.state)
  const beside = { contact, failingSinceMs: overGrace(row.failingSinceMs, now()) }
  return dialogView({ tenantId, dialogId: row.dialogId }, state, await cache.teamOf(tenantId, state), beside)
}

export async function viewOf(options: ViewOptions, tenantId: string, row: StateRow): Promise<DialogView> {
  return viewWith(options, tenantId, row, (await contactsOf(options, tenantId, [row]))[0])
}

/** Leaves out, and logs, a dialog whose state cannot be read: it must not take the inbox with it. */
export async function readableViews(options: ViewOptions, tenantId: string, rows: StateRow[]): Promise<DialogView[]> {
  const contacts = await contactsOf(options, tenantId, rows)
  const views: DialogView[] = []
  for (const [at, row] of rows.entries()) {
    try {
      views.push(await viewWith(options, tenantId, row, contacts[at]))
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
