import type { DialogKey } from '../../dialogs/state.js'
import { dialogs, escalations, events, lanes, outbox, receipts } from '../schema.js'
import type { Db } from '../store.js'
import { ofDialog } from './of-dialog.js'

/** False if there was no such dialog. */
export function eraseDialog(db: Db, key: DialogKey): Promise<boolean> {
  return db.transaction(async (tx) => {
    // The dialog's row goes first: its lock keeps any commit from adding to the rest.
    const erased = await tx.delete(dialogs).where(ofDialog(dialogs, key)).returning({ version: dialogs.version })
    if (erased.length === 0) return false
    for (const table of [lanes, outbox, events, receipts, escalations])
      await tx.delete(table).where(ofDialog(table, key))
    return true
  })
}
