import type { Page, ProblemDocument } from '../../contract/answers.js'
import { MAX_SETTINGS_BODY_BYTES } from '../../contract/body.js'
import { parseJson, stringifyJson } from '../../contract/json.js'
import {
  authorization,
  foreignAnswer,
  keyRefused,
  networkFault,
  ServiceError,
  type ServiceFlags,
  serviceRoot,
  tenantUrl,
} from '../service-call.js'
import { UsageError } from '../usage-error.js'

const TIMEOUT_MS = 30_000
const CALLS_AT_ONCE = 8

/** The service failed one call, and may still take the others. */
export class Refusal extends ServiceError {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail)
  }
}

interface Call {
  method?: 'GET' | 'PUT' | 'POST'
  query?: Record<string, string>
  body?: object
  ifMatch?: string
}

type Path = [tenant: string, ...segments: string[]]

function failureOf({ status, detail }: ProblemDocument, tenant: string): Error {
  if (status === 401) return keyRefused()
  if (status === 403) return new UsageError(`the key may not import tenant ${tenant}: ${detail}`)
  return status === 503 ? new ServiceError(`the service is unavailable: ${detail}`) : new Refusal(status, detail)
}

/** Calls the service with exact JSON, so that long numbers in an owner's settings keep their digits. */
export class Service {
  /** Whether the URL and the key have proved right. */
  hasAnswered = false
  readonly #root: URL
  readonly #headers: Record<string, string>

  constructor(
    { url, key }: ServiceFlags,
    private readonly signal: AbortSignal,
  ) {
    this.#root = serviceRoot(url)
    this.#headers = { 'content-type': 'application/json', ...authorization(key) }
  }

  async call<Answer>([tenant, ...segments]: Path, call: Call = {}): Promise<{ answer: Answer; etag: string | null }> {
    const url = tenantUrl(this.#root, tenant, segments)
    url.search = String(new URLSearchParams(call.query))
    const { status, headers, text } = await this.#fetch(url, call)
    const mediaType = headers.get('content-type') ?? ''
    const isProblem = mediaType.startsWith('application/problem+json')
    if (!isProblem && !(status === 200 && mediaType.startsWith('application/json'))) throw foreignAnswer(status)
    let answer: unknown
    try {
      answer = parseJson(text)
    } catch {
      throw foreignAnswer(status)
    }
    // Only a single dialog can be absent.
    if (status === 404 && segments.length === 1) throw new UsageError('--url is not the root of the service')
    if (isProblem) throw failureOf(answer as ProblemDocument, tenant)
    this.hasAnswered = true
    return { answer: answer as Answer, etag: headers.get('etag') }
  }

  async *list<Item>(path: Path, query: Record<string, string>): AsyncGenerator<Item> {
    let cursor: string | null = ''
    while (cursor !== null) {
      const { answer }: { answer: Page<Item> } = await this.call(path, { query: { ...query, cursor } })
      if (!Array.isArray(answer?.items)) throw foreignAnswer(200)
      yield* answer.items
      cursor = answer.next_cursor ?? null
    }
  }

  async #fetch(
    url: URL,
    { method = 'GET', body, ifMatch }: Call,
  ): Promise<{ status: number; headers: Headers; text: string }> {
    this.signal.throwIfAborted()
    const json = body ? stringifyJson(body) : null
    // The service may cut such an upload off, which would look like an outage and stop the other tenants.
    if (json && Buffer.byteLength(json) > MAX_SETTINGS_BODY_BYTES)
      throw new Refusal(413, `they are larger than the ${MAX_SETTINGS_BODY_BYTES / 2 ** 20} MiB that a request takes`)
    // AbortSignal.any would leave a trace of every call on the long-lived signal.
    const controller = new AbortController()
    const abort = (): void => controller.abort(new Error(`none came in ${TIMEOUT_MS / 1000} seconds`))
    const timer = setTimeout(abort, TIMEOUT_MS)
    this.signal.addEventListener('abort', abort)
    try {
      const headers = { ...this.#headers, ...(ifMatch && { 'if-match': ifMatch }) }
      const response = await fetch(url, { method, headers, body: json, redirect: 'manual', signal: controller.signal })
      return { status: response.status, headers: response.headers, text: await response.text() }
    } catch (error) {
      throw new ServiceError(`no answer from ${url.origin}: ${networkFault(error)}`)
    } finally {
      clearTimeout(timer)
      this.signal.removeEventListener('abort', abort)
    }
  }
}

/** A few calls at a time. After a failure none starts, and those under way end before it is thrown. */
export async function forEachAtOnce<Item>(items: Iterable<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const queue = (function* () {
    yield* items
  })()
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item)
  }
  const results = await Promise.allSettled(Array.from({ length: CALLS_AT_ONCE }, worker))
  for (const result of results) if (result.status === 'rejected') throw result.reason
}
