import { type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'
import { dialogs } from '../schema.js'
import { type Db, fromMs, statement } from '../store.js'
import { ofDialog, sameDialog } from './of-dialog.js'

function dueDialogs(order: SQL): SQL {
  return sql`
    select tenant_id, dialog_id from ${dialogs} where due_at <= ${fromMs(sql.placeholder('nowMs'))}
    order by due_at ${order} limit ${sql.placeholder('limit')}::int for update skip locked`
}

/**
 * Leases dialogs whose timer is due, by moving the due time on; the step that follows writes the real one.
 * The lease only spares other instances the work. It is the version that makes a timer fire once.
 * It takes up to `limit` from each end, so that a timer which has just come due does not wait out another tenant's flood.
 */
export const claimDueDialogs = statement<{ nowMs: number; untilMs: number; limit: number }, DialogKey>(
  'claim_due_dialogs',
  sql`
    with oldest as materialized (${dueDialogs(sql`asc`)}), newest as materialized (${dueDialogs(sql`desc`)}),
      due as materialized (select * from oldest union select * from newest)
    update ${dialogs} d set due_at = ${fromMs(sql.placeholder('untilMs'))}
    from due where ${sameDialog('d', 'due')}
    returning d.tenant_id as "tenantId", d.dialog_id as "dialogId"`,
)

export async function postponeDialog(db: Db, key: DialogKey, untilMs: number): Promise<void> {
  await db
    .update(dialogs)
    .set({ dueAt: new Date(untilMs) })
    .where(ofDialog(dialogs, key))
}
