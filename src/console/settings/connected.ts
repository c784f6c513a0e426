import type { ConnectionList } from '../../contract/connections.js'
import { call, tenantPath } from '../api/http.js'
import { KINDS } from '../connections/kinds.js'

export interface Connected {
  channels: string[]
  hasModel: boolean
  hasExecutor: boolean
  hasPayments: boolean
}

export async function readConnected(tenant: string): Promise<Connected> {
  const { items, has_default_executor: hasDefault } = await call<ConnectionList>(tenantPath(tenant, 'connections'))
  const named = (role: string): string[] =>
    items.filter(({ type }) => KINDS[type].role === role).map(({ name }) => name)
  return {
    channels: named('channel'),
    hasModel: named('model').length > 0,
    hasExecutor: hasDefault || named('executor').length > 0,
    hasPayments: named('payments').length > 0,
  }
}
