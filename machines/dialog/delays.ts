import { type DialogContext, hoursOf } from './context.js'
import { burstDelayMs } from './schedule/burst-effects.js'
import { closeDelayMs, followUpDelayMs } from './schedule/quiet-effects.js'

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

/** A timer that waits for an operator counts only opening hours. */
function inOpenTime(context: DialogContext, openMs: number): number {
  const { nowMs } = context.facts
  return openMs === NEVER ? NEVER : hoursOf(context).afterOpenMs(nowMs, Math.ceil(openMs)) - nowMs
}

function timer(msOf: (context: DialogContext) => number): (args: Args) => number {
  return ({ context }) => Math.min(Math.max(msOf(context), 0), context.facts.longestDelayMs ?? NEVER)
}

/** Each name is also the stored timer's, and the history's `timer.<name>`. */
export const delays = {
  approval: timer(({ memory, facts }) => (memory.draft?.deadlineMs ?? NEVER) - facts.nowMs),
  reminder: timer((context) => inOpenTime(context, nextReminderMs(context))),
  unclaimed_release: timer((context) => (nextReminderMs(context) === NEVER ? idleMs(context) : NEVER)),
  reply_overdue: timer((context) => inOpenTime(context, toMs(context.facts.policy.escalation.remind_after_seconds))),
  idle_release: timer(idleMs),
  payment: timer(({ facts }) => toMs(facts.policy.payment.timeout_seconds)),
  payment_reminder: timer(({ facts }) =>
    facts.wiring.hasWriter ? toMs(facts.policy.payment.remind_after_seconds) : NEVER,
  ),
  burst: timer(burstDelayMs),
  follow_up: timer(followUpDelayMs),
  close: timer(closeDelayMs),
  handover_notice: timer(() => 0),
  away_notice: timer(() => 0),
  callback: timer(({ facts }) => toMs(facts.policy.callback.timeout_seconds)),
}
