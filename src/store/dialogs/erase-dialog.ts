import type { DialogKey } from '../../dialogs/state.js'
import {
  connectionNotes,
  connectionTasks,
  dialogs,
  escalations,
  events,
  lanes,
  marks,
  outbox,
  receipts,
  searchQueue,
  searchTerms,
} from '../schema.js'
import type { Db } from '../store.js'
import { ofDialog } from './of-dialog.js'

/** False if there was no such dialog. */
export function eraseDialog(db: Db, key: DialogKey): Promise<boolean> {
  return db.transaction(async (tx) => {
    // The dialog's row goes first: its lock keeps any commit from adding to the rest.
    const erased = await tx.delete(dialogs).where(ofDialog(dialogs, key)).returning({ version: dialogs.version })
    if (erased.length === 0) return false
    // The search queue goes before its terms, which waits out an indexer that is moving them.
    const tables = [lanes, outbox, events, receipts, escalations, marks, searchQueue, searchTerms]
    for (const table of [...tables, connectionTasks, connectionNotes])
      await tx.delete(table).where(ofDialog(table, key))
    return true
  })
}
