import { serviceNowMs } from '../lib/clock.js'
import { locale, t } from './language.js'

export function formatCount(count: number): string {
  return count.toLocaleString(locale())
}

/** For a count that stops at a limit. */
export function formatCapped(count: number, limit: number): string {
  return formatCount(count) + (count >= limit ? '+' : '')
}

/** For an amount, alone or before its currency. The service drops trailing zeros, and 45.5 is not how a price is written. */
export function padCents(money: string): string {
  return money.replace(/^-?\d+\.\d(?!\d)/, '$&0')
}

export function describeMoney(amount: string | null, currency: string | null): string {
  return padCents([amount, currency].filter(Boolean).join(' '))
}

export function formatShare(share: number): string {
  // Rounding must not turn "almost all" into "all", or "a few" into "none".
  const percent = share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(share * 100))) : share * 100
  return `${percent}%`
}

export function formatSpan(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit)) as [
    number,
    number,
    number,
  ]
  const part = (count: number, unit: string): string => (count > 0 ? `${count}\u00a0${unit}` : '')
  if (days > 0) return `${part(days, t('d', 'д'))} ${part(hours % 24, t('h', 'ч'))}`.trim()
  if (hours > 0) return `${part(hours, t('h', 'ч'))} ${part(minutes % 60, t('min', 'мин'))}`.trim()
  return minutes > 0 ? part(minutes, t('min', 'мин')) : `${seconds}\u00a0${t('s', 'с')}`
}

/** Rounds up to what is shown, so that "at most" stays true. */
export function formatBound(ms: number): string {
  const unitMs = ms > 86_400_000 ? 3_600_000 : ms > 60_000 ? 60_000 : 1000
  return formatSpan(Math.ceil(ms / unitMs) * unitMs)
}

export function formatCountdown(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000))
  return seconds >= 3600 ? formatSpan(ms) : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}

const DAY = { day: 'numeric', month: 'short' } as const
const TIME = { hour: '2-digit', minute: '2-digit' } as const

function isToday(date: Date): boolean {
  return date.toDateString() === new Date(serviceNowMs()).toDateString()
}

export function formatTime(iso: string): string {
  const date = new Date(iso)
  return date.toLocaleString(locale(), { ...(!isToday(date) && DAY), ...TIME })
}

/** For the end of a sentence: "at 10:00", or "on Mon 4 Jan at 10:00". */
export function formatMoment(iso: string): string {
  const date = new Date(iso)
  const time = `${t('at', 'в')} ${date.toLocaleString(locale(), TIME)}`
  if (isToday(date)) return time
  return t(
    `on ${date.toLocaleString(locale(), { weekday: 'short', ...DAY })} ${time}`,
    `${date.toLocaleString(locale(), DAY)} ${time}`,
  )
}

export function daysAgo(days: number): string {
  return new Date(serviceNowMs() - days * 86_400_000).toISOString()
}
