import { afterAll, describe, expect, test } from 'vitest'
import { model } from '../../src/connections/model/index.js'
import { ProviderError } from '../../src/connections/provider.js'
import { AGENT, item, linkTo, write } from './model-support.js'
import { ANSWERS, completion, failure, startModel, strictFault } from './stand-ins/model.js'

const server = await startModel()
afterAll(() => server.close())

const NOTHING = { reply: null, handover: null, payment: null, handoffTo: null, isDone: false }
const TEAM = { agent: AGENT, handoffs: ['ScreenExpert', 'operator'] }
const PAYMENT = { amount: '45.00', currency: 'EUR', description: 'Screen' }
const json = JSON.stringify

function answered(answer, fields) {
  server.next(answer)
  return write(server.config, fields)
}

async function faultOf(attempt) {
  const error = await attempt.catch((thrown) => thrown)
  expect(error).toBeInstanceOf(ProviderError)
  return { message: error.message, isFinal: false, ...error.fault }
}

describe('a reply', () => {
  test.each([
    ['the schema', { reply: 'It is 45.' }],
    ['missing keys', '{"reply":"It is 45."}'],
    ['plain text', ' It is 45.\n'],
    ['a JSON string', '"It is 45."'],
    ['a fence', '```json\n{"reply": "It is 45."}\n```'],
    ['words around the JSON', 'Here you are:\n{"reply": "It is 45."}\nAnything else?'],
    ['reasoning first', '<think>Is it {"reply": "50"}?</think>\n{"reply": "It is 45."}'],
    ['reasoning that the template opened', 'They ask the price.</think>It is 45.'],
    ['two blocks of reasoning', '[THINK]Hm[/THINK]<thinking>So</thinking>```\n{"reply": "It is 45."}\n```'],
    ['reasoning in its own field', completion({ content: 'It is 45.', reasoning_content: 'Hm', reasoning: 'Hm' })],
    [
      'parts',
      completion({
        content: [
          { type: 'thinking', text: 'Hm' },
          { type: 'text', text: 'It is 45.' },
        ],
      }),
    ],
    ['null in words', json({ reply: 'It is 45.', handover: 'None', payment: 'null', handoff_to: '', done: 'false' })],
    ['an empty payment', json({ reply: 'It is 45.', handover: false, payment: { amount: null, currency: '' } })],
    ['done with no agent', json({ reply: 'It is 45.', done: true })],
  ])('is read from %s', async (_form, answer) => {
    expect(await answered(answer)).toEqual({ ...NOTHING, reply: 'It is 45.' })
  })

  test.each([
    '45',
    'No',
    '[1] Screens\n[2] Batteries',
    'Sizes {S, M}: both fit',
    'The "Pro": 45 euros',
    'Our reply: yes',
  ])('may be the plain text %j', async (text) => {
    expect((await answered(text)).reply).toBe(text)
    expect((await answered({ reply: text })).reply).toBe(text)
  })

  test('may hold code, if it came in valid JSON', async () => {
    const reply = 'Set this:\n```\n{"volume": 5}\n```'
    expect((await answered({ reply })).reply).toBe(reply)
  })

  test.each([
    ['cut', ANSWERS.cut, /cut off/],
    ['cut in plain text', completion({ content: 'A screen cos' }, 'length'), /cut off/],
    ['empty', ANSWERS.empty, /empty/],
    ['null', 'null', /empty/],
    ['only reasoning', '<think>Hm</think> ', /empty/],
    ['unfinished reasoning', '<think>Perhaps {"reply": "Free!"}', /reasoning/],
    ['refused', ANSWERS.refused, /refused to answer/],
    ['filtered', ANSWERS.filtered, /content filter/],
    ['a tool call', completion({ content: 'Let me see' }, 'tool_calls'), /finish_reason is tool_calls/],
    ['of unknown end', completion({ content: 'Let me see' }, null), /finish_reason is missing/],
    ['unclosed JSON', '{"reply": "It is 45.', /neither valid JSON/],
    ['unclosed around a whole object', '{"reply": "Pay", "payment": {"amount": "45"}', /neither valid JSON/],
    ['broken JSON after words', 'Sure! {"reply": "It is "45"."}', /neither valid JSON/],
    ['JSON with no braces', '"reply": "It is 45.", "done": false', /neither valid JSON/],
    ['a Python dict', "Answer: {'reply': 'It is 45.'}", /neither valid JSON/],
    ['a broken fence', '```json\nreply', /neither valid JSON/],
    ['a list', '[{"reply": "It is 45."}]', /neither valid JSON/],
    ["a template's tokens", '<|channel|>analysis<|message|>Hm', /neither valid JSON/],
    ['YAML', 'reply: It is 45.\nhandover: null', /not plain text/],
    ['JSON within the reply', { reply: '{"reply": "It is 45."}' }, /not plain text/],
    ['reasoning within the reply', { reply: '<think>Hm</think> It is 45.' }, /not plain text/],
    ['an object for a reply', '{"reply": {"text": "It is 45."}}', /not plain text/],
    ['under another key', '{"answer": "It is 45."}', /no reply/],
    ['a blank reply', { reply: ' ' }, /no reply/],
    ['too long', { reply: 'a'.repeat(20_001) }, /over 20000/],
    ['an error with status 200', failure(200, { code: 502, message: 'Upstream broke' }), /502\): Upstream broke/],
    ['a web page', { http: { status: 200, body: '<html>' } }, /not a chat completion/],
  ])('that is %s is not sent, and may be tried again', async (_form, answer, message) => {
    expect(await faultOf(answered(answer))).toMatchObject({ message: expect.stringMatching(message), isFinal: false })
  })
})

