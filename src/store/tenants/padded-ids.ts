// Space around an id is dropped. The first release stored ids as they came, and what it stored stays where it is.
import { type SQL, sql } from 'drizzle-orm'
import type { PgTable } from 'drizzle-orm/pg-core'
import type { WrittenId } from '../../contract/lenient.js'
import { actionPlans, dialogs, escalations, tenants } from '../schema.js'
import { type Db, query } from '../store.js'

export interface StoredIds {
  /** Where the named dialog is, or would be made. With no dialog named, where the tenant's records are. */
  tenantId: string
  dialogId: string
  /** Whose settings and action plans apply. */
  ownerId: string
}

const NO_ID: WrittenId = { id: '', padded: null }

function has(table: PgTable, tenantId: string, more: SQL = sql``): SQL {
  return sql`exists (select from ${table} where tenant_id = ${tenantId} ${more})`
}

function hasSetup(tenantId: string): SQL {
  return sql`(${has(tenants, tenantId)} or ${has(actionPlans, tenantId)})`
}

function hasRecords(tenantId: string): SQL {
  return sql`(${has(dialogs, tenantId)} or ${has(escalations, tenantId)})`
}

async function findPadded(db: Db, tenant: WrittenId, dialog: WrittenId): Promise<StoredIds> {
  const [tenantId, dialogId] = [tenant.padded ?? tenant.id, dialog.padded ?? dialog.id]
  const [found] = await query<Record<'setup' | 'records' | 'dialog' | 'twin', boolean>>(
    db,
    sql`select ${hasSetup(tenantId)} as setup, ${hasRecords(tenantId)} as records,
      ${has(dialogs, tenantId, sql`and dialog_id = ${dialogId}`)} as dialog,
      ${hasSetup(tenant.id)} or ${hasRecords(tenant.id)} as twin`,
  )
  // A padded tenant stays one of its own if it was given settings or an action plan, or was only ever written that way.
  const ownerId = found?.setup || (found?.records && !found.twin) ? tenantId : tenant.id
  if (found?.dialog) return { tenantId, dialogId, ownerId }
  return { tenantId: dialog === NO_ID && found?.records ? tenantId : ownerId, dialogId: dialog.id, ownerId }
}

/** Only a padded id costs a query. */
export function storedIds(db: Db, tenant: WrittenId, dialog: WrittenId = NO_ID): StoredIds | Promise<StoredIds> {
  if (tenant.padded === null && dialog.padded === null)
    return { tenantId: tenant.id, dialogId: dialog.id, ownerId: tenant.id }
  return findPadded(db, tenant, dialog)
}
