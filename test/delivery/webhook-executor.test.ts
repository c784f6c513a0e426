import { once } from 'node:events'
import { Webhook } from 'standardwebhooks'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { executor } from '../../src/connections/executor/index.js'
import { closeAgents, createAgents } from '../../src/delivery/agents.js'
import { WebhookExecutor } from '../../src/delivery/webhook-executor.js'
import { serviceOptionsSchema } from '../../src/service/options.js'
import { SECRET, startExecutor } from '../support/service.js'

const NOW = Math.floor(Date.now() / 1000) * 1000
const DELIVERY = { plan: { plan_id: 'plan-1' }, json: () => '{"text":"Привет"}' }

let server
beforeAll(async () => {
  server = await startExecutor()
})
afterAll(() => server.close())

function deliver(respond, { secret, signal = new AbortController().signal } = {}) {
  server.respond = (_attempt, response) => respond(response)
  const agents = createAgents({ isPublicOnly: false })
  const executor = new WebhookExecutor({ url: server.url, secret }, () => NOW, agents)
  onTestFinished(() => closeAgents(agents))
  return executor.deliver(DELIVERY, signal)
}

test.each([
  ['32 bytes', SECRET],
  ['no padding', `whsec_${'A1+/'.repeat(5)}Aw`],
  ['too little padding', `whsec_${'A1+/'.repeat(5)}Aw=`],
  ['a character left over', `whsec_${'A1+/'.repeat(6)}A`],
])('a secret with %s signs what the reference library verifies', async (_name, secret) => {
  serviceOptionsSchema.parse({ executorSecret: secret })
  expect(await deliver((response) => response.writeHead(204).end(), { secret })).toEqual({ status: 'sent' })
  const { raw, headers } = server.attempts.at(-1)
  const key = Buffer.from(secret.slice('whsec_'.length), 'base64')
  expect(new Webhook(key, { format: 'raw' }).verify(raw, headers)).toEqual({ text: 'Привет' })
})

test.each([' ', ', ', '\n'])('two secrets parted by %j each sign', async (gap) => {
  const next = `whsec_${Buffer.alloc(24, 9).toString('base64')}`
  const { executorSecret: secret } = serviceOptionsSchema.parse({ executorSecret: next + gap + SECRET })
  await deliver((response) => response.end(), { secret })
  const { raw, headers } = server.attempts.at(-1)
  for (const each of [next, SECRET]) expect(new Webhook(each).verify(raw, headers)).toEqual({ text: 'Привет' })
})

test.each(['', 'Aw', 'Aw=', 'Aw==', 'Ax==', 'A', 'AAA', 'AAE=', 'AAB=', 'AAA==', 'AAAA='])(
  'a connection takes a secret that ends in %j only if the reference library does',
  (end) => {
    const secret = `whsec_${'A1+/'.repeat(6)}${end}`
    const load = () => new Webhook(secret)
    const { error } = executor.config.safeParse({ url: server.url, secret: `${SECRET} ${secret}` })
    if (!error) return expect(load).not.toThrow()
    expect(load).toThrow()
    expect(error.issues).toMatchObject([{ path: ['secret'], message: expect.stringContaining('cut short') }])
  },
)

test.each([
  [400, true],
  [410, true],
  [413, true],
  [422, true],
  [302, false],
  [404, false],
  [500, false],
])('a %i is final: %s', async (status, isFinal) => {
  const result = await deliver((response) => response.writeHead(status).end())
  expect(result).toEqual({ status: 'failed', error: `HTTP ${status}`, isFinal, retryAfterMs: 0 })
})

test.each([
  ['in seconds', '900', 900_000],
  ['as a date', new Date(NOW + 7000).toUTCString(), 7000],
  ['that is unreadable', 'soon', 0],
  ['that is endless', '9'.repeat(400), Infinity],
])('Retry-After %s', async (_name, header, retryAfterMs) => {
  const result = await deliver((response) => response.writeHead(429, { 'retry-after': header }).end())
  expect(result).toMatchObject({ retryAfterMs })
})

test('an abort ends the attempt with its reason, and after it nothing is posted', async () => {
  const controller = new AbortController()
  const hang = () => controller.abort(new Error('too late'))
  const before = server.attempts.length
  expect(await deliver(hang, controller)).toEqual({ status: 'failed', error: 'too late' })
  expect(await deliver(hang, controller)).toEqual({ status: 'failed', error: 'too late' })
  expect(server.attempts).toHaveLength(before + 1)
})

test('an answer that never finishes counts, and the abort frees its connection', async () => {
  const controller = new AbortController()
  let closed
  const neverFinish = (response) => {
    closed = once(response, 'close')
    response.write('…')
  }
  expect(await deliver(neverFinish, controller)).toEqual({ status: 'sent' })
  controller.abort(new Error('too late'))
  await closed
})
