// A range of opening hours, as people type one.

export const DAY_MINUTES = 24 * 60
const NOON = 12 * 60

/** Minutes from the start of its day. `to` is past `DAY_MINUTES` when the range crosses midnight. */
export interface TimeRange {
  from: number
  to: number
}

interface WrittenTime {
  minutes: number
  /** With a leading zero, or from 13 on, it can only be on the 24-hour clock. */
  is24Hour: boolean
  hasAmOrPm: boolean
  hasMinutes: boolean
}

const ALL_DAY = /^(?:24 ?h(?:ours)?|24\/7|all day|круглосуточно)$/
const RANGE = /^(?:from |[сc] )?(.+?)(?:[\p{Pd}−]+| to | до )(.+)$/u
const TIME = /^(\d\d?)(?:[:.]?([0-5]\d)(?::00)?)? ?(?:([ap])\.?m\.?)?$/

function readTime(written: string): WrittenTime | null {
  const [, digits, minute, half] = TIME.exec(written.trim()) ?? []
  if (digits === undefined) return null
  const hour = Number(digits)
  if (half && (hour < 1 || hour > 12)) return null
  const minutes = (half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour) * 60 + Number(minute ?? 0)
  if (minutes > DAY_MINUTES) return null
  return {
    minutes,
    is24Hour: !half && (digits.startsWith('0') || hour > 12),
    hasAmOrPm: half !== undefined,
    hasMinutes: minute !== undefined,
  }
}

/** Whether the range has a second, likely reading: `9-6`, `14-6` and `1-5` on the 12-hour clock, or all day against never. */
function isAmbiguous(from: WrittenTime, to: WrittenTime): boolean {
  if (from.minutes === to.minutes) return true
  // Its stored form, such as 11:00-10:00, would look like a morning to an evening.
  if (to.minutes >= 10 * 60 && to.minutes < from.minutes && from.minutes < NOON + 60) return true
  const isBare = (time: WrittenTime): boolean => !time.is24Hour && !time.hasAmOrPm
  if (from.hasAmOrPm || to.hasAmOrPm) return isBare(from) || isBare(to)
  if (!isBare(to)) return false
  if (to.minutes > from.minutes) return isBare(from) && from.minutes < 6 * 60
  // 20:00-10:00 is a stored form, with no place for a leading zero.
  const mayEndThatDay = to.minutes + NOON > from.minutes && (to.minutes < 10 * 60 || !to.hasMinutes)
  return from.minutes < NOON + 60 || mayEndThatDay
}

export function readTimeRange(written: string): TimeRange | 'unreadable' | 'ambiguous' {
  const plain = written.trim().toLowerCase().replace(/\s+/g, ' ')
  if (ALL_DAY.test(plain)) return { from: 0, to: DAY_MINUTES }
  const [from, to] = (RANGE.exec(plain) ?? []).slice(1).map(readTime)
  if (!from || !to || from.minutes === DAY_MINUTES) return 'unreadable'
  if (isAmbiguous(from, to)) return 'ambiguous'
  return { from: from.minutes, to: to.minutes + (to.minutes < from.minutes ? DAY_MINUTES : 0) }
}

function clockTime(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':')
}

export function writeTimeRange({ from, to }: TimeRange): string {
  return `${clockTime(from)}-${clockTime(to > DAY_MINUTES ? to - DAY_MINUTES : to)}`
}
