// Payments and callbacks. Each id completes once, whichever of its request and its confirmation comes first.
import { because, type Reason } from '../../reasons.js'
import { type ExternalWait, type Goal, type GoalType, makeGoal } from '../../vocabulary.js'
import type { DialogContext, Routing } from '../context.js'
import { alerting, effect, type GuardArgs, proposing, rule } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import type { Money } from '../memory.js'
import type { DialogOutput } from '../outputs.js'
import { promptFor } from '../policy.js'
import { asksSoFar } from './ask-effects.js'
import { alertingOfSettled } from './settle-effects.js'

type Of = { of: 'payment' | 'callback' }

const NO_MONEY: Money = { amount: null, currency: null }

function moneyOf(event: DialogEvent): Money {
  return { amount: fieldOf(event, 'amount') || null, currency: fieldOf(event, 'currency') || null }
}

/** The first release stored `19.9 * 3` as 59.699999999999996. */
function withoutNoise(amount: string | null): string | null {
  return amount && /^\d+\.\d*(?:0{7}|9{7})\d{1,3}$/.test(amount) && amount.replace(/^[0.]+|\./g, '').length > 15
    ? String(Number(Number(amount).toPrecision(15)))
    : amount
}

/** A side that left the amount or the currency out has not disagreed. */
function moneyDiffers(a: Money, b: Money): boolean {
  const differs = (x: string | null, y: string | null): boolean => x !== null && y !== null && x !== y
  return differs(withoutNoise(a.amount), withoutNoise(b.amount)) || differs(a.currency, b.currency)
}

function waitIdOf(event: DialogEvent): string | null {
  return fieldOf(event, 'payment_id') ?? fieldOf(event, 'callback_id') ?? null
}

function describe({ amount, currency }: Money): string {
  return [amount, currency].filter(Boolean).join(' ')
}

/** A request and its confirmation, whichever of them this event is. */
function bothSides({ memory, facts }: DialogContext, event: DialogEvent): { requested: Money; paid: Money } {
  return event.type === 'payment.requested'
    ? { requested: moneyOf(event), paid: facts.receipt ?? NO_MONEY }
    : { requested: memory.payment ?? NO_MONEY, paid: moneyOf(event) }
}

function settled(context: DialogContext, event: DialogEvent): Money {
  const { requested, paid } = bothSides(context, event)
  return { amount: paid.amount ?? requested.amount, currency: paid.currency ?? requested.currency }
}

function receipt(status: 'kept' | 'complete', money: Money): DialogOutput {
  return { type: 'receipt', receipt: { status, ...money } }
}

function outcome(
  context: DialogContext,
  type: string,
  goalType: GoalType,
  why: Reason,
  prompt: string,
  fields?: Partial<Goal>,
): Routing {
  const { policy } = context.facts
  const goal = makeGoal(goalType, policy.tone, { prompt_override: promptFor(policy, type) ?? prompt, ...fields })
  return proposing(context, type, { reply: goalType !== 'escalate', goal, actions: [], why })
}

function thanks(context: DialogContext, money: Money, why: Reason): Routing {
  const prompt = `The client's payment${money.amount ? ` of ${describe(money)}` : ''} has arrived. Thank them and confirm it.`
  return outcome(context, 'payment.confirmed', 'confirm', why, prompt)
}

function isAwaited({ context: { memory, facts }, event }: GuardArgs, { of }: Of): boolean {
  const [awaited, named] = [memory[of]?.id, waitIdOf(event)]
  return facts.receipt === null && (awaited === null || named === null || awaited === named)
}

function arrivedEarly({ context }: GuardArgs): boolean {
  return context.facts.receipt?.status === 'kept'
}

