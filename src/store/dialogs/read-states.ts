import { type SQL, sql } from 'drizzle-orm'
import { bytesOf, type Continued, MAX_STATES_BYTES, withinOneRead } from '../one-read.js'
import { dialogs, lanes } from '../schema.js'
import { type Db, query, toMs } from '../store.js'
import { sameDialog } from './of-dialog.js'

/** All that a dialog's view is made from. */
export interface StateRow {
  dialogId: string
  state: string
  contact: string | null
  failingSinceMs: number | null
}

export function failingSinceMs(dialog: string): SQL {
  return sql`(select min(${toMs(sql`failing_since`)}) from ${lanes} l where ${sameDialog('l', dialog)})`
}

/** For the dialog `d`. */
export const FAILING_SINCE_MS: SQL = failingSinceMs('d')

export const STATE_COLUMNS: SQL = sql`d.dialog_id as "dialogId", d.state, d.contact, ${FAILING_SINCE_MS} as "failingSinceMs"`

/** A list of texts as one parameter, which both drivers take. */
export function textsOf(texts: readonly string[]): SQL {
  return sql`array(select json_array_elements_text(${JSON.stringify(texts)}::text::json))`
}

/** The first of `rows`, which have a `state`, that fit in one read. */
export function someStates(rows: SQL, order: SQL): SQL {
  return withinOneRead(rows, order, bytesOf('state'), MAX_STATES_BYTES)
}

function statesOf(tenantId: string, dialogIds: string[]): SQL {
  return sql`select ${STATE_COLUMNS} from ${dialogs} d where d.tenant_id = ${tenantId} and d.dialog_id = any(${textsOf(dialogIds)})`
}

/** For a few dialogs. */
export function readStates(db: Db, tenantId: string, dialogIds: string[]): Promise<StateRow[]> {
  return query(db, statesOf(tenantId, dialogIds))
}

/** For any number of them, in as many reads as their size takes. */
export async function* readStatesInTurn(db: Db, tenantId: string, dialogIds: string[]): AsyncGenerator<StateRow[]> {
  for (let left = dialogIds; ; ) {
    const rows = await query<StateRow & Continued>(db, someStates(statesOf(tenantId, left), sql`"dialogId"`))
    yield rows
    if (!rows.at(-1)?.hasNext) return
    left = left.filter((dialogId) => !rows.some((row) => row.dialogId === dialogId))
  }
}
