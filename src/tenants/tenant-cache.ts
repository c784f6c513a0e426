import { accountIn } from '../../machines/dialog/policy.js'
import type { Team } from '../../machines/team.js'
import { createTeam } from '../action-plans/compile.js'
import type { ActionPlan } from '../action-plans/schemas.js'
import { parseJson } from '../contract/json.js'
import { withoutPadding } from '../contract/lenient.js'
import type { Settings } from '../contract/settings.js'
import { weightOf } from '../contract/weight.js'
import type { DialogState } from '../dialogs/state.js'
import type { Db } from '../store/store.js'
import { readApprovedDocument } from '../store/tenants/action-plans.js'
import { NEW_TENANT, readRevision, readTenant, type Tenant } from '../store/tenants/read-tenant.js'
import { WeighedCache } from './weighed-cache.js'

const MIB = 1024 * 1024
const MAX_TENANTS = { entries: 2000, weight: 32 * MIB }
const MAX_TEAMS = { entries: 200, weight: 16 * MIB }

interface Weighed<Value> {
  value: Value
  weight: number
}

interface Cached<Value> {
  revision: string
  loading: Promise<Value>
}

/** Keeps the latest loads, and forgets one that failed. */
function remember<Value>(
  cache: WeighedCache<string, Cached<Value>>,
  key: string,
  revision: string,
  load: Promise<Weighed<Value>>,
): Promise<Value> {
  const entry = { revision, loading: load.then(({ value }) => value) }
  cache.keep(key, entry)
  load.then(
    ({ weight }) => cache.get(key) === entry && cache.keep(key, entry, weight),
    () => {},
  )
  entry.loading.catch(() => cache.get(key) === entry && cache.delete(key))
  return entry.loading
}

export function actionPlanFor(accountId: string | null, settings: Settings): string | null {
  return accountIn(settings.channel_accounts, accountId)?.action_plan ?? settings.action_plan
}

/** Parsed settings and compiled action plans. Never stale: each use names the revision or version it has just read. */
export class TenantCache {
  readonly #tenants = new WeighedCache<string, Cached<Tenant>>(MAX_TENANTS)
  readonly #teams = new WeighedCache<string, Cached<Team>>(MAX_TEAMS)

  constructor(private readonly db: Db) {}

  tenant(tenantId: string, revision: string | null): Tenant | Promise<Tenant> {
    if (revision === null) return tenantId === withoutPadding(tenantId) ? NEW_TENANT : readTenant(this.db, tenantId)
    const cached = this.#tenants.get(tenantId)
    if (cached?.revision === revision) return cached.loading
    const load = readTenant(this.db, tenantId).then((value) => ({ value, weight: weightOf(value) }))
    return remember(this.#tenants, tenantId, revision, load)
  }

  /** Whether this is the latest revision that the instance has met. */
  holds(tenantId: string, revision: string | null): boolean {
    return (this.#tenants.get(tenantId)?.revision ?? null) === revision
  }

  /** For a caller that has read no revision beside its own data. */
  async current(tenantId: string): Promise<Tenant> {
    return this.tenant(tenantId, await readRevision(this.db, tenantId))
  }

  team(tenantId: string, name: string, version: number): Promise<Team> {
    const key = `${tenantId}\n${name}\n${version}`
    return this.#teams.get(key)?.loading ?? remember(this.#teams, key, '', this.#compile(tenantId, name, version))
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

  async #compile(tenantId: string, name: string, version: number): Promise<Weighed<Team>> {
    const read = (owner: string): Promise<string | undefined> =>
      readApprovedDocument(this.db, { tenantId: owner, name }, version)
    const document = (await read(tenantId)) ?? (await read(withoutPadding(tenantId)))
    if (document === undefined) throw new Error(`Version ${version} of the action plan ${name} is missing`)
    const plan = parseJson(document) as ActionPlan
    // The compiled chart is made from the document, and counts as a second one.
    return { value: createTeam(name, version, plan), weight: 2 * weightOf(plan) }
  }
}
