import type { DialogContext } from './context.js'

interface Args {
  context: DialogContext
}

/** Leaves a timer off. */
const NEVER = Number.POSITIVE_INFINITY

/** Doubling intervals must stay within what a timestamp holds. */
const LONGEST_DELAY_MS = 10 * 365 * 86_400_000

function toMs(seconds: number | null): number {
  return seconds === null ? NEVER : Math.min(seconds * 1000, LONGEST_DELAY_MS)
}

function nextReminderMs({ memory, facts }: DialogContext): number {
  const { remind_after_seconds: seconds, max_reminders: max } = facts.policy.escalation
  return seconds === null || memory.reminders >= max ? NEVER : toMs(seconds * 2 ** memory.reminders)
}

function idleMs({ facts }: DialogContext): number {
  return toMs(facts.policy.escalation.release_after_idle_seconds)
}

function timer(msOf: (context: DialogContext) => number): (args: Args) => number {
  return ({ context }) => Math.min(msOf(context), context.facts.longestDelayMs ?? NEVER)
}

/** Each name is also the stored timer's, and the history's `timer.<name>`. */
export const delays = {
  approval: timer(({ memory, facts }) => (memory.draft?.deadlineMs ?? NEVER) - facts.nowMs),
  reminder: timer(nextReminderMs),
  unclaimed_release: timer((context) => (nextReminderMs(context) === NEVER ? idleMs(context) : NEVER)),
  reply_overdue: timer(({ facts }) => toMs(facts.policy.escalation.remind_after_seconds)),
  idle_release: timer(idleMs),
  payment: timer(({ facts }) => toMs(facts.policy.payment.timeout_seconds)),
  callback: timer(({ facts }) => toMs(facts.policy.callback.timeout_seconds)),
}
