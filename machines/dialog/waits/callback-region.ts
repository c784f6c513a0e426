import { dialogSetup } from '../setup.js'
import { IF_ASSIGNED, IF_REPEATED, noteRule, notifyOperator, ROUTE, use } from '../transitions.js'

const CALLBACK = { of: 'callback' } as const
const START = use('startWait', CALLBACK)
const END = use('endWait', CALLBACK)
const TELL = ['proposeCallbackResult', END, ROUTE] as const

export const callbackRegion = dialogSetup.createStateConfig({
  description: 'Whether another system owes the dialog a result.',
  initial: 'idle',
  on: {
    'callback.requested': [
      {
        guard: 'arrivedEarly',
        description: 'The result came before its request, so the client is told.',
        target: '.idle',
        actions: TELL,
      },
      IF_REPEATED,
      {
        description: 'This callback is awaited, in place of any other.',
        meta: { label: 'requested' },
        target: '.external_callback',
        actions: START,
      },
    ],
  },
  states: {
    idle: {
      description: 'No callback is awaited.',
      on: {
        message: {
          guard: use('startsWait', { wait: 'external_callback' }),
          description: "The message's stage or CTA waits for a callback.",
          target: 'external_callback',
          actions: START,
        },
      },
    },
    external_callback: {
      description: 'A callback is awaited: the requested id, or any id if a stage or CTA started the wait.',
      tags: 'external_callback',
      on: {
        'operator.cancel_wait': [
          IF_ASSIGNED,
          {
            guard: use('namesWait', { wait: 'external_callback' }),
            description: 'An operator ends the wait.',
            target: 'idle',
            actions: END,
          },
        ],
        'callback.received': {
          guard: use('isAwaited', CALLBACK),
          description: 'The result has come, and the client is told.',
          meta: { label: 'result → tell the client' },
          target: 'idle',
          actions: TELL,
        },
      },
      after: {
        callback: {
          description: 'It has not arrived in time, so an operator is told.',
          meta: { label: 'no result in {delay} → tell an operator' },
          target: 'idle',
          actions: [noteRule('callback.timeout'), notifyOperator('callback_overdue'), END],
        },
      },
    },
  },
})
