import { type SQL, sql } from 'drizzle-orm'
import { dialogs, lanes } from '../schema.js'
import { type Db, query, toMs } from '../store.js'

/** All that a dialog's view is made from. */
export interface StateRow {
  dialogId: string
  state: string
  contact: string | null
  failingSinceMs: number | null
}

/** For the dialog `d`. */
export const FAILING_SINCE_MS: SQL = sql`(
  select min(${toMs(sql`failing_since`)}) from ${lanes} l where l.tenant_id = d.tenant_id and l.dialog_id = d.dialog_id)`

export const STATE_COLUMNS: SQL = sql`d.dialog_id as "dialogId", d.state, d.contact, ${FAILING_SINCE_MS} as "failingSinceMs"`

/** A list of texts as one parameter, which both drivers take. */
export function textsOf(texts: readonly string[]): SQL {
  return sql`array(select json_array_elements_text(${JSON.stringify(texts)}::text::json))`
}

export function readStates(db: Db, tenantId: string, dialogIds: string[]): Promise<StateRow[]> {
  return query(
    db,
    sql`select ${STATE_COLUMNS} from ${dialogs} d where d.tenant_id = ${tenantId} and d.dialog_id = any(${textsOf(dialogIds)})`,
  )
}
