import type { Failure } from './destination.js'

const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = 5 * 60_000
const GIVE_UP_MS = 24 * 3_600_000

/** `random` is from 0 to 1. */
export function backoffMs(attempts: number, random: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** attempts, LONGEST_RETRY_MS) * (0.5 + random / 2)
}

/** When to try again, or null if the plan is dead. */
export function nextAttemptMs(
  { isFinal, retryAfterMs = 0 }: Pick<Failure, 'isFinal' | 'retryAfterMs'>,
  plan: { attempts: number; queuedMs: number },
  nowMs: number,
  random: number,
): number | null {
  const giveUpMs = plan.queuedMs + GIVE_UP_MS
  if (nowMs >= giveUpMs || isFinal) return null
  return Math.min(Math.ceil(nowMs + Math.max(backoffMs(plan.attempts, random), retryAfterMs)), giveUpMs)
}

export function retryAfterMs(header: string | undefined, nowMs: number): number {
  if (!header) return 0
  return (/^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs) || 0
}
