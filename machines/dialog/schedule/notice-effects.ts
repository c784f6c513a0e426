// The owner's fixed words to a client who is left to a person.
import { makeAction } from '../../action-list.js'
import { because } from '../../reasons.js'
import { type DialogContext, hoursOf } from '../context.js'
import { effect, type GuardArgs, plan, rule } from '../effects.js'
import { effectiveMode } from '../mode/rules.js'
import { isUnprompted } from '../unsaid.js'

/** An operator who has just acted is there, and after a failed delivery a notice would fail too. */
function deservesNotice({ routing }: DialogContext): boolean {
  const type = routing?.source.type ?? 'operator.'
  return !type.startsWith('operator.') && type !== 'delivery.failed' && !isUnprompted(routing?.source)
}

function opensAtMs(context: DialogContext): number {
  return hoursOf(context).opensAtMs(context.facts.nowMs)
}

function isAway(context: DialogContext): boolean {
  return context.facts.policy.notices.away !== null && opensAtMs(context) > context.facts.nowMs
}

/** The client hears no more in this closed period that nobody is there. */
export function untilOpening(context: DialogContext): { awayUntilMs?: number } {
  return isAway(context) ? { awayUntilMs: opensAtMs(context) } : {}
}

export const noticeGuards = {
  isAwayNoticeDue: ({ context, event }: GuardArgs): boolean => {
    const { memory, facts } = context
    // A burst that goes on may yet end in the bot's own reply.
    const burstGoesOn =
      memory.burst !== null && event.type === 'client.kept_waiting' && effectiveMode(context) !== 'manual'
    return isAway(context) && memory.awayUntilMs <= facts.nowMs && deservesNotice(context) && !burstGoesOn
  },
  isHandoverNoticeDue: ({ context }: GuardArgs): boolean =>
    context.facts.policy.notices.handover !== null && !isAway(context) && deservesNotice(context),
}

export const noticeEffects = {
  sendNotice: effect<{ notice: 'handover' | 'away' }>((context, _event, { notice }) => {
    const { policy, nowMs } = context.facts
    const words = policy.notices[notice]
    if (words === null) return {}
    const opensAt = (): string => hoursOf(context).describe(opensAtMs(context), nowMs)
    const text = notice === 'away' ? words.replace(/\{\{?\s*opens_at\s*\}\}?/gi, opensAt) : words
    const actions = [makeAction('notify_client', { text, notice })]
    return {
      remember: notice === 'away' ? untilOpening(context) : undefined,
      output: [
        rule(`notice.${notice}`),
        plan(context, { actions, hasOwnActions: true, why: because(`${notice}_notice`) }),
      ],
    }
  }),
}
