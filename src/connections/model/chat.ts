// One chat completion, whatever it is for: messages and a JSON schema in, a whole answer out.
import { cut } from '../../../machines/vocabulary.js'
import { isRecord } from '../../contract/json.js'
import type { HttpAnswer } from '../http.js'
import { type Link, ProviderError } from '../provider.js'
import type { ModelConfig } from './config.js'
import { type Content, readContent } from './content.js'
import { errorIn, faultOf } from './faults.js'

/** Reasoning counts toward it. */
const DEFAULT_MAX_TOKENS = 4096

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant'
  content: string
}

export type JsonSchema = Record<string, unknown>

export interface ChatRequest {
  messages: ChatMessage[]
  /** Of the schema: letters, digits, `_` and `-`. */
  name: string
  /** Some servers do not enforce it, so the caller checks the content. */
  schema: JsonSchema
  maxTokens?: number
}

export interface Completion {
  content: Content
  /** As the server names it. */
  model: string
}

type ModelLink = Pick<Link<ModelConfig>, 'config' | 'http'>
type LimitField = 'max_tokens' | 'max_completion_tokens'

/** As OpenAI's strict mode wants it: every property required, and no others. */
export function objectSchema(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false }
}

export function orNull(schema: JsonSchema): JsonSchema {
  return { anyOf: [schema, { type: 'null' }] }
}

function isAt({ url }: ModelConfig, domain: string): boolean {
  return `.${new URL(url).hostname}`.endsWith(`.${domain}`)
}

function post({ config, http }: ModelLink, request: ChatRequest, limitField: LimitField): Promise<HttpAnswer> {
  const { messages, name, schema, maxTokens = DEFAULT_MAX_TOKENS } = request
  return http(`${config.url}/chat/completions`, {
    headers: config.key ? { authorization: `Bearer ${config.key}` } : {},
    timeoutMs: config.timeout_seconds * 1000,
    json: {
      model: config.model,
      messages,
      response_format: { type: 'json_schema', json_schema: { name, strict: true, schema } },
      [limitField]: maxTokens,
      // Otherwise it may pick a host that ignores the schema. OpenAI refuses fields that it does not know.
      ...(isAt(config, 'openrouter.ai') && { provider: { require_parameters: true } }),
    },
  })
}

/** Ollama reads only `max_tokens`, which OpenAI's reasoning models refuse, behind a gateway too. */
async function postWithLimit(link: ModelLink, request: ChatRequest): Promise<HttpAnswer> {
  if (isAt(link.config, 'api.openai.com')) return post(link, request, 'max_completion_tokens')
  const answer = await post(link, request, 'max_tokens')
  const wantsOtherField = answer.status === 400 && errorIn(answer.json())?.message.includes('max_completion_tokens')
  return wantsOtherField ? post(link, request, 'max_completion_tokens') : answer
}

/** A string, or a list of parts in which reasoning has a type of its own. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : ''
  return content.map((part) => (isRecord(part) && part.type === 'text' ? textOf(part.text) : '')).join('')
}

function assertFinished(reason: unknown, maxTokens: number): void {
  if (reason === 'stop') return
  if (reason === 'length')
    throw new ProviderError(`The model's answer was cut off, at ${maxTokens} tokens or at the end of its context`)
  if (reason === 'content_filter')
    throw new ProviderError("The provider's content filter stopped the answer", { isAboutDialog: true })
  const named = typeof reason === 'string' ? cut(reason, 40) : 'missing'
  throw new ProviderError(`The model did not finish its answer: finish_reason is ${named}`)
}

/** Throws a `ProviderError` for an answer that is an error, refused, filtered, cut, empty or broken JSON. */
export async function complete(link: ModelLink, request: ChatRequest): Promise<Completion> {
  const answer = await postWithLimit(link, request)
  const json = answer.json()
  const body = isRecord(json) ? json : {}
  const choice: unknown = Array.isArray(body.choices) ? body.choices[0] : undefined
  const error = errorIn(body) ?? errorIn(choice)
  if (answer.status !== 200 || error) throw faultOf(answer, error, link.config, request.messages)
  if (!isRecord(choice) || !isRecord(choice.message))
    throw new ProviderError("The answer is not a chat completion. Check that url is the API's base, as in …/v1")
  if (choice.message.refusal) throw new ProviderError('The model refused to answer', { isAboutDialog: true })
  assertFinished(choice.finish_reason, request.maxTokens ?? DEFAULT_MAX_TOKENS)
  return {
    content: readContent(textOf(choice.message.content)),
    model: cut(textOf(body.model), 200) || link.config.model,
  }
}
