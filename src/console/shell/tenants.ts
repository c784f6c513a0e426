import { readList } from '../api/http.js'

export async function readTenants(count = Number.POSITIVE_INFINITY): Promise<string[]> {
  const { items } = await readList<{ tenant_id: string }>('v1/tenants', count)
  return items.map((item) => item.tenant_id)
}
