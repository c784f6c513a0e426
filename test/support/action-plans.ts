import { ok } from './service.js'

/** Uploads a document as the next version of the tenant's plan `team`, and approves it. */
export async function approveTeam(call, { tenantPath }, document) {
  const path = `${tenantPath}/action-plans/team`
  const { version } = await ok(call('PUT', path, document))
  await ok(call('POST', `${path}/events`, { type: 'review', version, message: 'approve' }))
}
