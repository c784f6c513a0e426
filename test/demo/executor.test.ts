import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { createExecutor } from '../../examples/executor/executor.js'
import { listeningService, startServer } from '../client/servers.js'
import { SECRET } from '../support/service.js'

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

function useExecutor(options = {}) {
  const done = []
  const channel = {
    send: async (_delivery, text) => done.push(text),
    run: async (_delivery, action) => done.push(action.action_type),
  }
  listener = createExecutor({ plannerUrl: service.url, secret: SECRET, channel, ...options })
  return { done, channel }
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
  const replies = [' Which brand is it? ', null, '']
  const model = await mockModel(() => replies.shift())
  const { done } = useExecutor({ model })
  const dialog = await service.dialog()
  for (const text of ['It broke', 'Hello?', 'Anyone?']) await dialog.say({ ...ASK, text })
  await service.deliver()
  expect(done).toEqual(['Which brand is it?', QUESTION, QUESTION])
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
  expect((await dialog.history()).map(({ type }) => type)).toEqual(['message', 'operator.takeover', 'delivery.failed'])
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
