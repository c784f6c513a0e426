import { accountIn } from '../../machines/dialog/policy.js'
import type { Team } from '../../machines/team.js'
import { createTeam } from '../action-plans/compile.js'
import type { ActionPlan } from '../action-plans/schemas.js'
import { parseJson } from '../contract/json.js'
import { withoutPadding } from '../contract/lenient.js'
import type { Settings } from '../contract/settings.js'
import type { DialogState } from '../dialogs/state.js'
import type { Db } from '../store/store.js'
import { readApprovedDocument } from '../store/tenants/action-plans.js'
import { NEW_TENANT, readRevision, readTenant, type Tenant } from '../store/tenants/read-tenant.js'

const MAX_TENANTS = 2000
const MAX_TEAMS = 200

/** Keeps the latest loads, and forgets one that failed. */
function remember<Entry extends { loading: Promise<unknown> }>(
  cache: Map<string, Entry>,
  max: number,
  key: string,
  entry: Entry,
): Entry {
  cache.delete(key)
  cache.set(key, entry)
  if (cache.size > max) cache.delete(cache.keys().next().value as string)
  entry.loading.catch(() => cache.get(key) === entry && cache.delete(key))
  return entry
}

export function actionPlanFor(accountId: string | null, settings: Settings): string | null {
  return accountIn(settings.channel_accounts, accountId)?.action_plan ?? settings.action_plan
}

/** Parsed settings and compiled action plans. Never stale: each use names the revision or version it has just read. */
export class TenantCache {
  readonly #tenants = new Map<string, { revision: string; loading: Promise<Tenant> }>()
  readonly #teams = new Map<string, { loading: Promise<Team> }>()

  constructor(private readonly db: Db) {}

  tenant(tenantId: string, revision: string | null): Tenant | Promise<Tenant> {
    if (revision === null) return tenantId === withoutPadding(tenantId) ? NEW_TENANT : readTenant(this.db, tenantId)
    const cached = this.#tenants.get(tenantId)
    if (cached?.revision === revision) return cached.loading
    return remember(this.#tenants, MAX_TENANTS, tenantId, { revision, loading: readTenant(this.db, tenantId) }).loading
  }

  /** For a caller that has read no revision beside its own data. */
  async current(tenantId: string): Promise<Tenant> {
    return this.tenant(tenantId, await readRevision(this.db, tenantId))
  }

  team(tenantId: string, name: string, version: number): Promise<Team> {
    const key = `${tenantId}\n${name}\n${version}`
    return (
      this.#teams.get(key) ?? remember(this.#teams, MAX_TEAMS, key, { loading: this.#compile(tenantId, name, version) })
    ).loading
  }

  /** The action plan that a dialog is on. */
  teamOf(tenantId: string, { memory: { team } }: DialogState): Promise<Team> | null {
    return team && this.team(tenantId, team.name, team.version)
  }

  /** The action plan that a dialog on this channel account would start. */
  teamToStart(tenantId: string, { settings, approved }: Tenant, accountId: string | null): Promise<Team> | null {
    const name = actionPlanFor(accountId, settings)
    const version = name === null ? undefined : approved.get(name)
    return name === null || version === undefined ? null : this.team(tenantId, name, version)
  }

  async #compile(tenantId: string, name: string, version: number): Promise<Team> {
    const read = (owner: string): Promise<string | undefined> =>
      readApprovedDocument(this.db, { tenantId: owner, name }, version)
    const document = (await read(tenantId)) ?? (await read(withoutPadding(tenantId)))
    if (document === undefined) throw new Error(`Version ${version} of the action plan ${name} is missing`)
    return createTeam(name, version, parseJson(document) as ActionPlan)
  }
}
