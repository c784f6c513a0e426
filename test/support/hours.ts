// Opening hours for random dialogs, and a plain account of them. Dialogs start on a Sunday at 10:00 UTC.
const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
const MINUTE_MS = 60_000
const DAY_MINUTES = 1440
/** None of these has daylight saving. */
const OFFSET_MINUTES = { UTC: 0, 'Asia/Tokyo': 540, 'Asia/Kolkata': 330 }

const daily = (...ranges) => Object.fromEntries(DAYS.map((day) => [day, ranges]))

export const HOURS = [
  { time_zone: 'UTC', weekly: daily('09:00-10:01', '10:20-18:00') },
  { time_zone: 'Asia/Tokyo', weekly: daily('19:02-02:00') },
  { time_zone: 'Asia/Kolkata', weekly: { mon: ['09:00-18:00'], tue: ['09:00-18:00'] }, closed_dates: ['2026-01-05'] },
]

const minutesOf = (time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3))

export function isOpen(hours, atMs) {
  if (!hours) return true
  const local = atMs / MINUTE_MS + OFFSET_MINUTES[hours.time_zone]
  return [0, 1].some((daysBack) => {
    const midnight = (Math.floor(local / DAY_MINUTES) - daysBack) * DAY_MINUTES
    const date = new Date(midnight * MINUTE_MS)
    return (hours.weekly[DAYS[date.getUTCDay()]] ?? []).some((range) => {
      const [from, to] = range.split('-').map(minutesOf)
      const isWithin = local >= midnight + from && local < midnight + to + (to < from ? DAY_MINUTES : 0)
      return isWithin && !hours.closed_dates?.includes(date.toISOString().slice(0, 10))
    })
  })
}

export function nextOpening(hours, atMs) {
  let openingMs = Math.ceil(atMs / MINUTE_MS) * MINUTE_MS
  while (!isOpen(hours, openingMs)) openingMs += MINUTE_MS
  return openingMs
}
