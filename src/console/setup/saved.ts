// The guide keeps no progress of its own: a step is done if what it asks for is saved.
import type { Page } from '../../contract/answers.js'
import type { ConnectionList } from '../../contract/connections.js'
import type { Settings } from '../../contract/settings.js'
import { call, tenantPath } from '../api/http.js'
import { readSettings } from '../settings/stored.js'
import { readTenants } from '../shell/tenants.js'

export interface Saved {
  settings: Settings
  connections: ConnectionList
  hasDialogs: boolean
  isShopSaved: boolean
}

/** Any id has settings to read, so only the list tells whether a shop exists. It is read until it does. */
const shops = new Set<string>()

export async function readSaved(tenant: string): Promise<Saved> {
  if (!shops.has(tenant)) for (const id of await readTenants()) shops.add(id)
  const [{ document: settings }, connections, dialogs] = await Promise.all([
    readSettings<Settings>(tenant),
    call<ConnectionList>(tenantPath(tenant, 'connections')),
    call<Page<unknown>>(`${tenantPath(tenant, 'dialogs')}?limit=1`),
  ])
  return { settings, connections, hasDialogs: dialogs.items.length > 0, isShopSaved: shops.has(tenant) }
}
