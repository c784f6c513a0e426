import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { ALWAYS_OPEN } from '../../machines/dialog/calendar.js'
import { hoursSchema, WEEKDAYS } from '../../src/contract/hours.js'
import { calendarOf } from '../../src/dialogs/calendar.js'

const MINUTE = 60_000
const DAY = 1440 * MINUTE
const at = Date.parse

function berlin(weekly, closed_dates = []) {
  return calendarOf(hoursSchema.parse({ time_zone: 'Europe/Berlin', weekly, closed_dates }))
}

const OFFICE = { 'mon-fri': '9-18' }
const DAILY = { 'mon-sun': '9-18' }
const BAR = { 'fri-sat': '22-4' }

describe('the calendar', () => {
  it('is always open with no hours, and is made once for the same ones', () => {
    const hours = hoursSchema.parse({ time_zone: 'UTC', weekly: OFFICE })
    expect(calendarOf(null)).toBe(ALWAYS_OPEN)
    expect(calendarOf(hours)).toBe(calendarOf(hours))
  })

  // 2027-01-04 is a Monday. Berlin's clocks go forward on Sunday 2027-03-28, and back on Sunday 2027-10-31.
  it.each([
    ['while open', OFFICE, '2027-01-04T10:00+01:00', 0, '2027-01-04T10:00+01:00'],
    ['at closing time', OFFICE, '2027-01-04T18:00+01:00', 0, '2027-01-05T09:00+01:00'],
    ['at night', OFFICE, '2027-01-04T23:00+01:00', 5, '2027-01-05T09:05+01:00'],
    ['up to closing time', OFFICE, '2027-01-04T17:55+01:00', 5, '2027-01-04T18:00+01:00'],
    ['over a weekend', OFFICE, '2027-01-08T17:58+01:00', 5, '2027-01-11T09:03+01:00'],
    ['over midnight', BAR, '2027-01-08T23:58+01:00', 5, '2027-01-09T00:03+01:00'],
    ['in the night of the day before', BAR, '2027-01-10T03:00+01:00', 61, '2027-01-15T22:01+01:00'],
    ['overlaps once', { mon: '9-13, 10-11, 12-14, 14-15' }, '2027-01-04T08:00+01:00', 361, '2027-01-11T09:01+01:00'],
    ['into summer time', DAILY, '2027-03-27T23:00+01:00', 5, '2027-03-28T09:05+02:00'],
    ['into winter time', DAILY, '2027-10-30T23:00+02:00', 5, '2027-10-31T09:05+01:00'],
    ['a short night', BAR, '2027-03-27T22:00+01:00', 301, '2027-04-02T22:01+02:00'],
    ['a long night', BAR, '2027-10-30T22:00+02:00', 420, '2027-10-31T04:00+01:00'],
    ['a skipped opening', { sun: '02:30-05:00' }, '2027-03-28T00:00+01:00', 0, '2027-03-28T03:00+02:00'],
    ['a skipped closing', { sun: '01:00-02:30' }, '2027-03-28T00:00+01:00', 61, '2027-04-04T01:01+02:00'],
    ['a skipped range', { sun: '02:10-02:50' }, '2027-03-28T00:00+01:00', 0, '2027-04-04T02:10+02:00'],
    ['a repeated opening', { sun: '02:30-05:00' }, '2027-10-31T00:00+02:00', 210, '2027-10-31T05:00+01:00'],
    ['a repeated closing', { sun: '01:00-02:30' }, '2027-10-31T00:00+02:00', 91, '2027-11-07T01:01+01:00'],
  ])('counts %s', (_name, weekly, from, minutes, due) => {
    expect(new Date(berlin(weekly).afterOpenMs(at(from), minutes * MINUTE))).toEqual(new Date(due))
  })

  it('drops the ranges that start on a closed date, and keeps the night before it', () => {
    const bar = berlin(BAR, ['2027-01-09'])
    expect(bar.opensAtMs(at('2027-01-09T03:00+01:00'))).toBe(at('2027-01-09T03:00+01:00'))
    expect(bar.opensAtMs(at('2027-01-09T04:00+01:00'))).toBe(at('2027-01-15T22:00+01:00'))
  })

  it('looks no further than ten years', () => {
    const from = at('2027-01-04T00:00Z')
    expect(berlin({ mon: '09:00-09:01' }).afterOpenMs(from, 3650 * DAY)).toBe(from + 3650 * DAY)
    expect(berlin({ 'mon-sun': '0-24' }).afterOpenMs(from, 3649 * DAY)).toBe(from + 3649 * DAY)
  })

  it.each([
    ['2027-01-04T23:00+01:00', '2027-01-05T09:00+01:00', '09:00'],
    ['2027-01-04T09:00+01:00', '2027-01-05T09:00+01:00', '2027-01-05 09:00'],
    ['2027-01-08T19:00+01:00', '2027-01-11T00:00+01:00', '2027-01-11 00:00'],
    ['2027-03-27T08:30+01:00', '2027-03-28T09:00+02:00', '2027-03-28 09:00'],
  ])('at %s describes %s as %s', (now, opening, words) => {
    expect(berlin(DAILY).describe(at(opening), at(now))).toBe(words)
  })
})

