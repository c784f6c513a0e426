import type { Page, ProblemDocument } from '../../contract/answers.js'
import { parseJson, stringifyJson } from '../../contract/json.js'
import { Cell } from '../lib/cell.js'
import { noteServiceTime } from '../lib/clock.js'
import { recall } from '../lib/storage.js'

const TIMEOUT_MS = 30_000
const MAX_PAGE = 500

export const apiKey = new Cell(recall('sessionStorage', 'key') ?? recall('localStorage', 'key'))
/** Counts the answers that refused the key. */
export const refusals = new Cell(0)

export class ApiError extends Error {
  constructor(readonly problem: Pick<ProblemDocument, 'status' | 'code' | 'detail' | 'errors' | 'dialog'>) {
    super(problem.detail)
  }
}

export function problemOf(error: unknown): ApiError['problem'] | undefined {
  return error instanceof ApiError ? error.problem : undefined
}

export function unreachable(): ApiError {
  return new ApiError({ status: 0, code: 'unreachable', detail: 'The service did not answer.' })
}

const MAX_SAVE_ATTEMPTS = 5

/** `save` reads, and writes on the condition that nothing has changed. It runs again if someone saves in between. */
export async function againIfOvertaken(save: () => Promise<unknown>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await save()
      return
    } catch (error) {
      if (problemOf(error)?.status !== 412 || attempt === MAX_SAVE_ATTEMPTS) throw error
    }
  }
}

/** The request may have taken effect all the same. */
export function isUnanswered(error: unknown): boolean {
  const status = problemOf(error)?.status
  return status !== undefined && (status === 0 || status >= 500)
}

export interface RequestOptions {
  method?: 'POST' | 'PUT' | 'DELETE'
  /** A string is sent as it is. */
  body?: unknown
  headers?: Record<string, string>
  signal?: AbortSignal
}

export async function request(path: string, { method, body, headers, signal }: RequestOptions = {}): Promise<Response> {
  const key = apiKey.value
  const response = await fetch(path, {
    method: method ?? 'GET',
    body: body === undefined ? null : typeof body === 'string' ? body : stringifyJson(body),
    headers: {
      ...(key && { authorization: `Bearer ${key}` }),
      ...(typeof body === 'object' && { 'content-type': 'application/json' }),
      ...headers,
    },
    cache: 'no-store',
    signal: signal ?? AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => Promise.reject(unreachable()))
  noteServiceTime(response.headers.get('date'))
  if (response.ok) return response
  if (response.status === 401 && key === apiKey.value && path !== 'v1/me') refusals.set(refusals.value + 1)
  // A proxy's own error page is no problem document.
  const problem: Partial<ProblemDocument> | null = await response.json().catch(() => null)
  throw new ApiError({ code: 'unreachable', detail: `HTTP ${response.status}`, ...problem, status: response.status })
}

export async function readJson<Answer>(response: Response): Promise<Answer> {
  return parseJson(await response.text().catch(() => Promise.reject(unreachable()))) as Answer
}

export async function call<Answer>(path: string, options?: RequestOptions): Promise<Answer> {
  return readJson(await request(path, options))
}

export function tenantPath(tenant: string, ...parts: string[]): string {
  return `v1/tenants/${[tenant, ...parts].map(encodeURIComponent).join('/')}`
}

/** The first `count` items of a list. */
export async function readList<Item>(path: string, count: number, query?: Record<string, string>): Promise<Page<Item>> {
  const items: Item[] = []
  let cursor: string | null = null
  do {
    const limit = String(Math.min(count - items.length, MAX_PAGE))
    const search = new URLSearchParams({ ...query, limit, ...(cursor !== null && { cursor }) })
    const page: Page<Item> = await call(`${path}?${search}`)
    items.push(...page.items)
    cursor = page.next_cursor
  } while (cursor !== null && items.length < count)
  return { items, next_cursor: cursor }
}

/** Passes on a streamed answer's text as it arrives. */
export async function readChunks(response: Response, write: (chunk: string) => void): Promise<void> {
  const text = response.body?.pipeThrough(new TextDecoderStream())
  await text?.pipeTo(new WritableStream({ write })).catch(() => Promise.reject(unreachable()))
}
