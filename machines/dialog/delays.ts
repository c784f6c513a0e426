import { NEVER } from '../durable.js'
import type { DialogContext } from './context.js'

interface Args {
  context: DialogContext
}

/** Doubling intervals must stay within what a timestamp holds. */
const LONGEST_DELAY_MS = 10 * 365 * 86_400_000

function toMs(seconds: number | null): number {
  return seconds === null ? NEVER : Math.min(seconds * 1000, LONGEST_DELAY_MS)
}

function nextReminderMs({ memory, moment }: DialogContext): number {
  const { remind_after_seconds: seconds, max_reminders: max } = moment.policy.escalation
  return seconds === null || memory.reminders >= max ? NEVER : toMs(seconds * 2 ** memory.reminders)
}

function idleMs({ moment }: DialogContext): number {
  return toMs(moment.policy.escalation.release_after_idle_seconds)
}

/** Each name is also the history's `timer.<name>`. */
export const delays = {
  approval: ({ context: { memory, moment } }: Args): number => (memory.draft?.deadlineMs ?? NEVER) - moment.nowMs,
  reminder: ({ context }: Args): number => nextReminderMs(context),
  unclaimed_release: ({ context }: Args): number => (nextReminderMs(context) === NEVER ? idleMs(context) : NEVER),
  reply_overdue: ({ context }: Args): number => toMs(context.moment.policy.escalation.remind_after_seconds),
  idle_release: ({ context }: Args): number => idleMs(context),
  payment: ({ context }: Args): number => toMs(context.moment.policy.payment.timeout_seconds),
  callback: ({ context }: Args): number => toMs(context.moment.policy.callback.timeout_seconds),
}
