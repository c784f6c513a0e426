import type { z } from 'zod'

export interface FieldError {
  /** Dotted, such as `funnel.response.type`. Empty for the input as a whole. */
  path: string
  message: string
}

export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 412 | 413 | 422 | 500 | 503

/** A failure that the caller may read: it becomes an RFC 9457 problem document. */
export class Problem extends Error {
  constructor(
    readonly status: ProblemStatus,
    readonly code: string,
    detail: string,
    readonly extensions: Record<string, unknown> = {},
  ) {
    super(detail)
  }
}

const MAX_LISTED_ERRORS = 50

export function describeErrors(errors: readonly FieldError[]): string {
  const shown = errors.slice(0, 3).map(({ path, message }) => (path ? `${path}: ${message}` : message))
  return shown.join('; ') + (errors.length > 3 ? `; and ${errors.length - 3} more` : '')
}

export function invalidInput(errors: readonly FieldError[], code = 'invalid_input'): Problem {
  return new Problem(422, code, describeErrors(errors), { errors: errors.slice(0, MAX_LISTED_ERRORS) })
}

export function notFound(what: string): Problem {
  return new Problem(404, 'not_found', `No such ${what}.`)
}

export function fieldErrors(error: z.ZodError): FieldError[] {
  return error.issues.flatMap((issue): FieldError[] => {
    const path = issue.path.map(String)
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({
        path: [...path, key].join('.'),
        message: `unknown key ${JSON.stringify(key)}`,
      }))
    }
    const message = issue.code === 'invalid_key' ? `the key ${issue.issues[0]?.message}` : issue.message
    return [{ path: path.join('.'), message }]
  })
}

/** Parses with a schema, or throws the 422 that names each bad field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value)
  if (!result.success) throw invalidInput(fieldErrors(result.error))
  return result.data
}

export function overloaded(): Problem {
  return new Problem(503, 'overloaded', 'Too many requests are waiting. Nothing was stored; send this one again.')
}
