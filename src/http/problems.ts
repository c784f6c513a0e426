import { STATUS_CODES } from 'node:http'
import { UnreadableStateError } from '../../machines/durable.js'
import { stringifyJson } from '../contract/json.js'
import { Problem } from '../contract/problem.js'
import { isUnavailable } from '../store/errors.js'

export function unavailable(): Problem {
  const detail =
    'The database did not answer. Send the request again: a repeat is recognised by its ids or Idempotency-Key.'
  return new Problem(503, 'database_unavailable', detail)
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error
  if (error instanceof UnreadableStateError) {
    return new Problem(
      500,
      'unreadable_state',
      `The stored state cannot be read: ${error.message}. Nothing else is affected.`,
    )
  }
  return isUnavailable(error)
    ? unavailable()
    : new Problem(500, 'internal_error', 'The request failed. The log has the cause.')
}

export function problemDocument({ status, code, message, extensions }: Problem): object {
  return { type: 'about:blank', title: STATUS_CODES[status], status, code, detail: message, ...extensions }
}

export function problemResponse(problem: Problem, extraHeaders: Record<string, string> = {}): Response {
  const headers: Record<string, string> = { 'content-type': 'application/problem+json', ...extraHeaders }
  if (problem.status === 503) headers['retry-after'] = '1'
  if (problem.status === 401) headers['www-authenticate'] = 'Bearer'
  return new Response(stringifyJson(problemDocument(problem)), { status: problem.status, headers })
}
