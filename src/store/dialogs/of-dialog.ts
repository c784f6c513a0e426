import { type Column, type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'

export function ofDialog(table: { tenantId: Column; dialogId: Column }, key: DialogKey): SQL {
  return sql`${table.tenantId} = ${key.tenantId} and ${table.dialogId} = ${key.dialogId}`
}

/**
 * Joins an update's target table to its batch, by their aliases. With a plain `=` the planner may scan all of a
 * table that it last saw empty; this form can only be a lookup for each row of the batch.
 */
export function sameDialog(target: string, batch: string): SQL {
  return sql.raw(`${target}.tenant_id = any(array[${batch}.tenant_id]) and ${target}.dialog_id = ${batch}.dialog_id`)
}