describe.each([
  ['Europe/Berlin', '2027-03-28'],
  ['Europe/Berlin', '2027-10-31'],
  ['America/Santiago', '2027-04-04'],
  ['America/Santiago', '2027-09-05'],
  ['America/Havana', '2027-11-07'],
  ['Australia/Lord_Howe', '2027-10-03'],
  ['Africa/Casablanca', '2025-02-23'],
  ['Pacific/Kiritimati', '2027-01-01'],
  ['Pacific/Pago_Pago', '2027-01-01'],
])('the calendar of %s around %s', (zone, date) => {
  const startMs = at(date) - 2 * DAY
  const clock = new Intl.DateTimeFormat('sv', { timeZone: zone, dateStyle: 'short', timeStyle: 'short' })
  // The latest time that the shop's clock has shown, at each minute.
  let latest = 0
  const shown = Array.from({ length: 5 * 1440 }, (_, minute) => {
    latest = Math.max(latest, at(`${clock.format(startMs + minute * MINUTE).replace(' ', 'T')}Z`))
    return latest
  })

  function openMinutes({ weekly, closed_dates }) {
    const spans = [-4, -3, -2, -1, 0, 1, 2, 3].flatMap((offset) => {
      const day = new Date(at(date) + offset * DAY)
      const name = day.toISOString().slice(0, 10)
      const ranges = closed_dates.includes(name) ? [] : (weekly[WEEKDAYS[(day.getUTCDay() + 6) % 7]] ?? [])
      return ranges.map((range) => range.split('-').map((time) => at(`${name}T${time}Z`)))
    })
    const isOpen = (wall) => spans.some(([from, to]) => wall >= from && wall < (to < from ? to + DAY : to))
    return [...shown.keys()].filter((minute) => isOpen(shown[minute]))
  }

  it('agrees with a count of the minutes', () => {
    const time = fc
      .tuple(fc.constantFrom('00', '01', '02', '03', '09', '18', '23'), fc.constantFrom('00', '15', '30'))
      .map((parts) => parts.join(':'))
    const range = fc.uniqueArray(time, { minLength: 2, maxLength: 2 }).map((ends) => ends.join('-'))
    const weekly = fc.record(Object.fromEntries(WEEKDAYS.map((day) => [day, fc.array(range, { maxLength: 3 })])))
    const closed = fc.subarray(
      [-1, 0, 1].map((offset) => new Date(at(date) + offset * DAY)),
      { maxLength: 1 },
    )
    fc.assert(
      fc.property(weekly, closed, fc.nat(3 * 1440), fc.nat(), (weekly, closed_dates, from, pick) => {
        const { data: hours } = hoursSchema.safeParse({ time_zone: zone, weekly, closed_dates })
        const open = hours ? openMinutes(hours).filter((minute) => minute >= from) : []
        fc.pre(open.length > 0)
        const calendar = calendarOf(hours)
        const fromMs = startMs + from * MINUTE
        expect(calendar.opensAtMs(fromMs)).toBe(startMs + open[0] * MINUTE)
        for (const count of [1 + (pick % open.length), open.length])
          expect(calendar.afterOpenMs(fromMs, count * MINUTE)).toBe(startMs + (open[count - 1] + 1) * MINUTE)
      }),
      { seed: 14, numRuns: 60 },
    )
  })
})
