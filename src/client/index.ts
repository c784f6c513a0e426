// The typed client. It imports only types from the service, so it runs wherever `fetch` does.
import type {
  DialogView,
  EventAnswer,
  HistoryEntry,
  MessageAnswer,
  Page,
  PlanStatus,
  ProblemDocument,
} from '../contract/answers.js'
import type { TranscriptItem } from '../contract/conversation.js'
import type { ClientOptions, DialogEvent, DialogQuery, DialogRef, Message, PageQuery, WriteOptions } from './types.js'

export type { Action, Goal, Mode, Plan, PlannedAction } from '../../machines/vocabulary.js'
export type * from './types.js'
export type { DialogView, EventAnswer, HistoryEntry, MessageAnswer, Page, PlanStatus, ProblemDocument, TranscriptItem }

const DEFAULT_TIMEOUT_MS = 10_000

/** The service refused a call. A timeout or a network fault is thrown as `fetch` throws it. */
export class PlannerError extends Error {
  override readonly name = 'PlannerError'
  readonly status: number
  /** Stable, such as `stale_plan`. It is `unexpected_answer` when something else answered, such as a proxy. */
  readonly code: string

  constructor(readonly problem: ProblemDocument) {
    super(`${problem.status} ${problem.code}: ${problem.detail}`)
    this.status = problem.status
    this.code = problem.code
  }
}

function segment(id: string | number): string {
  // URLs resolve these away even when escaped, so the call would reach another route.
  if (/^\.{0,2}$/.test(String(id ?? ''))) throw new TypeError(`${JSON.stringify(id)} cannot be an id in a URL`)
  return encodeURIComponent(id)
}

function dialogPath({ tenant_id: tenantId, dialog_id: dialogId }: DialogRef): string {
  return `/v1/tenants/${segment(tenantId)}/dialogs/${segment(dialogId)}`
}

function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null)
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`
}

async function readAnswer<Answer>(response: Response): Promise<Answer> {
  const { ok, status, statusText: title, headers } = response
  const text = await response.text()
  const mediaType = headers.get('content-type') ?? ''
  if (ok && mediaType.startsWith('application/json')) return JSON.parse(text)
  if (mediaType.startsWith('application/problem+json')) throw new PlannerError(JSON.parse(text))
  const detail = 'The answer is not from dialog-planner. Check the URL and any proxy.'
  throw new PlannerError({ type: 'about:blank', title, status, code: 'unexpected_answer', detail })
}

export class PlannerClient {
  readonly #url: string
  readonly #key: string | undefined
  readonly #timeoutMs: number

  constructor({ url, key, timeoutMs = DEFAULT_TIMEOUT_MS }: ClientOptions) {
    this.#url = new URL(url).href.replace(/\/+$/, '')
    this.#key = key
    this.#timeoutMs = timeoutMs
  }

  /** Plans a client's message. A dry run stores and sends nothing. */
  async plan(message: Message, options: WriteOptions & { dryRun?: boolean } = {}): Promise<MessageAnswer> {
    return this.#call(withQuery('/elo-block3-planner', { dry_run: options.dryRun }), message, options)
  }

  async sendEvent(dialog: DialogRef, event: DialogEvent, options?: WriteOptions): Promise<EventAnswer> {
    return this.#call(`${dialogPath(dialog)}/events`, event, options)
  }

  /** `reply.ready` checks `may_send` too, and records the words. */
  async getPlan(dialog: DialogRef, planId: string): Promise<PlanStatus> {
    return this.#call(`${dialogPath(dialog)}/plans/${segment(planId)}`)
  }

  async getDialog(dialog: DialogRef): Promise<DialogView> {
    return this.#call(dialogPath(dialog))
  }

  /** Longest waiting first, or with `q` the most recent first. */
  async listDialogs(tenantId: string | number, query: DialogQuery = {}): Promise<Page<DialogView>> {
    return this.#call(withQuery(`/v1/tenants/${segment(tenantId)}/dialogs`, query))
  }

  /** Oldest first. */
  async listHistory(dialog: DialogRef, query: PageQuery = {}): Promise<Page<HistoryEntry>> {
    return this.#call(withQuery(`${dialogPath(dialog)}/events`, query))
  }

  /** Who said what, oldest first. */
  async listTranscript(
    dialog: DialogRef,
    query: PageQuery & { order?: 'oldest' | 'newest' } = {},
  ): Promise<Page<TranscriptItem>> {
    return this.#call(withQuery(`${dialogPath(dialog)}/transcript`, query))
  }

  async #call<Answer>(path: string, body?: object, { idempotencyKey }: WriteOptions = {}): Promise<Answer> {
    const response = await fetch(this.#url + path, {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers: {
        ...(body && { 'content-type': 'application/json' }),
        ...(this.#key && { authorization: `Bearer ${this.#key}` }),
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      },
      // A followed redirect would turn a POST into a GET.
      redirect: 'manual',
      signal: AbortSignal.timeout(this.#timeoutMs),
    })
    return readAnswer(response)
  }
}
