// Field types that take what n8n and hand-written clients really send, and refuse what would need a guess.
import { z } from 'zod'
import { canonicalId, enumForm, MAX_PROSE_LENGTH } from '../../machines/vocabulary.js'
import { readDecimal } from './decimal.js'
import { fromJsonString, isRecord, RawJson } from './json.js'
import { screenItems } from './many-errors.js'
import { refusedAs } from './problem.js'

const ID_SHAPE = /^[^\p{Cc}\p{Cs}]{1,128}$/u
const MAX_LIST_ITEMS = 1000
const BOOLEANS = new Map<unknown, boolean>([
  ['true', true],
  ['false', false],
  ['1', true],
  ['0', false],
  [1, true],
  [0, false],
])

export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && value.trim() === '')
}

/** Null, absent and the empty string all read as absent. */
export function optional<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodType<z.output<Schema> | undefined> & {
  _zod: { optin: 'optional'; optout: 'optional' }
} {
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.nullish()).optional() as never
}

/** A blank value takes the default. */
export function withDefault<Schema extends z.ZodType>(schema: Schema, fallback: unknown): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (isBlank(value) ? fallback : value), schema).prefault(fallback)
}

function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => (input === undefined ? `is required: ${what}` : `must be ${what}`) }
}

function digitsOf(value: unknown): unknown {
  return typeof value === 'number' ? String(value) : value instanceof RawJson ? value.text : value
}

export { canonicalId }

const AN_ID = 'an id of 1 to 128 characters with no control characters'
export const id = z.preprocess(
  (value) => (typeof value === 'string' ? canonicalId(value) : digitsOf(value)),
  z
    .string(expecting(AN_ID))
    .refine((value) => ID_SHAPE.test(value), refusedAs('not_an_id', `must be ${AN_ID}`))
    .meta({ minLength: 1, maxLength: 128 }),
)

/** A tenant's, a dialog's or a channel account's id: space around it is dropped. */
export const trimmedId = z.preprocess((value) => (typeof value === 'string' ? withoutPadding(value) : value), id)

export function withoutPadding(written: string): string {
  return canonicalId(written.trim() || written)
}

export interface WrittenId {
  id: string
  /** As it was written, if that had space around it. */
  padded: string | null
}

export function writtenId(read: string, written: unknown): WrittenId {
  return { id: read, padded: typeof written === 'string' && read && written.length > read.length ? written : null }
}

/** Free text. n8n turns a client's "5" into a number, so that counts as its digits. */
export const text = z.preprocess(digitsOf, z.string(expecting('a string')))

/** A reply, a note or a template. */
export const prose = text.pipe(
  z
    .string()
    .max(MAX_PROSE_LENGTH, `must be at most ${MAX_PROSE_LENGTH} characters`)
    .refine((value) => !isBlank(value), 'must not be blank'),
)

export const boolean = z.preprocess(
  (value) => BOOLEANS.get(typeof value === 'string' ? value.trim().toLowerCase() : value) ?? value,
  z.boolean(expecting('true or false')),
)

export function number(
  range: { min?: number; max?: number; above?: number; integer?: boolean } = {},
): z.ZodType<number> {
  let schema = z.number(expecting(range.integer ? 'an integer' : 'a number'))
  if (range.integer) schema = schema.int('must be an integer')
  if (range.above !== undefined) schema = schema.gt(range.above, `must be more than ${range.above}`)
  if (range.min !== undefined) schema = schema.min(range.min, `must be at least ${range.min}`)
  if (range.max !== undefined) schema = schema.max(range.max, `must be at most ${range.max}`)
  return z.preprocess((value) => {
    const written = value instanceof RawJson ? value.text : value
    return typeof written === 'string' ? (readDecimal(written) ?? value) : value
  }, schema)
}

/** The length is checked first, so that a huge list costs no more than a long one. */
export function list<Item extends z.ZodType>(
  item: Item,
  { max = MAX_LIST_ITEMS, error }: { max?: number; error?: string } = {},
): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (value, context) => {
      if (Array.isArray(value) && value.length > max)
        context.addIssue({ code: 'custom', ...refusedAs('too_many_items', `must have at most ${max} items`, { max }) })
      else if (Array.isArray(value)) screenItems(value, item, context)
      return value
    },
    z.array(item, error),
  )
}

export function oneOf<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return z.preprocess(
    (value) => (typeof value === 'string' ? enumForm(value) : value),
    z.enum(values, expecting(`one of ${values.join(', ')}`)),
  )
}

/** An enum that collectors extend, so an unknown value is no error. */
export const openEnum = text.transform(enumForm)

export { fromJsonString }

export function structured<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess(fromJsonString, schema)
}

/** An optional object or array, which may come as a JSON string. */
export function optionalStructured<Schema extends z.ZodType>(schema: Schema): ReturnType<typeof optional<Schema>> {
  const read = (value: unknown): unknown => (isBlank(value) ? undefined : (fromJsonString(value) ?? undefined))
  return z.preprocess(read, schema.nullish()).optional() as never
}

/** An optional value that an extractor may have wrapped, as in `{"value": true, "confidence": 0.9}`. */
export function extracted<Schema extends z.ZodType>(schema: Schema): ReturnType<typeof optional<Schema>> {
  const read = (value: unknown): unknown => {
    const parsed = fromJsonString(value)
    const inner = isRecord(parsed) && 'value' in parsed ? parsed.value : parsed
    return isBlank(inner) ? undefined : inner
  }
  return z.preprocess(read, schema.nullish()).optional() as never
}

/** `Date.parse` would roll 31 February over into March. */
export function isRealDay(day: string): boolean {
  return new Date(day).getUTCDate() === Number(day.slice(-2))
}

/** ISO 8601. A date or time with no offset is read as UTC. */
export const instant = z.preprocess(
  // A `+` that was not escaped in a query arrives as a space.
  (value) => (typeof value === 'string' ? value.trim().replace(/(T[\d:.]+) (\d\d:?\d\d)$/, '$1+$2') : value),
  z
    .string(expecting('an ISO 8601 date or time'))
    .transform((value) => {
      const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(value)
      if (!match || !isRealDay(match[1] as string)) return Number.NaN
      return Date.parse(`${match[1]}T${match[2] ?? '00:00'}${match[3]?.toUpperCase() ?? 'Z'}`)
    })
    .refine(
      (ms) => ms >= 0 && ms < Date.UTC(10_000, 0),
      'must be an ISO 8601 date or time, such as 2026-01-04T10:00:00Z',
    ),
)
