// A client who has gone quiet is followed up, and in the end the dialog closes.
import { makeAction } from '../../action-list.js'
import { because } from '../../reasons.js'
import type { Goal } from '../../vocabulary.js'
import { type DialogContext, hoursOf, routingOf } from '../context.js'
import { effect, type GuardArgs, plan, proposing, rule, withheld } from '../effects.js'
import type { Memory, Quiet } from '../memory.js'
import { type FollowUps, followUpsIn, promptFor } from '../policy.js'
import { FOLLOW_UP, isUnprompted } from '../unsaid.js'

const PROMPT = 'The client has not answered. Remind them once, briefly and kindly, of what you asked.'

function settingsOf({ memory, facts }: DialogContext): FollowUps {
  return followUpsIn(facts.policy, memory.message?.stage)
}

export function watchesSilence(context: DialogContext): boolean {
  const { after_seconds: after, close_after_seconds: close } = settingsOf(context)
  return after.length > 0 || close !== null
}

/** The series that the reply going out starts. A draft from before the payment or the client's last message starts none. */
function newSeries(context: DialogContext): Quiet['series'] {
  const { memory, facts } = context
  const { proposal, source } = routingOf(context)
  const { goal } = proposal
  const asks = goal !== null && (goal.type === 'ask_field' || goal.field_to_ask !== null || goal.include_cta)
  if (!asks || !facts.wiring.hasWriter || isUnprompted(source)) return null
  if (source.seq < Math.max(memory.paymentEndedSeq, memory.message?.seq ?? 0)) return null
  return settingsOf(context).after_seconds.length > 0 ? { goal, sinceMs: facts.nowMs, done: 0, notBeforeMs: 0 } : null
}

function dueTimesMs(context: DialogContext): number[] {
  const series = context.memory.quiet?.series
  return series ? settingsOf(context).after_seconds.map((seconds) => series.sinceMs + seconds * 1000) : []
}

export function followUpDelayMs(context: DialogContext): number {
  const { memory, facts } = context
  const { done = 0, notBeforeMs = 0 } = memory.quiet?.series ?? {}
  const dueMs = dueTimesMs(context)[done]
  if (dueMs === undefined) return Infinity
  return hoursOf(context).opensAtMs(Math.ceil(Math.max(dueMs, notBeforeMs, facts.nowMs))) - facts.nowMs
}

export function closeDelayMs(context: DialogContext): number {
  const { memory, facts } = context
  const afterMs = (settingsOf(context).close_after_seconds ?? Infinity) * 1000
  const closeMs = (memory.quiet?.sinceMs ?? 0) + afterMs
  const followUpDueMs = dueTimesMs(context)[memory.quiet?.series?.done ?? 0] ?? Infinity
  // A follow-up that is due before the close is not lost by waiting for opening hours.
  const followUpMs = followUpDueMs < closeMs ? facts.nowMs + followUpDelayMs(context) : -Infinity
  return (followUpMs >= closeMs ? followUpMs + afterMs : closeMs) - facts.nowMs
}

/** A client is greeted once. */
function askedAgain(goal: Goal): Goal {
  return goal.type === 'greeting' ? { ...goal, type: goal.field_to_ask === null ? 'waiting' : 'ask_field' } : goal
}

function withSeries({ memory: { quiet } }: DialogContext, changes: Partial<Quiet['series']>): Pick<Memory, 'quiet'> {
  return { quiet: quiet && { ...quiet, series: quiet.series && { ...quiet.series, ...changes } } }
}

function closesBySilence({ context }: GuardArgs): boolean {
  return settingsOf(context).close_after_seconds !== null && context.memory.burst === null
}

function hasNothingOutstanding(args: GuardArgs): boolean {
  const { draft, escalatedSinceMs, payment, callback, owed, notice } = args.context.memory
  return (
    closesBySilence(args) && [draft, escalatedSinceMs, payment, callback, owed, notice].every((part) => part === null)
  )
}

export const quietGuards = {
  closesBySilence,
  awaitsClient: (args: GuardArgs): boolean =>
    args.context.memory.burst === null &&
    routingOf(args.context).proposal.reply &&
    (closesBySilence(args) || newSeries(args.context) !== null),
  followUpMustWait: ({ context }: GuardArgs): boolean => {
    const { noticedMs } = context.facts
    const isLeft = dueTimesMs(context).length > (context.memory.quiet?.series?.done ?? 0)
    return !isLeft || hoursOf(context).opensAtMs(noticedMs) > noticedMs
  },
  hasNothingOutstanding,
  isLeftSilent: (args: GuardArgs): boolean => args.context.memory.message !== null && hasNothingOutstanding(args),
}

export const quietEffects = {
  awaitClient: effect((context) => {
    const series = newSeries(context) ?? context.memory.quiet?.series ?? null
    return { remember: { quiet: { sinceMs: context.facts.noticedMs, series } } }
  }),

  restartSilence: effect(({ memory, facts }) => ({
    remember: { quiet: { sinceMs: facts.nowMs, series: memory.quiet?.series ?? null } },
  })),

  endFollowUps: effect(({ memory: { quiet }, facts }) => ({
    remember: { quiet: quiet && { ...quiet, series: null }, followUpsEndedSeq: facts.seq },
  })),

  /** Only where one may be queued, since most dialogs would store it for nothing. */
  endNudges: effect<{ mark: 'nudgesEndedSeq' | 'autoEndedSeq' }>(({ memory, facts }, _event, { mark }) =>
    memory.payment || memory.quiet ? { remember: { [mark]: facts.seq } } : {},
  ),

  clearSchedule: effect(({ memory: { burst, quiet }, facts }) =>
    burst || quiet
      ? {
          remember: { burst: null, quiet: null, followUpsEndedSeq: facts.seq },
          output: withheld(burst?.proposal.actions ?? []),
        }
      : {},
  ),

  postponeFollowUp: effect((context) => ({
    remember: withSeries(context, { notBeforeMs: context.facts.noticedMs }),
    output: [rule('follow_up.postponed')],
  })),

  proposeFollowUp: effect((context) => {
    const { memory, facts } = context
    const series = memory.quiet?.series
    if (!series) return {}
    // All that fell due during a night or an outage count as this one.
    const done = Math.max(series.done + 1, dueTimesMs(context).filter((dueMs) => dueMs <= facts.noticedMs).length)
    const goal = { ...askedAgain(series.goal), prompt_override: promptFor(facts.policy, 'follow_up') ?? PROMPT }
    const why = because('follow_up', { number: done })
    return {
      // It supersedes an earlier one that is still queued.
      remember: { ...withSeries(context, { done }), followUpsEndedSeq: facts.seq },
      route: proposing(context, FOLLOW_UP, { reply: true, goal, actions: [], why }),
      output: [rule('follow_up.due')],
    }
  }),

  closeBySilence: effect((context) => {
    const actions = [makeAction('close_dialog', { reason: 'silence' })]
    return {
      output: [
        rule('silence.closed'),
        plan(context, { actions, hasOwnActions: true, why: because('closed_by_silence') }),
      ],
    }
  }),
}
