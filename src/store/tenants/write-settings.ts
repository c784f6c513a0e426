import { eq } from 'drizzle-orm'
import type { PgInsertValue, PgTable } from 'drizzle-orm/pg-core'
import { stringifyJson } from '../../contract/json.js'
import type { Settings } from '../../contract/settings.js'
import { channelAccounts, funnelStages, prompts, tenants } from '../schema.js'
import type { Db } from '../store.js'
import { readTenant, type Tenant } from './read-tenant.js'
import { touchTenant } from './touch-tenant.js'

/** A statement takes at most 32,767 parameters on PGlite. */
const ROWS_PER_INSERT = 2000

async function insertAll<Table extends PgTable>(tx: Db, table: Table, rows: PgInsertValue<Table>[]): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await tx.insert(table).values(rows.slice(start, start + ROWS_PER_INSERT))
  }
}

/** Replaces the settings. `check` sees the present ones while nobody else can change them, and throws to refuse. */
export function writeSettings(
  db: Db,
  tenantId: string,
  settings: Settings,
  check: (present: Tenant) => void,
): Promise<void> {
  const { channel_accounts: accounts, stages, prompts: texts, ...rest } = settings
  return db.transaction(async (tx) => {
    await touchTenant(tx, tenantId)
    check(await readTenant(tx, tenantId))
    await tx
      .update(tenants)
      .set({ settings: stringifyJson(rest) })
      .where(eq(tenants.tenantId, tenantId))
    for (const table of [channelAccounts, funnelStages, prompts])
      await tx.delete(table).where(eq(table.tenantId, tenantId))
    await insertAll(
      tx,
      channelAccounts,
      Object.entries(accounts).map(([channelAccountId, account]) => ({
        tenantId,
        channelAccountId,
        operatorMode: account.operator_mode,
        actionPlan: account.action_plan,
      })),
    )
    await insertAll(
      tx,
      funnelStages,
      Object.entries(stages).map(([code, stage]) => ({ tenantId, code, settings: stringifyJson(stage) })),
    )
    await insertAll(
      tx,
      prompts,
      Object.entries(texts).map(([code, text]) => ({ tenantId, code, textJson: JSON.stringify(text) })),
    )
  })
}
