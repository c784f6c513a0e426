// Asking for a payment, and noting what asks for it.
import { clientFacing } from '../../action-kinds.js'
import { isNamedForPayment, isPaymentRequest, isSend, markOf } from '../../action-list.js'
import { because } from '../../reasons.js'
import { type Action, makeGoal } from '../../vocabulary.js'
import type { DialogContext } from '../context.js'
import { effect, type GuardArgs, proposing, rule } from '../effects.js'
import { fieldOf } from '../events.js'
import type { PaymentWait } from '../memory.js'
import { type Policy, promptFor } from '../policy.js'
import { PAYMENT_REMINDER } from '../unsaid.js'

const ASKING_TYPES = ['notify_client', 'schedule_reminder']
const MAX_ASKS = 200
const MAX_CALLS = 30
const REMINDER_PROMPT = "The client's payment has not arrived yet. Remind them of it, briefly and kindly."

/** The marks of those that ask for money, if their proposal starts the wait for it. */
export function asksAmong(policy: Policy, actions: readonly Action[]): number[] {
  const told = clientFacing(policy, actions).filter(
    (action) => isSend(action) || ASKING_TYPES.includes(action.action_type),
  )
  return [...told, ...actions.filter(isPaymentRequest)].map(markOf)
}

function adding(known: number[] | undefined, added: number[], max: number): number[] {
  return [...new Set([...(known ?? []), ...added])].slice(-max)
}

/** What a new wait takes over: the asks of the one before it, and those that are held under a payment's name. */
export function asksSoFar({ memory, facts }: DialogContext): Partial<PaymentWait> {
  const { payment, lapsedPayment, draft, burst } = memory
  const { asks, calls, stage, fromSeq, asksFromSeq = fromSeq } = payment ?? lapsedPayment ?? {}
  const named = [...(draft?.heldActions ?? []), ...(burst?.proposal.actions ?? [])].filter(isNamedForPayment)
  return {
    fromSeq: payment ? (fromSeq ?? 0) : facts.seq,
    asksFromSeq,
    asks: adding(asks, named.map(markOf), MAX_ASKS),
    calls,
    stage,
  }
}

export const askGuards = {
  callsToPayAgain: ({ context: { memory }, event }: GuardArgs): boolean => {
    const stage = (memory.payment ?? memory.lapsedPayment)?.stage
    if (stage === undefined || stage !== fieldOf(event, 'message')?.stage) return false
    return fieldOf(event, 'proposal')?.goal?.include_cta === true
  },
}

export const askEffects = {
  noteAsks: effect(({ memory: { payment }, facts }, event) => {
    const added = asksAmong(facts.policy, fieldOf(event, 'proposal')?.actions ?? [])
    const asks = adding(payment?.asks, added, MAX_ASKS)
    return { remember: { payment: payment && { ...payment, asks, stage: fieldOf(event, 'message')?.stage } } }
  }),

  noteCall: effect(({ memory, facts }) => {
    const key = memory.payment ? 'payment' : 'lapsedPayment'
    const wait = memory[key]
    return { remember: { [key]: wait && { ...wait, calls: adding(wait.calls, [facts.seq], MAX_CALLS) } } }
  }),

  lapsePayment: effect(({ memory: { payment } }) =>
    payment ? { remember: { payment: null, lapsedPayment: payment } } : {},
  ),

  proposeReminder: effect((context) => {
    const { policy } = context.facts
    const prompt = promptFor(policy, 'payment_reminder') ?? REMINDER_PROMPT
    const goal = makeGoal('waiting', policy.tone, { prompt_override: prompt, include_cta: true })
    return {
      route: proposing(context, PAYMENT_REMINDER, { reply: true, goal, actions: [], why: because('payment_reminder') }),
      output: [rule('payment.reminder')],
    }
  }),
}
