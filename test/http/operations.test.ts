import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { MAX_LISTED_CHANGES } from '../../src/engine/changes.js'
import { ok, openTestService, startExecutor } from '../support/service.js'

let service
let executor
beforeAll(async () => {
  executor = await startExecutor()
  service = await openTestService(undefined, { executorUrl: executor.url })
})
afterAll(async () => {
  await service.close()
  executor.close()
})

test('metrics count plans, steps, waits, timer lag and the outbox', async () => {
  const dialog = await service.dialog({ operator_mode: 'semi_auto' })
  await dialog.say()
  await service.pass(302)
  expect((await service.call('GET', '/metrics')).text.split('\n')).toEqual(
    expect.arrayContaining([
      'planner_plans_total{mode="semi_auto",goal="inform"} 1',
      'planner_plans_total{mode="semi_auto",goal="escalate"} 1',
      'planner_step_duration_seconds_count{step="response"} 1',
      'planner_step_duration_seconds_count{step="chart"} 2',
      'planner_open_waits{kind="operator_response"} 1',
      'planner_open_waits{kind="operator_approval"} 0',
      'planner_timer_lag_seconds_sum 2',
      'planner_outbox_depth{status="pending"} 2',
      'planner_outbox_oldest_age_seconds 302',
    ]),
  )
})

test('real requests and answers fit the OpenAPI document', async () => {
  const { paths } = await ok(service.call('GET', '/openapi.json'))
  const ajv = addFormats(new Ajv({ strict: false }))
  const schemaOf = (part) => part.content['application/json'].schema
  const dialog = await service.dialog({ operator_mode: 'semi_auto', governance: { enabled: true } })
  const { plan_id } = await dialog.say({ funnel: { behavior_type: 'SEND_PROMO', actions: ['send_template'] } })
  const params = { tenant_id: dialog.tenant, dialog_id: dialog.id, plan_id, name: 'desk' }
  const tenant = '/v1/tenants/{tenant_id}'
  const one = `${tenant}/dialogs/{dialog_id}`
  const reads = [
    'dialogs',
    'inbox',
    'deliveries',
    'settings',
    'stats',
    'escalations',
    'handovers',
    'action-plans',
    'action-plans/{name}',
  ]
  for (const [method, path, body] of [
    ['POST', '/elo-block3-planner', dialog.message({ funnel: { actions: [{ type: 'call_http' }] } })],
    ['POST', '/elo-mode-router', { response_goal: { type: 'inform' } }],
    ['POST', '/elo-action-planner', { response_goal: { type: 'escalate' } }],
    ['POST', '/elo-response-planner', { text: 'Hello' }],
    ['POST', `${one}/events`, { type: 'payment.requested', payment_id: 'p', amount: '15.50' }],
    ['POST', `${one}/events`, { type: 'payment.requested', payment_id: 'q', amount_minor: 1550, currency: 'EUR' }],
    ['POST', '/elo-block3-planner', dialog.message({ context: { emotion: { valence: -1 } } })],
    ['POST', `${tenant}/playground`, { steps: [{ message: { text: 'Hello' } }, { wait_seconds: 60 }] }],
    ['POST', `${tenant}/replay`, { settings: { approval: { timeout_seconds: null } } }],
    ['POST', `${tenant}/action-plans/{name}/events`, { type: 'interview.done', requirements: 'A desk' }],
    ...[one, `${one}/events`, `${one}/plans/{plan_id}`, '/v1/me', '/v1/tenants'].map((read) => ['GET', read]),
    ...reads.map((read) => ['GET', `${tenant}/${read}`]),
  ]) {
    const operation = paths[path][method.toLowerCase()]
    const answer = await ok(
      service.call(
        method,
        path.replace(/\{(\w+)\}/g, (_all, name) => params[name]),
        body,
      ),
    )
    if (body) expect(ajv.validate(schemaOf(operation.requestBody), body), `${path}: ${ajv.errorsText()}`).toBe(true)
    expect(ajv.validate(schemaOf(operation.responses[200]), answer), `${path}: ${ajv.errorsText()}`).toBe(true)
  }
  expect(ajv.validate(schemaOf(paths['/elo-block3-planner'].post.requestBody), { operator_mode: 'semi' })).toBe(false)
})

test("the stream sends a tenant's own changes, erasures, and a resync for a flood", async () => {
  const dialog = await service.dialog()
  const response = await service.app.request(`${dialog.tenantPath}/stream`)
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  const nextEvent = async () => {
    await service.runtime.changes.publish()
    const [, name, data] = /^event: (.*)\ndata: (.*)\n\n$/.exec((await reader.read()).value)
    return [name, JSON.parse(data)]
  }
  expect((await reader.read()).value).toContain('connected')
  await (await service.dialog()).say()
  await dialog.say({ text: 'two\n\nevent: lines' })
  expect(await nextEvent()).toEqual(['dialog', await dialog.view()])
  await service.call('DELETE', dialog.path)
  expect(await nextEvent()).toEqual(['erased', { dialog_id: dialog.id }])
  await Promise.all(Array.from({ length: MAX_LISTED_CHANGES + 1 }, (_, n) => dialog.say({ dialog_id: n })))
  expect(await nextEvent()).toEqual(['resync', {}])
  await reader.cancel()
})
