import type { Context } from 'hono'
import type { z } from 'zod'
import type { Body } from '../contract/body.js'
import { stringifyJson } from '../contract/json.js'
import type { Problem } from '../contract/problem.js'
import type { StoredIds } from '../store/tenants/padded-ids.js'
import type { Caller, HeaderReader, Role } from './access.js'
import type { HttpRuntime } from './runtime.js'

/** Its ids are those of the path. The tenant's has been checked against the key. */
export interface Call<Query = unknown> extends StoredIds {
  runtime: HttpRuntime
  caller: Caller
  query: Query
  header: HeaderReader
  hono: Context
  /** Another path parameter, read as an id. */
  param(name: string): string
  /** The body as it came. Only for a route that declares one. */
  bytes: Buffer
  /** The same as text, unless a provider sent it. */
  text: string
  /** The body as a JSON object, out of any wrapper. */
  body(): Body
  /** Throws once the key is revoked. For answers that go on. */
  recheckKey(): Promise<unknown>
  /** Where other devices on this machine's networks can reach the service. */
  networkAddresses(): string[]
  /** Logs and counts a failure that comes after the answer has begun. */
  report(error: unknown): Problem
  /** Whose share of the thread pays for it: its tenant, or its key until a body names one. */
  payer: string
  /** For the log. */
  traceId?: string
}

export interface Route<Query = unknown> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** With `:name` for parameters. */
  path: string
  /** Who may call it beside admins. There is no default, so no route can leave it out. A `provider` and a sign-in `code` bring a proof of their own. */
  access: 'public' | 'provider' | 'code' | readonly Role[]
  /** A route with no summary is not part of the API reference. */
  summary?: string
  query?: z.ZodType<Query>
  body?: z.ZodType
  /** 1 MiB by default. */
  maxBodyBytes?: number
  /** The schema of a JSON answer, or the media type of another. */
  answer?: z.ZodType | string
  status?: 201 | 202 | 204
  requestHeaders?: Record<string, string>
  /** Exempt from the deadline within which every other route answers. */
  isSlow?: boolean
  /** Its database work is the runner's, so it need not wait for one of its tenant's turns. */
  isBatched?: boolean
  handle(call: Call<Query>): Response | Promise<Response>
}

const LARGE_ANSWER_LENGTH = 64 * 1024

export const ANY_KEY: readonly Role[] = ['pipeline', 'operator']
export const ADMINS: readonly Role[] = []
export const TENANT = '/v1/tenants/:tenant_id'

export function route<Query = unknown>(definition: Route<Query>): Route {
  return definition as Route
}

export function jsonText(text: string, status = 200, headers?: Record<string, string>): Response {
  // As bytes, an answer that waits for its reader is outside the heap.
  return new Response(text.length > LARGE_ANSWER_LENGTH ? Buffer.from(text) : text, {
    status,
    headers: { 'content-type': 'application/json', ...headers },
  })
}

export function json(value: unknown, status?: number, headers?: Record<string, string>): Response {
  return jsonText(stringifyJson(value), status, headers)
}

/** An answer that is made from `chars` of stored text, with no more reads. The time counts toward the tenant's share. */
export async function jsonFromStored({ runtime, payer }: Call, chars: number, build: () => unknown): Promise<Response> {
  const stop = runtime.shares.stopwatch()
  let text = ''
  try {
    text = stringifyJson(await build())
    return jsonText(text)
  } finally {
    stop(payer, chars + text.length)
  }
}

/** A small input may get a large answer, since that shows the dialog's draft. */
export function rendered({ runtime, payer }: Call, render: () => string): Response {
  const stop = runtime.shares.stopwatch()
  const text = render()
  stop(payer, text.length)
  return jsonText(text)
}

export function noContent(): Response {
  return new Response(null, { status: 204 })
}
