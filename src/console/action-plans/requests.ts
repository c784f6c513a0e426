import type { AuthoringView } from '../../contract/authoring.js'
import { stringifyJson } from '../../contract/json.js'
import { call, problemOf, readList, tenantPath } from '../api/http.js'

export type ListedPlan = Pick<AuthoringView, 'status' | 'version' | 'approved_version'> & { name: string }

export function planPath(tenant: string, name: string, ...parts: string[]): string {
  return tenantPath(tenant, 'action-plans', name, ...parts)
}

export async function listPlans(tenant: string): Promise<ListedPlan[]> {
  return (await readList<ListedPlan>(tenantPath(tenant, 'action-plans'), Number.POSITIVE_INFINITY)).items
}

export function findPlan(tenant: string, name: string): Promise<AuthoringView | null> {
  return call<AuthoringView>(planPath(tenant, name)).catch((error) =>
    problemOf(error)?.status === 404 ? null : Promise.reject(error),
  )
}

/** A document that already awaits approval is not submitted again, so a retry makes no second version. */
export async function submitDocument(tenant: string, name: string, text: string): Promise<void> {
  const latest = await findPlan(tenant, name)
  if (latest?.status === 'awaiting_approval') {
    const checked = await call<{ action_plan: unknown }>('v1/action-plans/check', { method: 'POST', body: text })
    if (stringifyJson(checked.action_plan) === stringifyJson(latest.action_plan)) return
  }
  await call(planPath(tenant, name), { method: 'PUT', body: text })
}
