// Payments and callbacks. Each id completes once, whichever of its request and its confirmation comes first.
import { tidyActions } from '../../action-list.js'
import { type Goal, type GoalType, makeGoal } from '../../vocabulary.js'
import type { DialogContext, ExternalWaitDetails, Money } from '../context.js'
import { action, type DialogAction, type Effect, plan, rule } from '../effects.js'
import type { DialogEvent, DialogOutput } from '../events.js'
import { promptFor } from '../policy.js'
import { propose } from './routing.js'

export function moneyOf(event: DialogEvent): Money {
  const hasMoney = event.type === 'payment.requested' || event.type === 'payment.confirmed'
  return { amount: (hasMoney && event.amount) || null, currency: (hasMoney && event.currency) || null }
}

/** A side that left the amount or the currency out has not disagreed. */
export function moneyDiffers(a: Money, b: Money): boolean {
  const differs = (x: string | null, y: string | null): boolean => x !== null && y !== null && x !== y
  return differs(a.amount, b.amount) || differs(a.currency, b.currency)
}

export function waitIdOf(event: DialogEvent): string | null {
  return 'payment_id' in event ? event.payment_id : 'callback_id' in event ? event.callback_id : null
}

function describe({ amount, currency }: Money): string {
  return [amount, currency].filter(Boolean).join(' ')
}

function proposeOutcome(
  context: DialogContext,
  type: string,
  goalType: GoalType,
  texts: { reason: string; prompt: string },
  fields?: Partial<Goal>,
): DialogEvent {
  const { policy } = context.moment
  const goal = makeGoal(goalType, policy.tone, { prompt_override: promptFor(policy, type) ?? texts.prompt, ...fields })
  return propose(context, type, { reply: goalType !== 'escalate', goal, actions: [], reason: texts.reason })
}

/** The request and the confirmation have met. */
function settlePayment(context: DialogContext, requested: Money, paid: Money): Effect {
  const money = { amount: paid.amount ?? requested.amount, currency: paid.currency ?? requested.currency }
  const receipt: DialogOutput = { type: 'receipt', receipt: { status: 'complete', ...money } }
  if (moneyDiffers(requested, paid)) {
    const reason = `The client paid ${describe(paid)}, but ${describe(requested)} was requested`
    return {
      output: [receipt, rule('payment.mismatch')],
      raise: [proposeOutcome(context, 'payment.confirmed', 'escalate', { reason, prompt: `${reason}.` })],
    }
  }
  const prompt = `The client's payment${money.amount ? ` of ${describe(money)}` : ''} has arrived. Thank them and confirm it.`
  return {
    output: [receipt, rule('payment.confirmed')],
    raise: [proposeOutcome(context, 'payment.confirmed', 'confirm', { reason: 'The payment was confirmed', prompt })],
  }
}

function notify(context: DialogContext, ruleId: string, reason: string): DialogOutput[] {
  return [rule(ruleId), plan(context, { actions: tidyActions([], 'action_required'), reason })]
}

function newWait({ moment }: DialogContext, event: DialogEvent): ExternalWaitDetails {
  return { id: waitIdOf(event), ...moneyOf(event), sinceMs: moment.nowMs }
}

function keepUnawaited(kind: 'payment' | 'callback'): DialogAction {
  return action((context, event) => ({
    output: [
      { type: 'receipt', receipt: { status: 'kept', ...moneyOf(event) } },
      ...notify(context, `${kind}.unawaited`, `A ${kind} arrived that nothing was waiting for: ${waitIdOf(event)}`),
    ],
  }))
}

const NO_MONEY: Money = { amount: null, currency: null }

export const waitActions = {
  awaitPayment: action((context, event) => ({
    remember: { payment: newWait(context, event) },
    output: [rule('payment.awaited')],
  })),

  endPaymentWait: action(() => ({ remember: { payment: null } })),

  proposePaymentOutcome: action((context, event) =>
    settlePayment(context, context.memory.payment ?? NO_MONEY, moneyOf(event)),
  ),

  proposeKeptPayment: action((context, event) =>
    settlePayment(context, moneyOf(event), context.moment.receipt ?? NO_MONEY),
  ),

  proposePaymentRetry: action((context, event) => {
    const texts = {
      reason: 'The payment failed',
      prompt: "The client's payment did not go through. Invite them to try again.",
    }
    return {
      output: [rule(event.type)],
      raise: [proposeOutcome(context, event.type, 'inform', texts, { include_cta: true })],
    }
  }),

  keepPayment: keepUnawaited('payment'),

  notifyOfConflict: action((context, event) => {
    const earlier = describe(context.moment.receipt ?? NO_MONEY)
    const reason = `Payment ${waitIdOf(event)} is on record as ${earlier}, and came again as ${describe(moneyOf(event))}`
    return { output: notify(context, 'payment.conflict', reason) }
  }),

  notifyOfOverduePayment: action((context) => ({
    output: notify(context, 'payment.timeout', 'The payment did not arrive in time'),
  })),

  awaitCallback: action((context, event) => ({
    remember: { callback: newWait(context, event) },
    output: [rule('callback.awaited')],
  })),

  endCallbackWait: action(() => ({ remember: { callback: null } })),

  proposeCallbackResult: action((context) => {
    const texts = {
      reason: 'The callback arrived',
      prompt: 'The result that the client was waiting for has arrived. Tell them.',
    }
    return {
      output: [{ type: 'receipt', receipt: { status: 'complete', ...NO_MONEY } }, rule('callback.received')],
      raise: [proposeOutcome(context, 'callback.received', 'inform', texts)],
    }
  }),

  keepCallback: keepUnawaited('callback'),

  notifyOfOverdueCallback: action((context) => ({
    output: notify(context, 'callback.timeout', 'The callback did not arrive in time'),
  })),

  recordOnly: action(() => ({})),
}
