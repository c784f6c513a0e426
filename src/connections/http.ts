// Calls to providers. Not `fetch`, which can neither check the address that a name resolves to nor tell a request
// that never left from one that got no answer.
import * as http from 'node:http'
import * as https from 'node:https'
import { parseJson, stringifyJson } from '../contract/json.js'
import { type Agents, assertPublicHost } from '../delivery/agents.js'
import { retryAfterMs } from '../delivery/retry-policy.js'
import { VERSION } from '../package-files.js'
import { ProviderError } from './provider.js'

const DEFAULT_TIMEOUT_MS = 15_000
const DEFAULT_MAX_BYTES = 4 * 1024 * 1024

export interface HttpRequest {
  /** POST if there is a body, and GET if not. */
  method?: 'GET' | 'POST'
  headers?: Record<string, string>
  json?: unknown
  form?: URLSearchParams
  timeoutMs?: number
  maxBytes?: number
}

export interface HttpAnswer {
  status: number
  headers: http.IncomingHttpHeaders
  bytes: Buffer
  /** Undefined if the body is not JSON. */
  json(): unknown
  /** From `Retry-After`, or 0. */
  retryAfterMs: number
}

/** Of an answer or a hook. Undefined if it is not JSON. */
export function jsonOf({ bytes }: { bytes: Buffer }): unknown {
  try {
    return parseJson(bytes.toString())
  } catch {
    return undefined
  }
}

function bodyOf({ json, form }: HttpRequest): { body?: Buffer; type?: string } {
  if (form) return { body: Buffer.from(form.toString()), type: 'application/x-www-form-urlencoded' }
  return json === undefined ? {} : { body: Buffer.from(stringifyJson(json)), type: 'application/json' }
}

async function readAnswer(response: http.IncomingMessage, maxBytes: number, nowMs: number): Promise<HttpAnswer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of response) {
    size += chunk.length
    if (size > maxBytes) throw new Error(`an answer of over ${Math.round(maxBytes / 1024)} KiB`)
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  const { statusCode: status = 0, headers } = response
  return {
    status,
    headers,
    bytes,
    json: () => jsonOf({ bytes }),
    retryAfterMs: retryAfterMs(headers['retry-after'], nowMs),
  }
}

/** Redirects are not followed. An error names the host alone, since a path may hold a token. */
export async function callProvider(
  address: string,
  request: HttpRequest,
  { agents, signal, now }: { agents: Agents; signal: AbortSignal; now(): number },
): Promise<HttpAnswer> {
  const url = new URL(address)
  const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES } = request
  const { body, type } = bodyOf(request)
  const headers = {
    'user-agent': `dialog-planner/${VERSION}`,
    ...(type && { 'content-type': type }),
    ...request.headers,
  }
  const isSecure = url.protocol === 'https:'
  let hasLeft = false
  let cause: Error | undefined
  let outgoing: http.ClientRequest | undefined
  const end = (reason: Error): void => {
    cause ??= reason
    outgoing?.destroy(reason)
  }
  const abort = (): void => end(signal.reason)
  const timer = setTimeout(() => end(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs)
  signal.addEventListener('abort', abort)
  try {
    signal.throwIfAborted()
    assertPublicHost(agents, url.hostname)
    const method = request.method ?? (body ? 'POST' : 'GET')
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      outgoing = (isSecure ? https : http).request(
        url,
        { method, headers, agent: isSecure ? agents.https : agents.http },
        resolve,
      )
      outgoing.on('socket', (socket) => {
        if (outgoing?.reusedSocket) hasLeft = true
        else
          socket.once(isSecure ? 'secureConnect' : 'connect', () => {
            hasLeft = true
          })
      })
      outgoing.on('error', reject).end(body)
    })
    return await readAnswer(response, maxBytes, now())
  } catch (error) {
    const { code, message } = (cause ?? error) as NodeJS.ErrnoException
    throw new ProviderError(`${url.host}: ${typeof code === 'string' ? code : message}`, { isUnknown: hasLeft })
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  }
}
