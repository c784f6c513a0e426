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

test('a reply is cleared, confirmed, and read in the transcript from either end', async () => {
  const message = { tenant_id: 'shop', dialog_id: 'a/b', text: 'Open today?' }
  const { plan_id } = (await client.plan(message)).plan
  const ready = await client.sendEvent(message, { type: 'reply.ready', plan_id, text: 'Until six.' })
  expect(ready).toMatchObject({ send: true, text: 'Until six.' })
  await client.sendEvent(message, { type: 'reply.sent', plan_id, external_id: 'm-7' })

  const reply = { from: 'bot', text: 'Until six.', status: 'sent' }
  const first = await client.listTranscript(message, { limit: 1 })
  expect(first.items).toMatchObject([{ from: 'client', text: 'Open today?' }])
  expect((await client.listTranscript(message, { cursor: first.next_cursor })).items).toMatchObject([reply])
  expect((await client.listTranscript(message, { order: 'newest', limit: 1 })).items).toMatchObject([reply])
})

test('dialogs are listed by need, by wait, by a search and by last activity', async () => {
  const inShop = (dialog_id) => ({ tenant_id: 'lists', dialog_id })
  const idsOf = async (query) => (await client.listDialogs('lists', query)).items.map((dialog) => dialog.dialog_id)
  await client.plan({ ...inShop('left'), text: 'Screen & battery', operator_mode: 'manual' })
  await service.pass(1)
  await client.plan({ ...inShop('drafted'), text: 'Hello', operator_mode: 'semi_auto' })
  await service.pass(1)
  await client.sendEvent(inShop('paying'), { type: 'payment.requested', payment_id: 'p-1' })

  expect(await idsOf({ needs: 'any' })).toEqual(['left', 'drafted'])
  expect(await idsOf({ needs: 'approval' })).toEqual(['drafted'])
  expect(await idsOf({ awaiting: 'payment_confirmation' })).toEqual(['paying'])
  expect(await idsOf({ q: 'screen & batt' })).toEqual(['left'])
  expect(await idsOf({ order: 'recent' })).toEqual(['paying', 'drafted', 'left'])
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
