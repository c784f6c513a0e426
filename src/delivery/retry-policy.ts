import type { Failure } from './destination.js'

const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = 5 * 60_000
const GIVE_UP_MS = 24 * 3_600_000

/** When to try again, or null if the plan is dead. `random` is from 0 to 1. */
export function nextAttemptMs(
  { isFinal, retryAfterMs = 0 }: Pick<Failure, 'isFinal' | 'retryAfterMs'>,
  plan: { attempts: number; queuedMs: number },
  nowMs: number,
  random: number,
): number | null {
  const giveUpMs = plan.queuedMs + GIVE_UP_MS
  if (nowMs >= giveUpMs || isFinal) return null
  const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** plan.attempts, LONGEST_RETRY_MS) * (0.5 + random / 2)
  return Math.min(Math.ceil(nowMs + Math.max(backoffMs, retryAfterMs)), giveUpMs)
}

export function retryAfterMs(header: string | undefined, nowMs: number): number {
  if (!header) return 0
  return (/^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs) || 0
}