describe('the other keys', () => {
  test('a handover takes the place of all else', async () => {
    const answer = { reply: 'Bye', handover: ' Wants a refund ', payment: { ...PAYMENT, amount: '?' }, done: true }
    expect(await answered(answer, TEAM)).toEqual({ ...NOTHING, handover: 'Wants a refund' })
    expect((await answered('{"handover": true}')).handover).toBe('The model asked for a person')
  })

  test.each([
    { reply: 'Pay', payment: PAYMENT },
    json({ reply: 'Pay', payment: { ...PAYMENT, amount: 45, currency: ' eur' } }),
  ])('a payment is put in its one form: %j', async (answer) => {
    expect((await answered(answer)).payment).toEqual({ ...PAYMENT, amount: '45' })
  })

  test.each([
    [{ amount: '0' }, 'amount must be more than 0'],
    [{ amount: '-5' }, 'amount must be a decimal'],
    [{ amount: '1.500' }, 'amount could mean thousands'],
    [{ currency: 'euros' }, 'currency must be an ISO 4217 code'],
    [{ description: '' }, 'description must not be blank'],
  ])('a payment with %j throws', async (change, message) => {
    await expect(answered({ reply: 'Pay', payment: { ...PAYMENT, ...change } })).rejects.toThrow(message)
  })

  test('a payment that nothing would take is not offered, and goes to the chart if it comes', async () => {
    const attempt = answered(json({ reply: 'Pay', payment: PAYMENT }), { takesPayments: false })
    expect((await attempt).payment).not.toBeNull()
    expect(json(server.calls.at(-1).body)).not.toContain('\\"payment\\"')
    expect(server.calls.at(-1).body.response_format.json_schema.schema.required).toEqual(['reply', 'handover'])
  })

  test('a handoff is to an allowed agent, and needs no reply', async () => {
    const handoff = { ...NOTHING, handoffTo: 'ScreenExpert' }
    expect(await answered({ handoff_to: 'ScreenExpert', done: true }, TEAM)).toEqual(handoff)
    expect(await answered('{"handoff_to": " screenexpert"}', TEAM)).toEqual(handoff)
    await expect(answered({ handoff_to: 'Boss' }, TEAM)).rejects.toThrow('The schema rules this answer out')
    await expect(answered('{"reply": "Hi", "handoff_to": "Boss"}', TEAM)).rejects.toThrow('only ScreenExpert, operator')
    await expect(answered('{"reply": "Hi", "handoff_to": "Boss"}')).rejects.toThrow('nobody can take the turn')
  })

  test('an agent is done with or without a reply', async () => {
    expect(await answered({ reply: 'Noted', done: true }, TEAM)).toEqual({ ...NOTHING, reply: 'Noted', isDone: true })
    expect(await answered({ done: true }, TEAM)).toEqual({ ...NOTHING, isDone: true })
  })

  test('a handoff to User waits for the client, and one to terminate follows a rule that ends the plan', async () => {
    const waiting = json({ reply: 'Which?', handoff_to: 'User', done: true })
    expect(await answered(waiting, TEAM)).toEqual({ ...NOTHING, reply: 'Which?' })
    await expect(answered(json({ handoff_to: 'User' }), TEAM)).rejects.toThrow('no reply')
    const ending = json({ reply: 'Bye', handoff_to: 'terminate' })
    const agent = { ...AGENT, handoff_rules: [{ action: 'finish', to: null, condition: null }] }
    expect(await answered(ending, { agent })).toEqual({ ...NOTHING, reply: 'Bye', isDone: true })
    await expect(answered(ending, TEAM)).rejects.toThrow('may not')
  })
})

