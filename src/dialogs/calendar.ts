// The `hours` setting as the chart's calendar. A *day* here is a date on the shop's wall, counted from 1970-01-01.
import { Temporal } from 'temporal-polyfill'
import { ALWAYS_OPEN, type Calendar } from '../../machines/dialog/calendar.js'
import { type Hours, WEEKDAYS } from '../contract/hours.js'
import { DAY_MINUTES, readTimeRange, type TimeRange } from '../contract/time-range.js'

const MINUTE_MS = 60_000
const DAY_MS = DAY_MINUTES * MINUTE_MS
const HORIZON_DAYS = 10 * 365
const WEEKDAY_OF_DAY_ZERO = WEEKDAYS.indexOf('thu')

class OpeningHours implements Calendar {
  private readonly zone: string
  private readonly week: TimeRange[][]
  private readonly closedDays: Set<number>
  /** By day. Asking the zone is most of the cost of a walk. */
  private readonly midnights = new Map<number, number>()

  constructor({ time_zone, weekly, closed_dates }: Hours) {
    this.zone = time_zone
    this.week = WEEKDAYS.map((day) => (weekly[day] ?? []).map((range) => readTimeRange(range) as TimeRange))
    this.closedDays = new Set(closed_dates.map((date) => Date.parse(date) / DAY_MS))
  }

  opensAtMs(atMs: number): number {
    return this.afterOpenMs(atMs, 0)
  }

  afterOpenMs(fromMs: number, openMs: number): number {
    const horizonMs = fromMs + HORIZON_DAYS * DAY_MS
    // A range may have begun yesterday, and the shop's date may be a day behind UTC's.
    const firstDay = Math.floor(fromMs / DAY_MS) - 2
    let countedToMs = fromMs
    let leftMs = openMs
    for (let day = firstDay; day <= firstDay + HORIZON_DAYS + 3; day++) {
      for (const { from, to } of this.rangesOf(day)) {
        const startMs = Math.max(countedToMs, this.momentOf(day, from))
        const endMs = this.momentOf(day, to)
        if (endMs <= startMs) continue
        if (startMs + leftMs <= endMs) return Math.min(startMs + leftMs, horizonMs)
        leftMs -= endMs - startMs
        countedToMs = endMs
      }
    }
    return horizonMs
  }

  describe(opensAtMs: number, nowMs: number): string {
    const opening = this.wallClockAt(opensAtMs)
    // By the wall too, since on the eve of a short day tomorrow's 09:00 is under 24 hours from today's 08:30.
    const isNext = opensAtMs - nowMs < DAY_MS && opening - this.wallClockAt(nowMs) < DAY_MS
    return new Date(opening)
      .toISOString()
      .slice(isNext ? 11 : 0, 16)
      .replace('T', ' ')
  }

  /** A range belongs to the day it starts on, so a closed date takes its own night and leaves the one before. */
  private rangesOf(day: number): TimeRange[] {
    return this.closedDays.has(day) ? [] : (this.week.at((day + WEEKDAY_OF_DAY_ZERO) % 7) ?? [])
  }

  private momentOf(day: number, minutes: number): number {
    if (minutes >= DAY_MINUTES) return this.momentOf(day + 1, minutes - DAY_MINUTES)
    const midnightMs = this.midnightOf(day)
    const clocksChange = this.midnightOf(day + 1) - midnightMs !== DAY_MS
    return clocksChange ? this.firstReaching(day * DAY_MS + minutes * MINUTE_MS) : midnightMs + minutes * MINUTE_MS
  }

  private midnightOf(day: number): number {
    const known = this.midnights.get(day)
    if (known !== undefined) return known
    if (this.midnights.size > 2 * HORIZON_DAYS) this.midnights.clear()
    const midnightMs = this.firstReaching(day * DAY_MS)
    this.midnights.set(day, midnightMs)
    return midnightMs
  }

  /** When the shop's clock first shows this time, or jumps over it. */
  private firstReaching(wallMs: number): number {
    const wall = Temporal.PlainDateTime.from(new Date(wallMs).toISOString().slice(0, -1))
    const moment = wall.toZonedDateTime(this.zone, { disambiguation: 'earlier' })
    const isSkipped = moment.epochMilliseconds + moment.offsetNanoseconds / 1e6 !== wallMs
    return ((isSkipped && moment.getTimeZoneTransition('next')) || moment).epochMilliseconds
  }

  /** What the shop's clock shows, as if that were UTC. */
  private wallClockAt(atMs: number): number {
    const moment = Temporal.Instant.fromEpochMilliseconds(Math.floor(atMs)).toZonedDateTimeISO(this.zone)
    return atMs + moment.offsetNanoseconds / 1e6
  }
}

const calendars = new WeakMap<Hours, Calendar>()

/** No answer is more than ten years after the moment asked about. */
export function calendarOf(hours: Hours | null): Calendar {
  if (hours === null) return ALWAYS_OPEN
  const calendar = calendars.get(hours) ?? new OpeningHours(hours)
  calendars.set(hours, calendar)
  return calendar
}
