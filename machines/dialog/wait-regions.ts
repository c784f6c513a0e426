import { dialogSetup } from './setup.js'

export const paymentRegion = dialogSetup.createStateConfig({
  description: 'Whether the client owes a payment. The bot keeps answering meanwhile.',
  initial: 'idle',
  on: {
    'payment.requested': [
      { guard: 'arrivedEarly', target: '.idle', actions: ['proposeKeptPayment', 'endPaymentWait'] },
      { guard: 'conflictsWithRecord', actions: 'notifyOfConflict' },
      { guard: 'isOnRecord', actions: 'markDuplicate' },
      { target: '.payment_confirmation', actions: 'awaitPayment' },
    ],
  },
  states: {
    idle: {
      description: 'No payment is awaited.',
      on: { 'payment.expected': { target: 'payment_confirmation', actions: 'awaitPayment' } },
    },
    payment_confirmation: {
      description: 'A payment is awaited: the requested id, or any id if a stage or CTA started the wait.',
      on: {
        'payment.confirmed': {
          guard: 'isAwaitedPayment',
          target: 'idle',
          actions: ['proposePaymentOutcome', 'endPaymentWait'],
        },
        'payment.failed': { guard: 'isAwaitedPayment', actions: 'proposePaymentRetry' },
        'payment.cancelled': { guard: 'isAwaitedPayment', target: 'idle', actions: 'endPaymentWait' },
      },
      after: { payment: { target: 'idle', actions: ['notifyOfOverduePayment', 'endPaymentWait'] } },
    },
  },
})

export const callbackRegion = dialogSetup.createStateConfig({
  description: 'Whether another system owes the dialog a result.',
  initial: 'idle',
  on: {
    'callback.requested': [
      { guard: 'arrivedEarly', target: '.idle', actions: ['proposeCallbackResult', 'endCallbackWait'] },
      { guard: 'isOnRecord', actions: 'markDuplicate' },
      { target: '.external_callback', actions: 'awaitCallback' },
    ],
  },
  states: {
    idle: {
      description: 'No callback is awaited.',
      on: { 'callback.expected': { target: 'external_callback', actions: 'awaitCallback' } },
    },
    external_callback: {
      description: 'A callback is awaited: the requested id, or any id if a stage or CTA started the wait.',
      on: {
        'callback.received': {
          guard: 'isAwaitedCallback',
          target: 'idle',
          actions: ['proposeCallbackResult', 'endCallbackWait'],
        },
      },
      after: { callback: { target: 'idle', actions: ['notifyOfOverdueCallback', 'endCallbackWait'] } },
    },
  },
})
