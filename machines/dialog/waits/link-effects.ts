// Payments that the service makes itself: an operator's request, the client's link, and a link that runs out.
import { paymentAction } from '../../action-list.js'
import { because } from '../../reasons.js'
import type { Action } from '../../vocabulary.js'
import { effect, type GuardArgs, plan, rule } from '../effects.js'
import { type DialogEvent, fieldOf } from '../events.js'
import { isForbidden } from '../policy.js'
import { waitGuards } from './effects.js'
import { alertingOfSettled } from './settle-effects.js'

function requestIn(event: DialogEvent): Action {
  return paymentAction({
    amount: fieldOf(event, 'amount') ?? '',
    currency: fieldOf(event, 'currency') ?? '',
    description: fieldOf(event, 'description') ?? '',
  })
}

function bringsLink({ event }: GuardArgs): boolean {
  return fieldOf(event, 'link') !== undefined
}

export const linkGuards = {
  takesNoPayments: ({ context }: GuardArgs): boolean => !context.facts.wiring.takesPayments,
  forbidsPayments: ({ context, event }: GuardArgs): boolean => isForbidden(context.facts.policy, requestIn(event)),
  bringsLink,
  repeatsLink: (args: GuardArgs): boolean => {
    const { payment } = args.context.memory
    return bringsLink(args) && payment?.linkSeq !== undefined && payment.id === fieldOf(args.event, 'payment_id')
  },
  isCancelledByProvider: (args: GuardArgs): boolean =>
    fieldOf(args.event, 'notifies') === true && waitGuards.isAwaited(args, { of: 'payment' }),
}

export const linkEffects = {
  requestPayment: effect((context, event) => {
    const actions = [requestIn(event)]
    const why = because('operator_requested_payment')
    return {
      output: [
        rule('operator.requested_payment'),
        plan(context, { author: 'person', actions, hasOwnActions: true, why }),
      ],
    }
  }),

  sendLink: effect((context, event) => {
    const { payment } = context.memory
    const approvedText = fieldOf(event, 'link') ?? null
    return {
      remember: { payment: payment && { ...payment, linkSeq: context.facts.seq } },
      output: [
        rule('payment.link'),
        plan(context, { author: 'person', reply: true, approvedText, why: because('payment_link') }),
      ],
    }
  }),

  /** Run it after `stopAsking`. */
  notifyOfCancellation: effect((context, event) => {
    const why = because('payment_cancelled', { id: fieldOf(event, 'payment_id') ?? '' })
    return alertingOfSettled(context, why, rule('payment.cancelled'))
  }),
}
