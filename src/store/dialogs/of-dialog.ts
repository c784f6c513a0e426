import { type Column, type SQL, sql } from 'drizzle-orm'
import type { DialogKey } from '../../dialogs/state.js'

export function ofDialog(table: { tenantId: Column; dialogId: Column }, key: DialogKey): SQL {
  return sql`${table.tenantId} = ${key.tenantId} and ${table.dialogId} = ${key.dialogId}`
}
