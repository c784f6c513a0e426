import type { z } from 'zod'
import { cut } from '../../machines/vocabulary.js'

export interface FieldError {
  /** Dotted, such as `funnel.response.type`. Empty for the input as a whole. */
  path: string
  message: string
}

/** The parameters of each code that a field error can have. Codes are stable, while messages may be reworded. */
export interface FieldErrorParams {
  wrong_type: { expected: string }
  too_small: { min: number }
  not_above: { above: number }
  too_big: { max: number }
  too_many_items: { max: number }
  not_one_of: { values: string }
  not_an_id: NoParams
  not_an_action: NoParams
  unknown_key: { key: string }
  reserved_key: NoParams
  repeated_key: NoParams
  notification_forbidden: NoParams
  notification_not_internal: NoParams
  action_plan_not_approved: { name: string }
  unknown_time_zone: NoParams
  not_a_weekday: NoParams
  repeated_day: NoParams
  not_a_time_range: NoParams
  ambiguous_time_range: NoParams
  never_open: NoParams
  not_a_date: NoParams
  /** Only the message says what is wrong. */
  invalid: NoParams
}
type NoParams = Record<string, never>

export type FieldErrorCode = keyof FieldErrorParams
type FieldFault = { [Code in FieldErrorCode]: { code: Code; params: FieldErrorParams[Code] } }[FieldErrorCode]
/** As a problem document has it. */
export type CodedFieldError = FieldError & FieldFault

const INVALID: FieldFault = { code: 'invalid', params: {} }

/** For a schema's own check, as in `refine(isSound, refusedAs(…))`, so that its field error has a code. */
export function refusedAs<Code extends FieldErrorCode>(
  code: Code,
  message: string,
  ...[params]: FieldErrorParams[Code] extends NoParams ? [] : [FieldErrorParams[Code]]
): { message: string; params: { fault: unknown } } {
  return { message, params: { fault: { code, params: params ?? {} } } }
}

export function withCodes(errors: readonly (FieldError | CodedFieldError)[]): CodedFieldError[] {
  return errors.map((error) => ('code' in error ? error : { ...error, ...INVALID }))
}

export type ProblemStatus = 400 | 401 | 403 | 404 | 405 | 409 | 410 | 412 | 413 | 422 | 500 | 502 | 503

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

export const MAX_LISTED_ERRORS = 50
/** A path or a message may quote a key, which may be as long as the body. */
const MAX_QUOTED_LENGTH = 1000

export function describeErrors(errors: readonly FieldError[], unlisted = 0): string {
  const shown = errors.slice(0, 3).map(({ path, message }) => (path ? `${path}: ${message}` : message))
  const more = errors.length - shown.length + unlisted
  return shown.join('; ') + (more > 0 ? `; and ${more} more` : '')
}

function shortened<Fields extends object>(fields: Fields): Fields {
  const short = (value: unknown): unknown => (typeof value === 'string' ? cut(value, MAX_QUOTED_LENGTH) : value)
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, short(value)])) as Fields
}

/** `unlisted` counts errors beyond those given. */
export function invalidInput(
  errors: readonly (FieldError | CodedFieldError)[],
  code = 'invalid_input',
  unlisted = 0,
): Problem {
  const listed = withCodes(errors.slice(0, MAX_LISTED_ERRORS)).map((error) =>
    shortened({ ...error, params: shortened(error.params) }),
  )
  const more = errors.length - listed.length + unlisted
  return new Problem(422, code, describeErrors(listed, more), {
    errors: listed,
    ...(more > 0 && { more_errors: more }),
  })
}

export function notFound(what: string): Problem {
  return new Problem(404, 'not_found', `No such ${what}.`)
}

const TYPE_NAMES: Record<string, string> = { int: 'integer', record: 'object' }

function isAboutNumber({ origin }: { origin: string }): boolean {
  return origin === 'number' || origin === 'int'
}

function faultOf(issue: z.core.$ZodIssue): FieldFault {
  switch (issue.code) {
    case 'custom':
      return issue.params?.fault ?? INVALID
    case 'invalid_key':
      return issue.issues[0] ? faultOf(issue.issues[0]) : INVALID
    case 'invalid_type':
      return { code: 'wrong_type', params: { expected: TYPE_NAMES[issue.expected] ?? issue.expected } }
    case 'invalid_value':
      return { code: 'not_one_of', params: { values: issue.values.join(', ') } }
    case 'too_small': {
      if (!isAboutNumber(issue)) return INVALID
      const bound = Number(issue.minimum)
      return issue.inclusive
        ? { code: 'too_small', params: { min: bound } }
        : { code: 'not_above', params: { above: bound } }
    }
    case 'too_big':
      return isAboutNumber(issue) ? { code: 'too_big', params: { max: Number(issue.maximum) } } : INVALID
    default:
      return INVALID
  }
}

/** How many bad items an issue of `screenItems` stands for. */
function unlistedIn(issue: z.core.$ZodIssue): number {
  return (issue.code === 'custom' && issue.params?.unlisted) || 0
}

export function fieldErrors({ issues }: Pick<z.ZodError, 'issues'>): CodedFieldError[] {
  return issues.flatMap((issue): CodedFieldError[] => {
    const path = issue.path.map(String)
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({
        path: [...path, key].join('.'),
        message: `unknown key ${JSON.stringify(key)}`,
        code: 'unknown_key',
        params: { key },
      }))
    }
    const message = issue.code === 'invalid_key' ? `the key ${issue.issues[0]?.message}` : issue.message
    return [{ path: path.join('.'), message, ...faultOf(issue) }]
  })
}

/** Parses with a schema, or throws the 422 that names each bad field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const issues = result.error.issues.filter((issue) => unlistedIn(issue) === 0)
  const unlisted = result.error.issues.reduce((sum, issue) => sum + unlistedIn(issue), 0)
  throw invalidInput(fieldErrors({ issues }), 'invalid_input', unlisted)
}

export function overloaded(): Problem {
  return new Problem(503, 'overloaded', 'Too many requests are waiting. Nothing was stored; send this one again.')
}
