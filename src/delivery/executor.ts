import { createHmac } from 'node:crypto'
import * as http from 'node:http'
import * as https from 'node:https'
import { urlToHttpOptions } from 'node:url'
import { VERSION } from '../package-files.js'
import type { Failure } from './retry-policy.js'

export const ATTEMPT_TIMEOUT_MS = 15_000

export interface ExecutorOptions {
  url: string
  /** `whsec_` and the key in base64. */
  secret?: string | undefined
}

/** Posts plans as Standard Webhooks. Redirects are not followed. */
export class Executor {
  readonly #transport: typeof http | typeof https
  readonly #agent: http.Agent
  readonly #target: http.RequestOptions
  readonly #key: Buffer | null

  constructor({ url, secret }: ExecutorOptions) {
    this.#target = { ...urlToHttpOptions(new URL(url)) }
    this.#transport = this.#target.protocol === 'https:' ? https : http
    // Idle sockets go before the 5 s after which many servers drop them.
    this.#agent = new this.#transport.Agent({ keepAlive: true, timeout: 4000 })
    this.#key = secret ? Buffer.from(secret.slice('whsec_'.length), 'base64') : null
  }

  /** Null once the executor has taken the plan. */
  post(planId: string, json: string, nowMs: number): Promise<Failure | null> {
    const body = Buffer.from(json)
    const timestamp = Math.floor(nowMs / 1000)
    const headers: http.OutgoingHttpHeaders = {
      'content-type': 'application/json',
      'content-length': body.length,
      'user-agent': `dialog-planner/${VERSION}`,
      'webhook-id': planId,
      'webhook-timestamp': timestamp,
    }
    if (this.#key) {
      const signature = createHmac('sha256', this.#key).update(`${planId}.${timestamp}.`).update(body).digest('base64')
      headers['webhook-signature'] = `v1,${signature}`
    }
    return new Promise((resolve) => {
      const request = this.#transport.request(
        { ...this.#target, method: 'POST', agent: this.#agent, headers },
        (response) => {
          const status = response.statusCode ?? 0
          response.on('error', () => {}).resume()
          resolve(
            status >= 200 && status < 300
              ? null
              : { status, retryAfter: response.headers['retry-after'], error: `HTTP ${status}` },
          )
        },
      )
      const timer = setTimeout(
        () => request.destroy(new Error(`no answer in ${ATTEMPT_TIMEOUT_MS / 1000} s`)),
        ATTEMPT_TIMEOUT_MS,
      )
      request.on('error', (error: NodeJS.ErrnoException) => resolve({ error: error.code ?? error.message }))
      request.on('close', () => {
        clearTimeout(timer)
        resolve({ error: 'the connection closed' })
      })
      request.end(body)
    })
  }

  /** Cuts off the attempts under way. */
  close(): void {
    this.#agent.destroy()
  }
}
