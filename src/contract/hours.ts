// The `hours` setting: read as people type it, and stored in one form that reads as itself.
import { Temporal } from 'temporal-polyfill'
import { z } from 'zod'
import { isRecord } from './json.js'
import { fromJsonString, isBlank, isRealDay, list, structured, text } from './lenient.js'
import { refusedAs } from './problem.js'
import { readTimeRange, writeTimeRange } from './time-range.js'

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
type Weekday = (typeof WEEKDAYS)[number]

const MAX_RANGES_A_DAY = 24
const MAX_RANGE_LENGTH = 60

/** In the order of `WEEKDAYS`. Any beginning of a name will do, from two letters. */
const DAY_NAMES = [
  ['monday', 'понедельник', 'пн'],
  ['tuesday', 'вторник'],
  ['wednesday', 'среда'],
  ['thursday', 'четверг', 'чт'],
  ['friday', 'пятница', 'пт'],
  ['saturday', 'суббота', 'сб'],
  ['sunday', 'воскресенье', 'вс'],
]
const CLOSED = /^(?:closed|off|none|null|false|выходной|закрыто|\p{Pd})?$/iu

function dayNumber(written: string): number {
  const name = written.trim().toLowerCase().replace(/\.$/, '')
  return name.length < 2 ? -1 : DAY_NAMES.findIndex((names) => names.some((full) => full.startsWith(name)))
}

/** The days of a key such as `Mon`, `mon-fri` or `sat, sun`. */
function daysOf(key: string): Weekday[] | null {
  const days: Weekday[] = []
  for (const part of key.split(',')) {
    const ends = part.split(/\p{Pd}/u).map(dayNumber)
    if (ends.length > 2 || ends.includes(-1)) return null
    const [first = 0, last = first] = ends
    days.push(...[...WEEKDAYS, ...WEEKDAYS].slice(first, last + (last < first ? 8 : 1)))
  }
  return days
}

/** A list, or one item alone. A text may hold several items. */
function itemsOf(written: unknown): unknown {
  const value = fromJsonString(written)
  if (isRecord(value) && !(value instanceof Date)) return value
  return [value]
    .flat()
    .flatMap((item) => (typeof item === 'string' ? item.split(/[,;\n]| and | и /).map((part) => part.trim()) : [item]))
    .filter((item) => !isBlank(item))
}

function sortedOnce(items: string[]): string[] {
  return [...new Set(items)].sort()
}

const range = text.transform((written, context) => {
  const read = written.length > MAX_RANGE_LENGTH ? 'unreadable' : readTimeRange(written)
  if (typeof read !== 'string') return writeTimeRange(read)
  const refusal =
    read === 'ambiguous'
      ? refusedAs(
          'ambiguous_time_range',
          'can be read in two ways: write it as 09:00-18:00, as 10:00-02:00 past midnight, or as 00:00-24:00 for all day',
        )
      : refusedAs('not_a_time_range', 'must be a range of times from 00:00 to 24:00, such as 09:00-18:00')
  context.addIssue({ code: 'custom', ...refusal })
  return z.NEVER
})

function isClosed(written: unknown): boolean {
  const [only, ...others] = [written].flat()
  return others.length === 0 && (only === false || (typeof only === 'string' && CLOSED.test(only.trim())))
}

const dayRanges = z.preprocess(
  (written) => (isClosed(written) ? [] : itemsOf(written)),
  list(range, { max: MAX_RANGES_A_DAY }),
)

/** An error names a day as it was written. */
function readWeek(written: unknown, context: z.RefinementCtx): unknown {
  const week = isBlank(written) ? {} : fromJsonString(written)
  if (!isRecord(week)) return week
  const given = new Map<Weekday, string[]>()
  for (const [key, value] of Object.entries(week)) {
    const refuse = (refusal: ReturnType<typeof refusedAs>): void =>
      context.addIssue({ code: 'custom', path: [key], ...refusal })
    const days = daysOf(key)
    if (!days) refuse(refusedAs('not_a_weekday', 'is not a day of the week, such as mon or mon-fri'))
    else if (days.some((day) => given.has(day))) refuse(refusedAs('repeated_day', 'names a day that is already given'))
    else {
      const { data = [], error } = dayRanges.safeParse(value)
      for (const issue of error?.issues ?? []) context.addIssue({ ...issue, path: [key, ...issue.path] })
      for (const day of days) given.set(day, sortedOnce(data))
    }
  }
  return Object.fromEntries(WEEKDAYS.filter((day) => given.get(day)?.length).map((day) => [day, given.get(day)]))
}

const weekly = z.preprocess(
  readWeek,
  z
    .partialRecord(
      z.enum(WEEKDAYS),
      z.array(z.string()),
      'must map days to their hours, such as {"mon": "09:00-18:00"}',
    )
    .refine((week) => Object.keys(week).length > 0, refusedAs('never_open', 'must have a day that is open')),
)

/** Only a place's name says when its clocks change: `EST` and `+03:00` never do. */
function zoneNamed(written: string): string | null {
  const name = written.trim().replace(/\s+/g, '_')
  if (/^(?:utc|gmt)$/i.test(name)) return 'UTC'
  if (!/^[a-z]+(?:\/[\w+-]+){1,2}$/i.test(name)) return null
  try {
    return new Temporal.ZonedDateTime(0n, name).timeZoneId
  } catch {
    return null
  }
}

/** With dots the day comes first everywhere. With slashes and the year last it does not, so that is refused. */
function dateOf(written: string): string | null {
  const [, year, month = '', day = ''] =
    /^(\d{4})[-./](\d\d?)[-./](\d\d?)(?:[T ]00:00(?::00(?:\.0+)?)?Z?)?$/.exec(
      written.replace(/^(\d\d?)\.(\d\d?)\.(\d{4})$/, '$3-$2-$1'),
    ) ?? []
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  return year && isRealDay(date) ? date : null
}

function readBy(read: (written: string) => string | null, refusal: ReturnType<typeof refusedAs>): z.ZodType<string> {
  return z.preprocess((value, context) => {
    // Some YAML readers make a Date of a plain date.
    const written: unknown = value instanceof Date ? value.toJSON() : value
    const result = typeof written === 'string' ? read(written) : null
    if (result === null) context.addIssue({ code: 'custom', ...refusal })
    return result
  }, z.string())
}

const closedDate = readBy(
  dateOf,
  refusedAs('not_a_date', 'must be a date that exists, written with the year first, as 2027-12-31'),
)

export const hoursSchema = structured(
  z.strictObject({
    time_zone: readBy(zoneNamed, refusedAs('unknown_time_zone', 'must name a time zone, such as Europe/Berlin')),
    weekly,
    closed_dates: z.preprocess(itemsOf, list(closedDate)).transform(sortedOnce).pipe(z.array(z.string())).prefault([]),
  }),
)

export type Hours = z.output<typeof hoursSchema>
