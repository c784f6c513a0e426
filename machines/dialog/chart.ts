import { agentTransitions } from './agents/transitions.js'
import { answerRegion } from './answer/region.js'
import { INITIAL_CONTEXT } from './context.js'
import { MODE_CHANGES, modeRegion } from './mode/region.js'
import { ESCALATE_FAILURE } from './operator/escalation.js'
import { operatorRegion } from './operator/region.js'
import { replyTransitions } from './replies/transitions.js'
import { scheduleRegion } from './schedule/region.js'
import { dialogSetup } from './setup.js'
import {
  IF_REPEATED,
  IF_UNKNOWN_PLAN,
  IF_UNSEEN,
  noteRule,
  REPLY_CHECKS,
  ROUTE,
  raise,
  refuse,
  use,
} from './transitions.js'
import { callbackRegion } from './waits/callback-region.js'
import { IF_CONFLICTING, paymentRegion, SETTLE } from './waits/payment-region.js'

const FAILURE_CHECKS = [
  IF_UNKNOWN_PLAN,
  IF_REPEATED,
  {
    guard: 'lacksSuccessor',
    description: 'It asked for a payment that is settled, so a reply that only answers takes its place.',
    actions: ['proposeSuccessor', use('putOnRecord', { status: 'not_sent' }), raise('reply.caught')],
  },
  {
    guard: 'isSuperseded',
    description: 'Nobody wants that plan any more, so this is only recorded.',
    actions: use('putOnRecord', { status: 'not_sent' }),
  },
] as const

const open = dialogSetup.createStateConfig({
  type: 'parallel',
  description: 'The regions run side by side, since a client can owe a payment while a draft waits.',
  on: {
    'escalation.requested': { description: 'The pipeline asks for a person.', actions: ['proposeEscalation', ROUTE] },
    'delivery.failed': [
      ...FAILURE_CHECKS,
      { description: 'A plan did not go out, so a person is called.', actions: ESCALATE_FAILURE },
    ],
    'reply.lost': {
      description: 'A reply may no longer be sent, so a person is called.',
      actions: ['proposeEscalation', ROUTE],
    },
    ...agentTransitions,
    'operator.release': refuse('not_escalated'),
    'operator.close': [
      IF_UNSEEN,
      {
        description: 'An operator closes the dialog.',
        meta: { label: 'an operator closes it' },
        target: 'closed',
        actions: 'closeByOperator',
      },
    ],
  },
  states: {
    mode: modeRegion,
    operator: operatorRegion,
    payment: paymentRegion,
    callback: callbackRegion,
    answer: answerRegion,
    schedule: scheduleRegion,
  },
})

const REOPEN = {
  description: 'The dialog reopens, and then takes the event.',
  target: 'open',
  actions: [noteRule('dialog.reopened'), 'raiseAgain'],
} as const

const closed = dialogSetup.createStateConfig({
  id: 'closed',
  description: 'Nothing is awaited. An event that reopens the dialog is then handled as in an open one.',
  tags: 'closed',
  entry: ['lapsePayment', 'endEveryWait', 'clearSchedule'],
  on: {
    message: { ...REOPEN, meta: { label: 'the client writes' } },
    'operator.takeover': REOPEN,
    'operator.reply': [...REPLY_CHECKS, REOPEN],
    'reply.lost': { ...REOPEN, guard: 'planIsStillOwed' },
    'reply.caught': {
      ...REOPEN,
      description: 'A closing reply was held back, so the dialog reopens for what takes its place.',
    },
    'person.called': {
      description: 'A closing reply was muted. With no region to owe it in, it becomes a notice.',
      actions: 'turnOwedIntoNotice',
    },
    'escalation.requested': REOPEN,
    'payment.requested': REOPEN,
    'callback.requested': REOPEN,
    'delivery.failed': [
      ...FAILURE_CHECKS,
      {
        ...REOPEN,
        guard: 'planIsStillOwed',
        description: "It reopens, or nobody would see that a closing reply or a late payment's notice was lost.",
      },
      refuse('closed'),
    ],
    ...MODE_CHANGES,
    'operator.release': refuse('closed'),
    'operator.close': refuse('closed'),
    'agent.*': refuse('closed'),
  },
})

const NOT_AWAITED = { description: 'Nothing awaits this payment, so it is only recorded.' } as const
const KEPT = 'Nothing awaits it yet. It is kept for its request, and an operator is told.'

export const dialogMachine = dialogSetup.createMachine({
  id: 'dialog',
  description: 'One customer chat. The transitions here take the events that no active state took.',
  context: INITIAL_CONTEXT,
  initial: 'open',
  on: {
    'draft.ready': refuse('stale_plan'),
    ...replyTransitions,
    'operator.approve': [IF_UNSEEN, refuse('stale_plan')],
    'operator.reject': refuse('stale_plan'),
    'operator.dismiss': [
      IF_UNSEEN,
      { description: 'No reply is needed.', actions: ['clearNotice', raise('client.answered')] },
    ],
    'message.edited': {
      description: 'An older message was edited, so an operator is told.',
      actions: ['reviseInput', 'notifyOfEdit'],
    },
    'operator.note': { description: 'A note for colleagues is only recorded.' },
    'operator.request_payment': [
      { guard: 'takesNoPayments', ...refuse('no_provider') },
      { guard: 'forbidsPayments', ...refuse('payments_forbidden') },
      { description: 'An operator asks the client to pay, in any mode.', actions: 'requestPayment' },
    ],
    'operator.mark_paid': refuse('no_wait'),
    'operator.cancel_wait': refuse('no_wait'),
    'payment.confirmed': [
      {
        guard: use('isRecordedAs', { status: 'marked' }),
        description: 'An operator had marked it as paid, so the client paid twice.',
        actions: 'notifyOfDoublePayment',
      },
      IF_CONFLICTING,
      IF_REPEATED,
      {
        guard: 'awaitsNoOtherPayment',
        description: 'It came early or late. It is kept, an operator is told, and nothing asks for it any more.',
        actions: ['stopAsking', use('keepUnawaited', { of: 'payment' }), raise('payment.settled')],
      },
      { description: KEPT, actions: [use('keepUnawaited', { of: 'payment' }), raise('payment.settled')] },
    ],
    'payment.failed': NOT_AWAITED,
    'payment.cancelled': [
      {
        guard: 'namesLapsedPayment',
        description: 'Its wait had run out. Now nothing asks for it any more.',
        actions: SETTLE,
      },
      NOT_AWAITED,
    ],
    'payment.refunded': [
      IF_REPEATED,
      { description: 'An operator is told, and the client is not.', actions: 'notifyOfRefund' },
    ],
    'callback.received': [IF_REPEATED, { description: KEPT, actions: use('keepUnawaited', { of: 'callback' }) }],
    '*': { guard: 'isFromOutside', ...refuse('unhandled') },
  },
  states: { open, closed },
})
