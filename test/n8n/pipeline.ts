// The set-up of docs/n8n.md: the planner with keys on, n8n with the workflows, and a shop behind them.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { createDatabase, freePort } from '../support/postgres.js'
import { clientOf, startInstance, until } from '../support/process.js'
import { startN8n } from './n8n.js'
import { startShop } from './shop.js'
import { readWorkflows } from './workflows.js'

export async function ok(request) {
  const { status, text, body } = await request
  assert.ok(status >= 200 && status < 300, `HTTP ${status}: ${text}`)
  return body
}

export async function startPipeline(installed, cluster, folder) {
  const [port, password] = [await freePort(), randomUUID()]
  const planner = await startInstance({
    ADMIN_KEY: randomUUID(),
    DATABASE_URL: await createDatabase(cluster.url),
    EXECUTOR_URL: `http://planner:${password}@127.0.0.1:${port}/webhook/planner-executor`,
  })
  const { key } = await ok(planner.call('POST', '/v1/keys', { name: 'n8n', role: 'pipeline' }))
  const shop = await startShop()
  const n8n = await startN8n(installed, {
    folder,
    port,
    databaseUrl: await createDatabase(cluster.url),
    workflows: Object.values(readWorkflows({ planner: planner.url, ...shop.addresses })),
    // With ids of their own, as a user's have: the workflows find them by name.
    credentials: [
      { name: 'Planner key', type: 'httpHeaderAuth', data: { name: 'Authorization', value: `Bearer ${key}` } },
      { name: 'Webhook password', type: 'httpBasicAuth', data: { user: 'planner', password } },
    ].map((credential) => ({ id: randomUUID(), ...credential })),
  })
  const headers = { 'content-type': 'application/json', authorization: `Basic ${btoa(`planner:${password}`)}` }
  const callN8n = clientOf(n8n.url)
  const webhook = (path, body) => callN8n('POST', `/webhook/${path}`, body, headers)

  /** A dialog in a tenant of its own. Its id needs escaping in a URL. */
  async function openDialog(settings = {}) {
    const ids = { tenant_id: randomUUID(), dialog_id: `chat/${randomUUID()}?#é` }
    const tenant = `/v1/tenants/${ids.tenant_id}`
    const path = `${tenant}/dialogs/${encodeURIComponent(ids.dialog_id)}`
    await ok(planner.call('PUT', `${tenant}/settings`, settings))
    const deliveries = async (status) => (await ok(planner.call('GET', `${tenant}/deliveries?status=${status}`))).items
    const post = (text, fields) => webhook('planner-message', { ...ids, message_id: randomUUID(), text, ...fields })
    return Object.assign(shop.dialog(ids.dialog_id), {
      ids,
      post,
      deliveriesWith: deliveries,
      say: (text, fields) => ok(post(text, fields)),
      send: (type, fields) => ok(planner.call('POST', `${path}/events`, { type, ...fields })),
      view: () => ok(planner.call('GET', path)),
      history: async () => (await ok(planner.call('GET', `${path}/events`))).items,
      transcript: async () => (await ok(planner.call('GET', `${path}/transcript`))).items,
      retry: (planId) => ok(planner.call('POST', `${tenant}/deliveries/${planId}/retry`)),
      settled: () =>
        until('the plans to be delivered', async () => !(await deliveries('pending')).length, 120_000, 200),
    })
  }

  return { n8n, planner, webhook, openDialog, stop: () => Promise.all([n8n.stop(), planner.stop(), shop.close()]) }
}
