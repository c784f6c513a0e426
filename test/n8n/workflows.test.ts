// Keeps the workflows' routes and fields in step with the API, by running their own code and expressions
// against the service. Whether n8n runs them is for `npm run test:n8n`.
import { randomUUID } from 'node:crypto'
import { runInNewContext } from 'node:vm'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ESCALATING } from '../support/plans.js'
import { dialogOn, ok, openTestService, QUICKEST, startExecutor } from '../support/service.js'
import { nodeOf, readWorkflows } from './workflows.js'

const ADMIN_KEY = 'an-admin-key-of-enough-length'
const INTAKE = { funnel: { actions: ['create_intake', 'send_template'] } }
const [READY, SENT] = ['reply.ready', 'reply.sent']
const workflows = readWorkflows({ planner: '', model: '', messenger: '', actions: '' })
const block4 = workflows['block4-executor']
let service
let executor
let pipelineKey

const callWith = (key) => (method, path, body, headers) =>
  service.call(method, path, body, { ...headers, authorization: `Bearer ${key}` })
const openDialog = () => dialogOn(callWith(ADMIN_KEY), { id: `chat/${randomUUID()}?#` })
const lastReply = async (dialog) => (await ok(callWith(ADMIN_KEY)('GET', `${dialog.path}/transcript`))).items.at(-1)

beforeAll(async () => {
  executor = await startExecutor()
  service = await openTestService(QUICKEST, { adminKey: ADMIN_KEY, executorUrl: executor.url })
  pipelineKey = (await callWith(ADMIN_KEY)('POST', '/v1/keys', { name: 'n8n', role: 'pipeline' })).body.key
})
afterAll(async () => {
  await service.close()
  executor.close()
})

/** n8n's variables. `outputs` has an item, or a list of them, for each node that has run. */
function scopeOf(outputs, $json) {
  const $ = (name) => {
    const items = [{ Addresses: { planner: '' }, ...outputs }[name]].flat().map((json) => ({ json }))
    return { first: () => items[0], all: () => items, isExecuted: name in outputs }
  }
  return { $, $json, $execution: { id: 'this' } }
}

function request(workflow, name, scope) {
  const fill = (value) => value?.replace(/^=/, '').replace(/{{(.*?)}}/g, (_, code) => runInNewContext(code, scope))
  const { method, url, jsonBody, headerParameters } = nodeOf(workflow, name).parameters
  const headers = Object.fromEntries(headerParameters?.parameters.map(({ name, value }) => [name, fill(value)]) ?? [])
  return ok(callWith(pipelineKey)(method, fill(url), fill(jsonBody), headers))
}

/** Block 4's loop, for the dialog's latest plan. Answers with what it would have done. */
async function runBlock4(dialog, { earlierRuns = [], whileWriting, text = 'Written' } = {}) {
  await service.deliver()
  const run = { id: 100, execution: 'this', status: 'running', steps: '[]', createdAt: '2026-01-04T10:00:00Z' }
  const outputs = { 'Plan arrives': executor.attemptsFor(dialog).at(-1), 'Read the runs': [...earlierRuns, run] }
  const pick = `(() => { ${nodeOf(block4, 'Pick the next step').parameters.jsCode} })()`
  const done = []
  while (done.length < 20) {
    const [{ json: next }] = runInNewContext(pick, scopeOf(outputs))
    done.push(
      next.httpStatus ??
        (next.step === 'action' ? next.action.action_type : (next.event?.type ?? next.text ?? next.step)),
    )
    if (next.step === 'end') break
    if (next.step === 'event')
      outputs['Tell the planner'] = await request(block4, 'Tell the planner', scopeOf(outputs, next))
    if (next.step === 'reply') outputs['Keep the id'] = { external_id: 'sent-1' }
    if (next.step === 'write') {
      await whileWriting?.()
      outputs['Keep the text'] = { text }
    }
    run.steps = next.steps
  }
  return done
}

/** What a run leaves that stops after its reply. Answers with its steps. */
async function sendOnlyTheWords(dialog) {
  const { plan_id } = await dialog.say(INTAKE)
  await dialog.send(READY, { plan_id, text: 'Written' })
  return JSON.stringify(['write', READY, 'create_intake 1', READY, 'reply'])
}

test.each(Object.entries(workflows))('%s names only nodes that it has', (_, workflow) => {
  const links = Object.entries(workflow.connections).flatMap(([from, { main }]) => [from, ...main.flat()])
  const mentions = [...JSON.stringify(workflow.nodes).matchAll(/\$\('(.*?)'\)/g)].map(([, name]) => name)
  const names = workflow.nodes.map(({ name }) => name)
  for (const link of [...links, ...mentions]) expect(names).toContain(link.node ?? link)
})

test('Block 2 forwards a message with the message_id that its nodes dropped', async () => {
  const dialog = openDialog()
  const forward = () => {
    const scope = scopeOf({ 'Message arrives': { body: { message_id: 'm-1' } } }, dialog.message())
    return request(workflows['block2-forward'], 'Send to the planner', scope)
  }
  expect((await forward()).planner.status).toBe('planned')
  expect((await forward()).planner.status).toBe('duplicate')
})