export const waitGuards = {
  startsWait: ({ event }: GuardArgs, { wait }: { wait: ExternalWait }): boolean =>
    fieldOf(event, 'waits')?.includes(wait) ?? false,
  namesWait: ({ event }: GuardArgs, { wait }: { wait: ExternalWait }): boolean =>
    (fieldOf(event, 'wait') ?? wait) === wait,
  isAwaited,
  arrivedEarly,
  settlesWithOtherMoney: (args: GuardArgs): boolean => {
    const { requested, paid } = bothSides(args.context, args.event)
    const settles = args.event.type === 'payment.requested' ? arrivedEarly(args) : isAwaited(args, { of: 'payment' })
    return settles && moneyDiffers(requested, paid)
  },
  isOnRecord: ({ context }: GuardArgs): boolean => context.facts.receipt !== null,
  conflictsWithRecord: ({ context: { facts }, event }: GuardArgs): boolean =>
    facts.receipt !== null && moneyDiffers(facts.receipt, moneyOf(event)),
}

export const waitEffects = {
  startWait: effect<Of>((context, event, { of }) => {
    const { memory, facts } = context
    const wait = { id: waitIdOf(event), ...moneyOf(event), sinceMs: facts.nowMs }
    const linkSeq = memory.payment?.id === wait.id ? memory.payment.linkSeq : undefined
    return {
      // A request names the payment that a stage has asked for already.
      remember:
        of === 'payment'
          ? { payment: { ...wait, ...asksSoFar(context), linkSeq }, lapsedPayment: null }
          : { callback: wait },
      output: [rule(`${of}.awaited`)],
    }
  }),

  endWait: effect<Of>((_context, _event, { of }) => ({ remember: { [of]: null } })),

  keepUnawaited: effect<Of>((context, event, { of }) =>
    alertingOfSettled(
      context,
      because(`${of}_unawaited`, { id: waitIdOf(event) ?? '' }),
      receipt('kept', moneyOf(event)),
      rule(`${of}.unawaited`),
    ),
  ),

  notifyOfDoublePayment: effect((context, event) =>
    alerting(
      context,
      because('paid_twice', { id: waitIdOf(event) ?? '' }),
      receipt('complete', moneyOf(event)),
      rule('payment.paid_twice'),
    ),
  ),

  proposeThanks: effect((context, event) => {
    const money = settled(context, event)
    return {
      output: [receipt('complete', money), rule('payment.confirmed')],
      route: thanks(context, money, because('payment_confirmed')),
    }
  }),

  markPaid: effect((context, event) => {
    const money = settled(context, event)
    const id = context.memory.payment?.id
    // A wait that a stage started has no id to put on record. The provider's word then comes as an unawaited payment.
    const marks: DialogOutput[] = id
      ? [{ type: 'receipt', key: `payment:${id}`, receipt: { status: 'marked', ...money } }]
      : []
    return { output: [...marks, rule('payment.marked')], route: thanks(context, money, because('payment_marked')) }
  }),

  proposeEscalationOfMismatch: effect((context, event) => {
    const { requested, paid } = bothSides(context, event)
    const why = because('payment_mismatch', { paid: describe(paid), requested: describe(requested) })
    return {
      output: [receipt('complete', settled(context, event)), rule('payment.mismatch')],
      route: outcome(context, 'payment.confirmed', 'escalate', why, `${why.reason}.`),
    }
  }),

  proposePaymentRetry: effect((context, { type }) => {
    const prompt = "The client's payment did not go through. Invite them to try again."
    return {
      output: [rule(type)],
      route: outcome(context, type, 'inform', because('payment_failed'), prompt, { include_cta: true }),
    }
  }),

  notifyOfConflict: effect((context, event) => {
    const recorded = describe(context.facts.receipt ?? NO_MONEY)
    const why = because('payment_conflict', { id: waitIdOf(event) ?? '', recorded, repeated: describe(moneyOf(event)) })
    return alerting(context, why, rule('payment.conflict'))
  }),

  notifyOfRefund: effect((context, event) => {
    const [id, money] = [waitIdOf(event) ?? '', moneyOf(event)]
    const why = money.amount
      ? because('payment_refunded_amount', { id, amount: describe(money) })
      : because('payment_refunded', { id })
    return alerting(context, why, receipt('complete', money), rule('payment.refunded'))
  }),

  proposeCallbackResult: effect((context) => {
    const prompt = 'The result that the client was waiting for has arrived. Tell them.'
    return {
      output: [receipt('complete', NO_MONEY), rule('callback.received')],
      route: outcome(context, 'callback.received', 'inform', because('callback_received'), prompt),
    }
  }),
}
