// A chat-completions server that is as strict as OpenAI about requests, and as a Mistral template about roles.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Ajv } from 'ajv'

const KEY = 'sk-standin-0123456789abcdef'
const MODEL = 'small'
const BLANKS = { boolean: false, string: '' }
const FIELDS = ['model', 'messages', 'response_format', 'max_tokens', 'max_completion_tokens']
const KEYWORDS = ['type', 'description', 'enum', 'anyOf', 'items', 'properties', 'required', 'additionalProperties']

/** Why OpenAI's strict mode would refuse this schema, if it would. */
export function strictFault(schema, depth = 0) {
  if (depth === 0 && schema?.type !== 'object') return 'the root must be an object'
  if (depth > 10) return 'it is nested too deeply'
  const unknown = Object.keys(schema).find((keyword) => !KEYWORDS.includes(keyword))
  if (unknown) return `'${unknown}' is not permitted`
  if (!schema.type && !schema.anyOf) return "a schema must have a 'type'"
  if (schema.enum?.length === 0) return "'enum' must not be empty"
  if ([schema.type].flat().includes('object')) {
    if (schema.additionalProperties !== false) return "'additionalProperties' must be false"
    const missing = Object.keys(schema.properties).find((key) => !schema.required?.includes(key))
    if (missing) return `'${missing}' must be required`
  }
  const inner = [...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])]
  const faults = [
    ...inner.map((part) => strictFault(part, depth + 1)),
    ...(schema.anyOf ?? []).map((part) => strictFault(part, depth)),
  ]
  return faults.find(Boolean) ?? null
}

function rolesFault(messages) {
  if (messages.some(({ content }) => typeof content !== 'string' || content === '')) return 'A message has no content'
  const roles = messages.map(({ role }) => role).join(' ')
  return /^(system )?(user assistant )*user$/.test(roles) ? null : 'Roles must alternate, from user to user'
}

export const failure = (status, error, headers = {}) => ({ http: { status, body: { error }, headers } })

export function completion(message, finish_reason = 'stop') {
  const choices = [
    { index: 0, finish_reason, message: { role: 'assistant', content: null, refusal: null, ...message } },
  ]
  return { http: { status: 200, body: { object: 'chat.completion', model: `${MODEL}-2026`, choices } } }
}

export const ANSWERS = {
  cut: completion({ content: '{"reply": "A screen cos' }, 'length'),
  empty: completion({ content: '' }),
  refused: completion({ refusal: 'I cannot help with that.' }),
  filtered: completion({ content: '{"reply": "Well"}' }, 'content_filter'),
  rateLimited: failure(429, { code: 'rate_limit_exceeded', message: 'Slow down' }, { 'retry-after': '7' }),
  /** No answer, until the caller gives up. */
  slow: () => new Promise(() => {}),
}

const ajv = new Ajv()
/** By the schema's text, since compiling one takes longer than the rest of a call. */
const validators = new Map()

function validatorOf(schema) {
  const text = JSON.stringify(schema)
  if (!validators.has(text)) validators.set(text, ajv.compile(schema))
  return validators.get(text)
}

/** What a server that enforces the schema would give: the other keys are blank. */
function conforming(fields, schema) {
  const blanks = Object.entries(schema.properties).map(([key, { type }]) => [key, BLANKS[type] ?? null])
  const content = { ...Object.fromEntries(blanks), ...fields }
  const validate = validatorOf(schema)
  if (!validate(content)) throw new Error(`The schema rules this answer out: ${ajv.errorsText(validate.errors)}`)
  return completion({ content: JSON.stringify(content) })
}

/**
 * `write(body)` gives the answer's fields, which must fit the request's schema; or a string, which is the content as it
 * is; or one of `ANSWERS`, a `completion` or a `failure`. `next(...answers)` puts some ahead of it.
 */
export async function startModel(write = () => ({ reply: 'We fix phones.' })) {
  const queued = []
  const standIn = { calls: [], write, refusesMaxTokens: false, extraFields: [] }
  const invalid = (message) => failure(400, { type: 'invalid_request_error', message })

  async function answer({ method, url, headers }, body) {
    if (method !== 'POST' || !url.endsWith('/v1/chat/completions')) return { http: { status: 404, body: 'Not found' } }
    if (headers.authorization !== `Bearer ${KEY}`)
      return failure(401, { code: 'invalid_api_key', message: `Incorrect API key provided: ${headers.authorization}` })
    if (body.model !== MODEL)
      return failure(404, { code: 'model_not_found', message: `The model \`${body.model}\` does not exist` })
    const unknown = Object.keys(body).find((field) => ![...FIELDS, ...standIn.extraFields].includes(field))
    if (unknown) return invalid(`Unrecognized request argument supplied: ${unknown}`)
    if (standIn.refusesMaxTokens && 'max_tokens' in body)
      return invalid("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    const { name, strict, schema } = body.response_format.json_schema
    if (!/^[\w-]{1,64}$/.test(name) || strict !== true) return invalid('Invalid response_format')
    const fault = strictFault(schema) ?? rolesFault(body.messages)
    if (fault) return invalid(fault)
    const next = queued.shift() ?? (schema.properties.reply ? standIn.write : {})
    const given = await (typeof next === 'function' ? next(body) : next)
    if (typeof given === 'string') return completion({ content: given })
    return given.http ? given : conforming(given, schema)
  }

  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray().catch(() => [])).toString()
    const body = raw ? JSON.parse(raw) : null
    standIn.calls.push({ path: request.url, headers: request.headers, body })
    const { http } = await answer(request, body).catch(({ message }) => failure(500, { message }))
    const isText = typeof http.body === 'string'
    response.writeHead(http.status, { 'content-type': isText ? 'text/html' : 'application/json', ...http.headers })
    response.end(isText ? http.body : JSON.stringify(http.body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  return Object.assign(standIn, {
    url,
    config: { type: 'model', url: `${url}/v1`, model: MODEL, key: KEY },
    next: (...answers) => queued.push(...answers),
    close: () => server.close().closeAllConnections(),
  })
}
