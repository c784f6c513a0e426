import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { createExecutor } from '../../examples/executor/executor.js'
import { listeningService, startServer } from '../client/servers.js'
import { createExecutor as createReleasedExecutor } from '../fixtures/released-executor/executor.js'
import { ESCALATING } from '../support/plans.js'
import { ok, SECRET } from '../support/service.js'

const ASK = { funnel: { response: { type: 'ask_field', field: 'device.brand' } } }
const QUESTION = 'Could you tell us the device brand?'
let service
let server
let listener

beforeAll(async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {})
  server = await startServer((request, response) => listener(request, response))
  service = await listeningService({ executorUrl: server.url, executorSecret: SECRET })
})
afterAll(() => service.close().then(server.close))

function useExecutor(options = {}, create = createExecutor) {
  const done = []
  const channel = {
    send: async (_delivery, text) => `message-${done.push(text)}`,
    run: async (_delivery, action) => done.push(action.action_type),
  }
  listener = create({ plannerUrl: service.url, secret: SECRET, channel, ...options })
  return { done, channel }
}

async function repliesIn(dialog) {
  const { items } = await ok(service.call('GET', `${dialog.path}/transcript`))
  return items.filter(({ status }) => status).map(({ text, status }) => [text, status])
}

/** The planner, behind a proxy that answers 503 to the types of event that are in `lost`. */
async function plannerLosing(lost) {
  const { url, close } = await startServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray())
    if (lost.includes(JSON.parse(body).type)) return response.writeHead(503).end()
    const { status, headers, text } = await service.call('POST', request.url, body)
    response.writeHead(status, { 'content-type': headers.get('content-type') }).end(text)
  })
  onTestFinished(close)
  return url
}

async function deliverTwice() {
  await service.deliver()
  await service.pass(1)
  await service.deliver()
}

/** `reply` gives the model's text, or null for a failure. */
async function mockModel(reply) {
  const requests = []
  const { url, close } = await startServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()))
    requests.push({ path: request.url, authorization: request.headers.authorization, body })
    const content = await reply()
    response.writeHead(content === null ? 500 : 200).end(JSON.stringify({ choices: [{ message: { content } }] }))
  })
  onTestFinished(close)
  return { url: `${url}/v1/`, name: 'small', key: 'model-key', requests }
}

async function post(url, delivery, secret = SECRET) {
  const [id, body, now] = [delivery.plan.plan_id, JSON.stringify(delivery), new Date()]
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  }
  return (await fetch(url, { method: 'POST', body, headers })).status
}

test('a draft is written, and reaches the client with its held actions only once approved', async () => {
  const { done } = useExecutor()
  const dialog = await service.dialog({ operator_mode: 'semi_auto' })
  const { plan_id } = await dialog.say({ funnel: { ...ASK.funnel, actions: ['send_template'] } })
  await service.deliver()
  expect((await dialog.view()).pending.draft).toBe(QUESTION)
  expect(done).toEqual(['notify_operator_with_draft'])
  await dialog.send('operator.approve', { plan_id, text: 'Which brand?' })
  await service.deliver()
  expect(done).toEqual(['notify_operator_with_draft', 'Which brand?', 'send_template'])
  expect(await repliesIn(dialog)).toEqual([['Which brand?', 'sent']])
})

test("a reply is on record with its words, and its echo is known by the channel's id", async () => {
  useExecutor()
  const dialog = await service.dialog()
  await dialog.say(ASK)
  await service.deliver()
  expect(await repliesIn(dialog)).toEqual([[QUESTION, 'sent']])
  const echo = await dialog.send('operator.reply', { already_sent: true, external_id: 'message-1' })
  expect(echo).toMatchObject({ status: 'duplicate', dialog: { assignee: null } })
})

test('an executor that has forgotten a finished plan repeats neither its reply nor its actions', async () => {
  useExecutor()
  const dialog = await service.dialog()
  const delivery = (await dialog.post(ASK)).body
  await service.deliver()
  const { plan: closing } = await dialog.send('operator.close')
  await service.deliver()
  const { done } = useExecutor()
  expect(await post(server.url, delivery)).toBe(204)
  expect(await post(server.url, dialog.message({ plan: closing }))).toBe(204)
  expect(done).toEqual([])
})

test.each([
  ['its confirmation is lost', ['reply.sent'], [], 'unconfirmed', 'none'],
  ['an action after it fails', [], ['send_template'], 'sent', 'operator_response'],
  [
    'an action fails and no report gets through',
    ['reply.sent', 'delivery.failed'],
    ['send_template'],
    'unconfirmed',
    'none',
  ],
])('a reply goes out once when %s', async (_name, lost, actions, status, wait) => {
  const { done, channel } = useExecutor({ plannerUrl: await plannerLosing(lost) })
  channel.run = async (_delivery, action) => action.client_facing && Promise.reject(new Error('no such template'))
  const dialog = await service.dialog()
  await dialog.say({ funnel: { ...ASK.funnel, actions } })
  await deliverTwice()
  expect(done).toEqual([QUESTION])
  expect((await dialog.read('/deliveries')).items).toEqual([])
  expect(await repliesIn(dialog)).toEqual([[QUESTION, status]])
  expect((await dialog.view()).wait_for_event ?? 'none').toBe(wait)
})

