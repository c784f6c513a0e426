// A model server's errors, in words for the owner.
import { cut } from '../../../machines/vocabulary.js'
import { isRecord } from '../../contract/json.js'
import type { HttpAnswer } from '../http.js'
import { ProviderError } from '../provider.js'
import type { ModelConfig } from './config.js'

const MAX_DETAIL_LENGTH = 300
/** So many characters in common with a turn make a quotation. */
const QUOTE_LENGTH = 16

interface ServerError {
  message: string
  code: unknown
  type: unknown
}

interface Turn {
  role: string
  content: string
}

export function errorIn(body: unknown): ServerError | null {
  if (!isRecord(body) || !body.error) return null
  const { message, code, type } = isRecord(body.error) ? body.error : { message: body.error, code: null, type: null }
  return { message: typeof message === 'string' ? message : '', code, type }
}

function quotes(detail: string, turns: Turn[]): boolean {
  for (let at = 0; at + QUOTE_LENGTH <= detail.length; at++) {
    const run = detail.slice(at, at + QUOTE_LENGTH)
    if (turns.some(({ role, content }) => role !== 'system' && content.includes(run))) return true
  }
  return false
}

/** The server's own words, unless they repeat the client's. The key goes before the cut, which could halve it. */
function detailOf(error: ServerError | null, { key }: ModelConfig, turns: Turn[]): string {
  // llama.cpp appends what the model wrote.
  const message = (error?.message ?? '').replace(/(?<=^Failed to parse input at pos \d+):.*/s, '')
  const detail = cut(key ? message.replaceAll(key, '…') : message, MAX_DETAIL_LENGTH)
  return quotes(detail, turns) ? '' : detail.replace(/[\s\p{Cc}]+/gu, ' ').trim()
}

export function faultOf(
  answer: HttpAnswer,
  error: ServerError | null,
  config: ModelConfig,
  turns: Turn[],
): ProviderError {
  // OpenRouter has sent its 200 by the time that the model fails, and puts the real status in the body.
  const status = answer.status === 200 && typeof error?.code === 'number' ? error.code : answer.status
  const kinds = [error?.code, error?.type]
  const detail = detailOf(error, config, turns)
  const saying = (what: string): string => `${what} (HTTP ${status})${detail && `: ${detail}`}`
  const final = (message: string): ProviderError => new ProviderError(message, { isFinal: true })

  // With no detail: OpenAI's shows both ends of the key.
  if (status === 401) return final(`The model's server ${config.key ? 'refused the key' : 'needs a key'} (HTTP 401)`)
  if (status === 402 || kinds.includes('insufficient_quota'))
    return final(saying("The model's account is out of credit"))
  if (kinds.includes('exceed_context_size_error') || kinds.includes('context_length_exceeded'))
    return final(saying("The knowledge and the conversation do not fit the model's context"))
  if (status === 404 || status === 405)
    return final(saying(`No model "${config.model}" was found at this url. Check both; a url usually ends in /v1`))
  if (status >= 300 && status < 400) return final(saying('The url redirects, so give the address that it leads to'))
  if (status >= 400 && status < 500 && ![408, 409, 429].includes(status))
    return final(saying("The model's server refused the request"))
  const what = status === 429 ? "The model's rate limit was reached" : "The model's server failed"
  return new ProviderError(saying(what), { retryAfterMs: answer.retryAfterMs })
}