test('Block 4 sends client-facing actions after the reply', async () => {
  const dialog = openDialog()
  await dialog.say(INTAKE)
  expect(await runBlock4(dialog)).toEqual([
    'write',
    READY,
    'create_intake',
    READY,
    'Written',
    READY,
    'send_template',
    SENT,
    200,
  ])
  expect(await lastReply(dialog)).toMatchObject({ text: 'Written', status: 'sent' })
})

test('Block 4 posts a draft, and sends its approval', async () => {
  const dialog = openDialog()
  const { plan_id } = await dialog.say({ ...INTAKE, operator_mode: 'semi_auto' })
  expect(await runBlock4(dialog)).toEqual([
    READY,
    'write',
    READY,
    'notify_operator_with_draft',
    'create_intake',
    READY,
    200,
  ])
  expect((await dialog.view()).pending.draft).toBe('Written')
  await dialog.send('operator.approve', { plan_id, text: 'Edited' })
  expect(await runBlock4(dialog)).toEqual([READY, 'Edited', READY, 'send_template', SENT, 200])
})

test('Block 4 sends nothing after a takeover', async () => {
  const dialog = openDialog()
  await dialog.say(INTAKE)
  const done = await runBlock4(dialog, { whileWriting: () => dialog.send('operator.takeover') })
  expect(done).toEqual(['write', READY, 'create_intake', READY, 200])
  expect(await lastReply(dialog)).toMatchObject({ text: 'Written', status: 'not_sent' })
})

test('Block 4 sends a notice through the messenger', async () => {
  const dialog = openDialog()
  await dialog.configure({ notices: { handover: 'One moment' } })
  await dialog.say(ESCALATING)
  await service.pass(0)
  expect(await runBlock4(dialog)).toEqual([READY, 'One moment', SENT, 200])
  expect(await lastReply(dialog)).toMatchObject({ text: 'One moment', status: 'sent' })
})

test('Block 4 runs only the internal actions of a message that waits in a burst', async () => {
  const dialog = openDialog()
  await dialog.configure({ burst: { window_seconds: 3 } })
  await dialog.say(INTAKE)
  expect(await runBlock4(dialog)).toEqual(['create_intake', 200])
})

test('Block 4 holds a price back, and does not write its draft again', async () => {
  const dialog = openDialog()
  await dialog.configure({ approval: { required_for: { prices: true } } })
  await dialog.say(INTAKE)
  expect(await runBlock4(dialog, { text: '€90' })).toEqual(['write', READY, 'create_intake', READY, 200])
  expect(await runBlock4(dialog)).toEqual([READY, 'notify_operator_with_draft', READY, 200])
  expect((await dialog.view()).pending.draft).toBe('€90')
})

test('Block 4 leaves out the link of a payment that arrives while it writes', async () => {
  const dialog = openDialog()
  await dialog.configure({ stages: { pay: { wait_for: 'payment_confirmation' } } })
  await dialog.say({ funnel: { current_stage: 'pay', changed: true, actions: ['send_link', 'book_appointment'] } })
  const done = await runBlock4(dialog, { whileWriting: () => dialog.send('payment.confirmed', { payment_id: 'p' }) })
  expect(done.filter((step) => step !== READY)).toEqual(['write', 'Written', 'book_appointment', SENT, 200])
})

test.each([
  ['under way', '09:56:00', [503]],
  ['lost in a crash', '09:54:00', [READY, 'send_template', SENT, 200]],
])('Block 4 meets an earlier run that is %s', async (_, time, expected) => {
  const dialog = openDialog()
  const steps = await sendOnlyTheWords(dialog)
  const earlierRuns = [{ id: 1, execution: 'other', status: 'running', steps, updatedAt: `2026-01-04T${time}Z` }]
  expect(await runBlock4(dialog, { earlierRuns })).toEqual(expected)
})

test.each([
  ['Your actions', [SENT, 422]],
  ['Tell the planner', [READY, 'send_template', SENT, 200]],
])('Block 4 confirms a reply that went out, after six failures at %s', async (failed_at, expected) => {
  const dialog = openDialog()
  const steps = await sendOnlyTheWords(dialog)
  const earlierRuns = [1, 2, 3, 4, 5, 6].map((id) => ({
    id,
    status: 'failed',
    failed_at,
    steps: id === 1 ? steps : '[]',
  }))
  expect(await runBlock4(dialog, { earlierRuns })).toEqual(expected)
})

test.each(['message_id', 'external_id'])("the echo of Block 4's reply is known by its %s", async (field) => {
  const dialog = openDialog()
  await dialog.say()
  await runBlock4(dialog)
  const body = dialog.message({ [field]: 'sent-1', text: 'As the messenger formatted it' })
  const answer = await request(workflows['staff-reply'], 'Tell the planner', scopeOf({ 'Staff replied': { body } }))
  expect(answer).toMatchObject({ status: 'duplicate', dialog: { assignee: null } })
})

test('a reply from another app is recorded once, with its operator', async () => {
  const dialog = openDialog()
  await dialog.say()
  const body = dialog.message({ message_id: 'é 1', operator_id: 'desk-1', text: undefined, media: { type: 'voice' } })
  const report = () => request(workflows['staff-reply'], 'Tell the planner', scopeOf({ 'Staff replied': { body } }))
  expect((await report()).dialog.assignee).toBe('desk-1')
  await report()
  expect((await dialog.history()).map(({ type }) => type)).toEqual(['message', 'operator.reply'])
})
