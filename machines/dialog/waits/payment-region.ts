import { dialogSetup } from '../setup.js'
import { IF_ASSIGNED, IF_REPEATED, noteRule, notifyOperator, ROUTE, raise, use } from '../transitions.js'

const PAYMENT = { of: 'payment' } as const
const IS_AWAITED = use('isAwaited', PAYMENT)
const START = use('startWait', PAYMENT)
const STAGE_WAITS = use('startsWait', { wait: 'payment_confirmation' })
export const SETTLE = ['stopAsking', raise('payment.settled')] as const
const THANK = ['proposeThanks', ...SETTLE, ROUTE] as const
const MISMATCH = {
  guard: 'settlesWithOtherMoney',
  description: 'The client paid another amount or currency, so a person is called.',
  actions: ['proposeEscalationOfMismatch', ...SETTLE, ROUTE],
} as const

export const IF_CONFLICTING = {
  guard: 'conflictsWithRecord',
  description: 'This payment is on record with other money, so an operator is told.',
  actions: 'notifyOfConflict',
} as const

export const paymentRegion = dialogSetup.createStateConfig({
  description: 'Whether the client owes a payment. The bot keeps answering meanwhile.',
  initial: 'idle',
  on: {
    message: {
      guard: 'callsToPayAgain',
      description: 'The stage that asked for the payment has a call to action again.',
      actions: 'noteCall',
    },
    'payment.requested': [
      { ...MISMATCH, target: '.idle' },
      {
        guard: 'arrivedEarly',
        description: 'It was paid before it was requested, so the client is thanked.',
        target: '.idle',
        actions: THANK,
      },
      IF_CONFLICTING,
      IF_REPEATED,
      { guard: 'repeatsLink', description: 'Its link has been planned already.', actions: 'markDuplicate' },
      {
        guard: 'bringsLink',
        description: 'The service made this payment. It is awaited, and the client gets its link, in any mode.',
        target: '.payment_confirmation',
        actions: [START, 'sendLink'],
      },
      {
        description: 'This payment is awaited, in place of any other.',
        meta: { label: 'requested' },
        target: '.payment_confirmation',
        actions: START,
      },
    ],
  },
  states: {
    idle: {
      description: 'No payment is awaited.',
      on: {
        message: {
          guard: STAGE_WAITS,
          description: "The message's stage or CTA waits for a payment.",
          target: 'payment_confirmation',
          actions: [START, 'noteAsks', 'noteCall'],
        },
      },
    },
    payment_confirmation: {
      description: 'A payment is awaited: the requested id, or any id if a stage or CTA started the wait.',
      tags: 'payment_confirmation',
      on: {
        message: {
          guard: STAGE_WAITS,
          description: "The message's stage or CTA asks for the payment that is awaited.",
          actions: ['noteAsks', 'noteCall'],
        },
        'payment.confirmed': [
          { ...MISMATCH, target: 'idle' },
          {
            guard: IS_AWAITED,
            description: 'The client has paid, and is thanked.',
            meta: { label: 'paid → thank the client' },
            target: 'idle',
            actions: THANK,
          },
        ],
        'operator.mark_paid': [
          IF_ASSIGNED,
          {
            description: 'An operator says that the client has paid, who is thanked.',
            target: 'idle',
            actions: ['markPaid', ...SETTLE, ROUTE],
          },
        ],
        'operator.cancel_wait': [
          IF_ASSIGNED,
          {
            guard: use('namesWait', { wait: 'payment_confirmation' }),
            description: 'An operator ends the wait.',
            target: 'idle',
            actions: SETTLE,
          },
        ],
        'payment.failed': {
          guard: IS_AWAITED,
          description: 'The client is invited to try again.',
          actions: ['proposePaymentRetry', ROUTE],
        },
        'payment.cancelled': [
          {
            guard: 'isCancelledByProvider',
            description: 'The provider says that it expired or was cancelled, so an operator is told.',
            target: 'idle',
            actions: ['stopAsking', 'notifyOfCancellation', raise('payment.settled')],
          },
          { guard: IS_AWAITED, description: 'The payment is called off.', target: 'idle', actions: SETTLE },
        ],
      },
      after: {
        payment: {
          description: 'It has not arrived in time, so an operator is told.',
          meta: { label: 'not paid in {delay} → tell an operator' },
          target: 'idle',
          actions: [noteRule('payment.timeout'), notifyOperator('payment_overdue'), 'lapsePayment'],
        },
        payment_reminder: {
          description: 'Only if the settings ask for it: the client is reminded, once.',
          actions: ['proposeReminder', ROUTE],
        },
      },
    },
  },
})
