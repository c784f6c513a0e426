import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { PlannerClient, PlannerError } from '../../src/client/index.js'
import { listeningService, startServer } from './servers.js'

const key = 'an-admin-key-for-the-test'
let service
let client

beforeAll(async () => {
  service = await listeningService({ adminKey: key })
  client = new PlannerClient({ url: `${service.url}/`, key })
})
afterAll(() => service.close())

async function clientOf(listener, options) {
  const server = await startServer(listener)
  onTestFinished(server.close)
  return new PlannerClient({ url: server.url, ...options })
}

test.each(['a/b?c#d', '100% ёж', '%2E%2E', '__proto__', 48213])('a draft is approved in the dialog %s', async (id) => {
  const message = { tenant_id: `shop/${id}`, dialog_id: id, text: 'Hello', operator_mode: 'semi_auto' }
  const { plan } = await client.plan(message)
  const waiting = await client.listDialogs(message.tenant_id, { waiting_for: 'operator_approval', cursor: null })
  expect(waiting.items.map((dialog) => dialog.dialog_id)).toEqual([String(id)])

  const approval = await client.sendEvent(message, { type: 'operator.approve', plan_id: plan.plan_id, text: 'Hi' })
  expect(await client.getPlan(message, approval.plan.plan_id)).toEqual({ plan: approval.plan, may_send: true })
  expect(await client.getDialog(message)).toEqual(approval.dialog)
  const { next_cursor: cursor } = await client.listHistory(message, { limit: 1 })
  expect((await client.listHistory(message, { cursor })).items.map(({ type }) => type)).toEqual(['operator.approve'])
})

test.each(['..', '.', '', undefined])('the id %j is refused, as it would reach another route', async (id) => {
  await expect(client.getDialog({ tenant_id: 'shop', dialog_id: id })).rejects.toThrow('cannot be an id')
})

test('an idempotency key makes a repeat safe', async () => {
  const message = { tenant_id: 'shop', dialog_id: 'repeat', text: 'Hello' }
  const first = await client.plan(message, { idempotencyKey: 'm-1' })
  expect(await client.plan(message, { idempotencyKey: 'm-1' })).toMatchObject({ plan: first.plan })
  const reply = () => client.sendEvent(message, { type: 'operator.reply', text: 'Hi' }, { idempotencyKey: 'r-1' })
  expect([(await reply()).status, (await reply()).status]).toEqual(['applied', 'duplicate'])
})

test('a dry run stores nothing', async () => {
  const message = { tenant_id: 'shop', dialog_id: 'dry', text: 'Hello' }
  expect((await client.plan(message, { dryRun: true })).planner.status).toBe('dry_run')
  await expect(client.getDialog(message)).rejects.toMatchObject({ status: 404, code: 'not_found' })
})

test('a refusal carries the problem document', async () => {
  const error = await client
    .plan({ tenant_id: 'shop', dialog_id: 'd', text: '', operator_mode: 'semi' })
    .catch((e) => e)
  expect(error).toBeInstanceOf(PlannerError)
  expect(error).toMatchObject({ status: 422, code: 'invalid_input', problem: { errors: [{ path: 'operator_mode' }] } })
  await expect(new PlannerClient({ url: service.url }).listDialogs('shop')).rejects.toMatchObject({ code: 'no_key' })
})

test.each([200, 302, 502])("a proxy's page with status %i is an error", async (status) => {
  const behindProxy = await clientOf((_request, response) => response.writeHead(status, { location: '/' }).end('<p>'))
  await expect(behindProxy.listDialogs('shop')).rejects.toMatchObject({ status, code: 'unexpected_answer' })
})

test('an answer that never ends times out', async () => {
  const stalled = await clientOf((_request, response) => response.write('{'), { timeoutMs: 50 })
  await expect(stalled.listDialogs('shop')).rejects.toMatchObject({ name: 'TimeoutError' })
})
