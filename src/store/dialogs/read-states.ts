import { and, eq, inArray } from 'drizzle-orm'
import { dialogs } from '../schema.js'
import type { Db } from '../store.js'

export interface StateRow {
  dialogId: string
  state: string
}

export function readStates(db: Db, tenantId: string, dialogIds: string[]): Promise<StateRow[]> {
  return db
    .select({ dialogId: dialogs.dialogId, state: dialogs.state })
    .from(dialogs)
    .where(and(eq(dialogs.tenantId, tenantId), inArray(dialogs.dialogId, dialogIds)))
}
