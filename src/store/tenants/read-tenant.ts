import { sql } from 'drizzle-orm'
import { parseJson } from '../../contract/json.js'
import { withoutPadding } from '../../contract/lenient.js'
import { DEFAULT_SETTINGS, type Settings, settingsSchema } from '../../contract/settings.js'
import type { SavedConnection } from '../connections/saved.js'
import { actionPlanVersions, channelAccounts, connections, funnelStages, prompts, tenants } from '../schema.js'
import { type Db, query } from '../store.js'

export interface Tenant {
  /** Null until something is stored for the tenant. */
  revision: string | null
  settings: Settings
  /** Each action plan's latest approved version. */
  approved: ReadonlyMap<string, number>
  /** In order of name. */
  connections: readonly SavedConnection[]
}

export const NEW_TENANT: Tenant = { revision: null, settings: DEFAULT_SETTINGS, approved: new Map(), connections: [] }

type Row = Record<'revision' | 'settings', string> &
  Record<'accounts' | 'stages' | 'prompts' | 'approved' | 'connections', string | null>

function pairs<Value>(json: string | null): [string, Value][] {
  return JSON.parse(json ?? '[]')
}

function parsedValues(json: string | null): Record<string, unknown> {
  return Object.fromEntries(pairs<string>(json).map(([key, text]) => [key, parseJson(text)]))
}

/** One statement, so that the parts are from one PUT. A padded id with no settings of its own has the clean one's. */
export async function readTenant(db: Db, tenantId: string): Promise<Tenant> {
  const [row] = await query<Row>(
    db,
    sql`
      select revision::text, settings,
        (select json_agg(json_build_array(channel_account_id,
            json_build_object('operator_mode', operator_mode, 'action_plan', action_plan)) order by channel_account_id)::text
          from ${channelAccounts} where tenant_id = t.tenant_id) as accounts,
        (select json_agg(json_build_array(code, settings) order by code)::text
          from ${funnelStages} where tenant_id = t.tenant_id) as stages,
        (select json_agg(json_build_array(code, text_json) order by code)::text
          from ${prompts} where tenant_id = t.tenant_id) as prompts,
        (select json_agg(json_build_array(name, version) order by version)::text
          from ${actionPlanVersions} where tenant_id = t.tenant_id) as approved,
        (select json_agg(json_build_array(name, json_build_array(definition, sealed_secrets)) order by name)::text
          from ${connections} where tenant_id = t.tenant_id) as connections
      from ${tenants} t where tenant_id = ${tenantId}`,
  )
  if (!row) return tenantId === withoutPadding(tenantId) ? NEW_TENANT : readTenant(db, withoutPadding(tenantId))
  // Parsing fills in any setting that the release which stored these did not have.
  const settings = settingsSchema.parse({
    ...(parseJson(row.settings) as object),
    channel_accounts: Object.fromEntries(pairs(row.accounts)),
    stages: parsedValues(row.stages),
    prompts: parsedValues(row.prompts),
  })
  const saved = pairs<[string, string | null]>(row.connections).map(
    ([name, [definition, sealedSecrets]]): SavedConnection => ({
      ...(parseJson(definition) as SavedConnection),
      tenantId,
      name,
      sealedSecrets,
    }),
  )
  return { revision: row.revision, settings, approved: new Map(pairs<number>(row.approved)), connections: saved }
}

export async function readRevision(db: Db, tenantId: string): Promise<string | null> {
  const [row] = await query<{ revision: string }>(
    db,
    sql`select revision::text from ${tenants} where tenant_id = ${tenantId}`,
  )
  return row?.revision ?? null
}
