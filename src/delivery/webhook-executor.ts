import { createHmac } from 'node:crypto'
import * as http from 'node:http'
import * as https from 'node:https'
import { urlToHttpOptions } from 'node:url'
import { isPaymentRequest } from '../../machines/action-list.js'
import { secretsIn } from '../contract/connections.js'
import { VERSION } from '../package-files.js'
import { type Agents, isPrivateAddress, PRIVATE_HOST } from './agents.js'
import { type Delivery, type Destination, type Failure, SENT, type Sent } from './destination.js'
import { retryAfterMs } from './retry-policy.js'

/** The executor has read the plan and will never take it. */
const FINAL_STATUSES = [400, 410, 413, 422]

export interface ExecutorOptions {
  url: string
  /** `whsec_` and the key in base64. With two, each signs. */
  secret?: string | undefined
}

function failed(error: string): Failure {
  return { status: 'failed', error }
}

function resultOf({ statusCode = 0, headers }: http.IncomingMessage, nowMs: number): Sent | Failure {
  if (statusCode >= 200 && statusCode < 300) return SENT
  return {
    ...failed(`HTTP ${statusCode}`),
    isFinal: FINAL_STATUSES.includes(statusCode),
    retryAfterMs: retryAfterMs(headers['retry-after'], nowMs),
  }
}

/** Posts plans as Standard Webhooks. Redirects are not followed. */
export class WebhookExecutor implements Destination {
  readonly #transport: typeof http | typeof https
  readonly #agent: http.Agent
  readonly #target: http.RequestOptions
  readonly #keys: Buffer[]

  constructor(
    { url, secret }: ExecutorOptions,
    private readonly now: () => number,
    private readonly agents: Agents,
  ) {
    this.#target = { ...urlToHttpOptions(new URL(url)) }
    this.#transport = this.#target.protocol === 'https:' ? https : http
    this.#agent = this.#transport === https ? agents.https : agents.http
    this.#keys = secret ? secretsIn(secret).map((each) => Buffer.from(each.slice('whsec_'.length), 'base64')) : []
  }

  deliver({ plan, json, omitsPayment }: Delivery, signal: AbortSignal): Promise<Sent | Failure> {
    const actions = omitsPayment && plan.actions_to_execute.filter((action) => !isPaymentRequest(action))
    return this.post(plan.plan_id, json(actions ? { ...plan, actions_to_execute: actions } : plan), signal)
  }

  post(planId: string, json: string, signal: AbortSignal): Promise<Sent | Failure> {
    if (signal.aborted) return Promise.resolve(failed(signal.reason.message))
    if (this.agents.isPublicOnly && isPrivateAddress(this.#target.hostname ?? ''))
      return Promise.resolve(failed(PRIVATE_HOST))
    const body = Buffer.from(json)
    const headers = this.#headers(planId, body)
    return new Promise((resolve) => {
      const request = this.#transport.request(
        { ...this.#target, method: 'POST', agent: this.#agent, headers },
        (response) => {
          response.on('error', () => {}).resume()
          resolve(resultOf(response, this.now()))
        },
      )
      // The request's own `signal` option would report every reason as ABORT_ERR.
      const abort = (): unknown => request.destroy(signal.reason)
      signal.addEventListener('abort', abort)
      request.on('error', (error: NodeJS.ErrnoException) => resolve(failed(error.code ?? error.message)))
      request.on('close', () => {
        signal.removeEventListener('abort', abort)
        resolve(failed('the connection closed'))
      })
      request.end(body)
    })
  }

  #headers(planId: string, body: Buffer): http.OutgoingHttpHeaders {
    const timestamp = Math.floor(this.now() / 1000)
    const headers: http.OutgoingHttpHeaders = {
      'content-type': 'application/json',
      'content-length': body.length,
      'user-agent': `dialog-planner/${VERSION}`,
      'webhook-id': planId,
      'webhook-timestamp': timestamp,
    }
    // Not `standardwebhooks`, whose SHA-256 is JavaScript: 71 µs against 19 for a body of 2 kB.
    const sign = (key: Buffer): string =>
      `v1,${createHmac('sha256', key).update(`${planId}.${timestamp}.`).update(body).digest('base64')}`
    if (this.#keys.length > 0) headers['webhook-signature'] = this.#keys.map(sign).join(' ')
    return headers
  }
}
