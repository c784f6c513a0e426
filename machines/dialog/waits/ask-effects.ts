// Asking for a payment, and no longer asking once it is made or called off.
import { clientFacing } from '../../action-kinds.js'
import { isPaymentRequest, isSend, markOf } from '../../action-list.js'
import { because } from '../../reasons.js'
import { type Action, makeGoal } from '../../vocabulary.js'
import type { DialogContext } from '../context.js'
import { effect, type GuardArgs, proposing, rule, withheld } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { Draft, Memory, Money, Unsaid } from '../memory.js'
import { withoutPayment } from '../operator/draft-payment.js'
import { type Policy, promptFor } from '../policy.js'
import { asksFor, asksForSettled, FOLLOW_UP, PAYMENT_REMINDER, stillOpen } from '../unsaid.js'

const ASKING_TYPES = ['notify_client', 'schedule_reminder']
const MAX_ASKS = 200
const MAX_SETTLED = 5
const REMINDER_PROMPT = "The client's payment has not arrived yet. Remind them of it, briefly and kindly."

/** The marks of those that ask for money, if their proposal starts the wait for it. */
export function asksAmong(policy: Policy, actions: readonly Action[]): number[] {
  const told = clientFacing(policy, actions).filter(
    (action) => isSend(action) || ASKING_TYPES.includes(action.action_type),
  )
  return [...told, ...actions.filter(isPaymentRequest)].map(markOf)
}

/** With no proposal on its way to take the draft's place. */
function draftAsksToPay({ memory, routing }: DialogContext): boolean {
  return routing === null && memory.draft !== null && asksForSettled(memory, memory.draft.source)
}

/** What the client has paid, if the wait ends that way. After a cancellation, a request for as much is a new one. */
function paidBy(event: DialogEvent, { payment }: Memory): Money | undefined {
  if (event.type !== 'payment.confirmed' && event.type !== 'operator.mark_paid') return undefined
  const amount = fieldOf(event, 'amount') ?? payment?.amount
  const currency = fieldOf(event, 'currency') ?? payment?.currency
  return amount && currency ? { amount, currency } : undefined
}

/** The writer's own request is for the payment that has ended: by its money, or as part of a reminder or "try again". */
function repeatsRequest(draft: Draft, paid: Money | undefined, isAsk: (action: Action) => boolean): boolean {
  const isNudge = draft.source.type === PAYMENT_REMINDER || draft.source.type === 'payment.failed'
  return isNudge || draft.heldActions.some((held) => isPaymentRequest(held) && (isAsk(held) || asksFor(held, paid)))
}

export const askGuards = {
  draftOnlyAsksToPay: ({ context }: GuardArgs): boolean => {
    const { draft } = context.memory
    if (!draft) return false
    if (draft.source.type === FOLLOW_UP) return true
    if (draft.heldActions.length > 0) return false
    return !draft.reply || (draftAsksToPay(context) && stillOpen(context, draft.alsoAnswers).length === 0)
  },
  draftAlsoAsksToPay: ({ context }: GuardArgs): boolean => draftAsksToPay(context),
}

export const askEffects = {
  noteAsks: effect(({ memory: { payment }, facts }, event) => {
    const added = asksAmong(facts.policy, fieldOf(event, 'proposal')?.actions ?? [])
    const asks = [...new Set([...(payment?.asks ?? []), ...added])].slice(-MAX_ASKS)
    return { remember: { payment: payment && { ...payment, asks } } }
  }),

  stopAsking: effect(({ memory, facts: { seq, wiring } }, event) => {
    const { payment, burst, unsent, settledAsks } = memory
    const { asks = [], fromSeq = 0 } = payment ?? {}
    const money = paidBy(event, memory)
    // Only where the service makes the payments does it know what an action's config means.
    const paid = wiring.takesPayments ? money : undefined
    const isAsk = (action: Action): boolean =>
      (asks.length > 0 && asks.includes(markOf(action))) || asksFor(action, paid)
    const { draft, output = [] } =
      memory.draft && repeatsRequest(memory.draft, money, isAsk)
        ? withoutPayment(memory.draft)
        : { draft: memory.draft }
    const kept = (actions: Action[]): Action[] => actions.filter((action) => !isAsk(action))
    const without = <Kind extends Unsaid>(unsaid: Kind | null): Kind | null =>
      unsaid && { ...unsaid, proposal: { ...unsaid.proposal, actions: kept(unsaid.proposal.actions) } }
    return {
      remember: {
        payment: null,
        paymentEndedSeq: seq,
        settledAsks:
          asks.length > 0 || paid
            ? [...settledAsks, { fromSeq, toSeq: seq, asks, paid }].slice(-MAX_SETTLED)
            : settledAsks,
        draft: draft && { ...draft, heldActions: kept(draft.heldActions) },
        burst: without(burst),
        unsent: unsent?.source.type === 'payment.failed' ? null : without(unsent),
      },
      output: [
        ...output,
        ...withheld([...(draft?.heldActions ?? []), ...(burst?.proposal.actions ?? [])].filter(isAsk)),
      ],
    }
  }),

  proposeReminder: effect((context) => {
    const { policy } = context.facts
    const prompt = promptFor(policy, 'payment_reminder') ?? REMINDER_PROMPT
    const goal = makeGoal('waiting', policy.tone, { prompt_override: prompt, include_cta: true })
    return {
      route: proposing(context, PAYMENT_REMINDER, { reply: true, goal, actions: [], why: because('payment_reminder') }),
      output: [rule('payment.reminder')],
    }
  }),

  proposeAnswerAlone: effect((context, { type }) => {
    const { policy } = context.facts
    const goal = makeGoal('inform', policy.tone, { prompt_override: promptFor(policy, 'inform') })
    return { route: proposing(context, type, { reply: true, goal, actions: [], why: because('no_stage_rule') }) }
  }),
}