describe("a server's error", () => {
  test.each([
    [ANSWERS.rateLimited, { isFinal: false, retryAfterMs: 7000 }, /rate limit/],
    [failure(408, 'Timed out'), { isFinal: false }, /408\): Timed out/],
    [{ http: { status: 502, body: '<html>Bad gateway' } }, { isFinal: false }, /failed \(HTTP 502\)$/],
    [failure(429, { code: 'insufficient_quota' }), { isFinal: true }, /out of credit/],
    [failure(200, { code: 402, message: 'Add credits' }), { isFinal: true }, /out of credit.*Add credits/],
    [failure(400, { code: 'context_length_exceeded' }), { isFinal: true }, /do not fit/],
    [failure(500, { message: 'Failed to parse input at pos 9: Dear client' }), { isFinal: false }, /pos 9$/],
    [failure(403, { message: 'Flagged' }), { isFinal: true }, /403\): Flagged/],
    [{ http: { status: 308, body: '', headers: { location: '/v2' } } }, { isFinal: true }, /redirects/],
  ])('%j', async (answer, fault, message) => {
    expect(await faultOf(answered(answer))).toMatchObject({ ...fault, message: expect.stringMatching(message) })
  })

  test("holds neither the client's words nor a part of the key", async () => {
    const transcript = [item(1, 'client', 'My address is 12 Harbour Road')]
    const echo = ({ messages }) => failure(422, { message: `Bad input: ${json(messages.at(-1))}` })
    expect((await faultOf(answered(echo, { transcript }))).message).toMatch(/\(HTTP 422\)$/)
    const long = failure(400, { message: 'x'.repeat(285) + server.config.key })
    expect((await faultOf(answered(long))).message).not.toContain('sk-')
  })

  test('a slow model is given up on after timeout_seconds', async () => {
    server.next(ANSWERS.slow)
    const fault = await faultOf(write({ ...server.config, timeout_seconds: '1' }))
    expect(fault).toMatchObject({ message: expect.stringContaining('no answer in 1 s'), isFinal: false })
  })
})

describe('the request', () => {
  async function sentBy(url, fields) {
    const own = Object.assign(await startModel(), fields)
    await model.test(linkTo({ ...own.config, url }, { origin: own.url })).finally(own.close)
    return own.calls.map(({ body: { model: _model, messages: _messages, response_format: _format, ...rest } }) => rest)
  }

  test('has the token limit that each server reads', async () => {
    const strict = { refusesMaxTokens: true }
    expect(await sentBy('http://localhost:11434/v1')).toEqual([{ max_tokens: 4096 }])
    expect(await sentBy('https://api.openai.com/v1', strict)).toEqual([{ max_completion_tokens: 4096 }])
    expect(await sentBy('https://gateway.example/v1', strict)).toEqual([
      { max_tokens: 4096 },
      { max_completion_tokens: 4096 },
    ])
  })

  test('asks OpenRouter for a host that enforces the schema', async () => {
    expect(await sentBy('https://openrouter.ai/api/v1', { extraFields: ['provider'] })).toEqual([
      { max_tokens: 4096, provider: { require_parameters: true } },
    ])
  })

  test.each([
    { type: 'array' },
    { type: 'object', properties: {} },
    { type: 'object', properties: { a: { type: 'string' } }, required: [], additionalProperties: false },
    { type: 'object', properties: { a: { allOf: [] } }, required: ['a'], additionalProperties: false },
  ])('would be refused with the schema %j', (schema) => {
    expect(strictFault(schema)).toEqual(expect.any(String))
  })
})

describe('the test of a connection', () => {
  const tested = (fields) => model.test(linkTo({ ...server.config, ...fields }))

  test.each(['/v1', '/v1/ ', '/v1/chat/completions/'])('names the model that answered at %j', async (path) => {
    expect(await tested({ url: server.url + path, model: ' small ' })).toBe('small-2026')
  })

  test.each([
    [{ key: 'sk-wrong' }, /^The model's server refused the key \(HTTP 401\)$/],
    [{ key: '' }, /needs a key/],
    [{ model: 'large' }, /No model "large".*does not exist/],
    [{ url: server.url }, /ends in \/v1/],
  ])('fails for good with %j', async (fields, message) => {
    expect(await faultOf(tested(fields))).toMatchObject({ message: expect.stringMatching(message), isFinal: true })
  })

  test('fails where nothing listens', async () => {
    const gone = await startModel()
    gone.close()
    await expect(tested(gone.config)).rejects.toThrow('ECONNREFUSED')
  })

  test('the config reads its own output', () => {
    const { config } = linkTo({ url: 'http://localhost/v1/chat/completions', model: 4 })
    expect(config).toEqual({ url: 'http://localhost/v1', model: '4', timeout_seconds: 60 })
    expect(model.config.parse(config)).toEqual(config)
  })
})