test('a send that failed and could not be reported is tried again, with the first words', async () => {
  const replies = ['First words', 'Other words']
  const model = await mockModel(() => replies.shift())
  const { done, channel } = useExecutor({ model, plannerUrl: await plannerLosing(['delivery.failed']) })
  vi.spyOn(channel, 'send').mockRejectedValueOnce(new Error('the messenger is away'))
  const dialog = await service.dialog()
  await dialog.say()
  await deliverTwice()
  expect(done).toEqual(['First words'])
  expect(await repliesIn(dialog)).toEqual([['First words', 'sent']])
})

test('a dialog that is erased while the model writes gets nothing, and is no failure', async () => {
  const dialog = await service.dialog()
  const delivery = (await dialog.post()).body
  const { done } = useExecutor({ model: await mockModel(() => service.call('DELETE', dialog.path).then(() => 'Hi')) })
  expect(await post(server.url, delivery)).toBe(204)
  expect(done).toEqual([])
})

test("a draft's text is stored before operators are told of it", async () => {
  const { done, channel } = useExecutor()
  const dialog = await service.dialog({ operator_mode: 'semi_auto' })
  channel.run = async () => done.push((await dialog.view()).pending.draft)
  await dialog.say(ASK)
  await service.deliver()
  expect(done).toEqual([QUESTION])
})

test('a draft that was replaced before it was written is no failure', async () => {
  useExecutor()
  const dialog = await service.dialog({ operator_mode: 'semi_auto' })
  await dialog.say()
  await dialog.say(ASK)
  await service.deliver()
  expect((await dialog.read('/deliveries')).items).toEqual([])
  expect((await dialog.view()).pending.draft).toBe(QUESTION)
})

test('a wrong signature is refused, and repeats are dropped even when they overlap', async () => {
  const { done } = useExecutor()
  const dialog = await service.dialog()
  const delivery = (await dialog.post(ASK)).body
  expect(await post(server.url, delivery, `whsec_${Buffer.alloc(32, 9).toString('base64')}`)).toBe(401)
  expect(done).toEqual([])
  expect(await Promise.all([post(server.url, delivery), post(server.url, delivery)])).toEqual([204, 204])
  await service.deliver()
  expect(done).toEqual([QUESTION])
})

test('a plan that failed is carried out when it comes again', async () => {
  const { done, channel } = useExecutor()
  vi.spyOn(channel, 'run').mockRejectedValueOnce(new Error('the CRM is away'))
  await (await service.dialog()).say({ funnel: { ...ASK.funnel, actions: ['call_http'] } })
  await service.deliver()
  expect(done).toEqual([])
  await service.pass(1)
  await service.deliver()
  expect(done).toEqual(['call_http', QUESTION])
})

test('a reply that the channel refuses escalates the dialog', async () => {
  const { channel } = useExecutor()
  channel.send = () => Promise.reject(new Error('the bot is blocked'))
  const dialog = await service.dialog()
  await dialog.say()
  await service.deliver()
  expect((await dialog.history()).at(-1).input).toMatchObject({ type: 'delivery.failed', reason: 'the bot is blocked' })
  expect((await dialog.view()).wait_for_event).toBe('operator_response')
})

test('a model writes the reply, and a template stands in when it fails', async () => {
  const replies = [' Which brand is it? ', null, '', 'a'.repeat(20_001)]
  const model = await mockModel(() => replies.shift())
  const { done } = useExecutor({ model })
  const dialog = await service.dialog()
  for (const text of ['It broke', 'Hello?', 'Anyone?', 'Well?']) await dialog.say({ ...ASK, text })
  await service.deliver()
  expect(done).toEqual(['Which brand is it?', QUESTION, QUESTION, QUESTION])
  expect(model.requests[0]).toMatchObject({
    path: '/v1/chat/completions',
    authorization: 'Bearer model-key',
    body: {
      model: 'small',
      messages: [
        { content: expect.stringContaining('device.brand') },
        { content: expect.stringContaining('It broke') },
      ],
    },
  })
})

test('nothing is sent if an operator takes over while the model writes', async () => {
  const dialog = await service.dialog()
  const { done } = useExecutor({
    model: await mockModel(() => dialog.send('operator.takeover').then(() => 'Too late')),
  })
  await dialog.say()
  await service.deliver()
  expect(done).not.toContain('Too late')
  expect(await repliesIn(dialog)).toEqual([['Too late', 'not_sent']])
})

test.each([
  ['as a message', createExecutor, 'One moment', 'sent'],
  ['by the released executor, as an action', createReleasedExecutor, 'notify_client', 'unconfirmed'],
])('a notice is sent %s', async (_name, create, sent, status) => {
  const { done } = useExecutor({}, create)
  const dialog = await service.dialog({ notices: { handover: 'One moment' } })
  await dialog.say(ESCALATING)
  await deliverTwice()
  expect(done).toEqual(['notify_operator', sent])
  expect(await repliesIn(dialog)).toEqual([['One moment', status]])
})

test('a burst gets its internal actions at once, and then one reply to all of it', async () => {
  const { done } = useExecutor()
  const dialog = await service.dialog({ burst: { window_seconds: 1 } })
  await dialog.say({ funnel: { actions: ['call_http', 'send_template'] } })
  await dialog.say()
  await service.deliver()
  expect(done.splice(0)).toEqual(['call_http'])
  await deliverTwice()
  expect(done).toEqual([expect.stringContaining('all your messages'), 'send_template'])
})

test('a price that the model writes waits for approval, and is not written again', async () => {
  const model = await mockModel(() => 'OK, 3000 for you')
  const { done } = useExecutor({ model })
  const dialog = await service.dialog({ approval: { required_for: { prices: true } } })
  await dialog.say({ funnel: { actions: ['send_template'] } })
  await service.deliver()
  expect(done.splice(0)).toEqual(['notify_operator_with_draft'])
  await dialog.send('operator.approve', { plan_id: (await dialog.view()).pending.plan_id })
  await service.deliver()
  expect([done, model.requests.length]).toEqual([['OK, 3000 for you', 'send_template'], 1])
})

test('a payment that arrives while the model writes drops its link, and nothing else', async () => {
  const dialog = await service.dialog({ stages: { pay: { wait_for: 'payment_confirmation' } } })
  const replies = [() => dialog.send('payment.confirmed', { payment_id: 'p' }).then(() => 'Booked'), () => 'Thanks']
  const { done } = useExecutor({ model: await mockModel(() => replies.shift()()) })
  await dialog.say({ funnel: { current_stage: 'pay', changed: true, actions: ['send_link', 'book_appointment'] } })
  await service.deliver()
  expect(done).toEqual(['Booked', 'book_appointment', 'Thanks'])
})

test('an executor that knows only draft.ready, may_send and delivery.failed still works', async () => {
  const dialog = await service.dialog()
  const replies = [() => 'Hello', () => 'A draft', () => dialog.send('operator.takeover').then(() => 'Too late')]
  const { done } = useExecutor({ model: await mockModel(() => replies.shift()()) }, createReleasedExecutor)
  await dialog.say()
  await service.deliver()
  expect(done.splice(0)).toEqual(['Hello'])

  const { plan_id } = await dialog.say({
    operator_mode: 'semi_auto',
    funnel: { ...ASK.funnel, actions: ['send_template'] },
  })
  await service.deliver()
  expect((await dialog.view()).pending.draft).toBe('A draft')
  await dialog.send('operator.approve', { plan_id })
  await service.deliver()
  expect(done.splice(0)).toEqual(['notify_operator_with_draft', 'A draft', 'send_template'])

  await dialog.say()
  await service.deliver()
  expect((await dialog.history()).slice(-2).map(({ type }) => type)).toEqual(['operator.takeover', 'delivery.failed'])
  await dialog.send('operator.reply', { text: 'A person here' })
  await service.deliver()
  expect(done.filter((item) => item !== 'notify_operator')).toEqual(['A person here'])
  expect((await dialog.read('/deliveries')).items).toEqual([])
  // It never says what the bot wrote, or that anything was sent.
  expect(await repliesIn(dialog)).toEqual([
    [null, 'unconfirmed'],
    ['A draft', 'unconfirmed'],
    [null, 'failed'],
    ['A person here', 'unconfirmed'],
  ])
})

test('it runs with node, and prints a reply without its control codes', async () => {
  useExecutor()
  const env = { EXECUTOR_SECRET: SECRET, EXECUTOR_PORT: '0', PLANNER_URL: service.url }
  const child = spawn(process.execPath, ['examples/executor/main.js'], { env })
  onTestFinished(() => child.kill())
  const nextOutput = async () => String((await once(child.stdout, 'data'))[0])
  const [url] = /http\S+/.exec(await nextOutput())
  const dialog = await service.dialog()
  await dialog.say()
  const { plan } = await dialog.send('operator.reply', { text: 'Ready\u001b[2J' })
  const printed = nextOutput()
  expect(await post(url, dialog.message({ plan }))).toBe(204)
  expect(await printed).toBe(`[${dialog.id}] reply sent: Ready [2J\n`)
  await service.deliver()
})
