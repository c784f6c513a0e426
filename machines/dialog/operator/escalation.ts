import { dialogSetup } from '../setup.js'
import {
  IF_ASSIGNED,
  IF_UNSEEN,
  oweAnswer,
  REPLY_CHECKS,
  ROUTE,
  raise,
  SKIP_UNPROMPTED,
  STEPPED_IN,
  use,
} from '../transitions.js'

export const CLAIM_AND_REPLY = ['assignOperator', 'sendOperatorReply', STEPPED_IN, raise('client.answered')] as const
export const ESCALATE_FAILURE = ['proposeEscalation', use('putOnRecord', { status: 'complete' }), ROUTE] as const

const CLIENT_WAITS = [
  'leaveToEscalation',
  oweAnswer('client_wrote'),
  raise('person.called'),
  raise('client.kept_waiting'),
] as const

const STAYS_ACTIVE = {
  description: 'The operator is still at work, so the timer starts again.',
  target: 'answered',
  reenter: true,
} as const

const claimed = dialogSetup.createStateConfig({
  description: 'An operator has the dialog. Others need `force` to act in it.',
  initial: 'reply_due',
  on: { 'operator.*': IF_ASSIGNED },
  states: {
    reply_due: {
      id: 'reply_due',
      description: 'The client waits for the operator. More messages do not restart the timer.',
      after: {
        reply_overdue: {
          description: 'The operator has not replied in time, so any other may take it.',
          meta: { label: 'no reply in {delay} → offer to others' },
          target: '#unclaimed',
          actions: 'unassign',
        },
      },
    },
    answered: {
      id: 'answered',
      description: 'The operator had the last word. Each of their events restarts the timer.',
      on: {
        proposal: {
          guard: 'isFromClient',
          description: 'The client writes again.',
          meta: { label: 'the client writes' },
          target: 'reply_due',
          actions: ['restartClientWait', ...CLIENT_WAITS],
        },
        'delivery.failed': {
          guard: 'failsLatestReply',
          description: "The operator's reply never arrived.",
          target: 'reply_due',
          actions: ['restartClientWait', ...ESCALATE_FAILURE, oweAnswer('not_delivered'), raise('person.called')],
        },
        'mode.set': STAYS_ACTIVE,
        'vip.set': STAYS_ACTIVE,
      },
      after: {
        idle_release: {
          description: 'The dialog has gone quiet, so the bot has it again.',
          meta: { label: 'quiet for {delay} → back to the bot' },
          target: '#operator_idle',
          actions: [use('releaseToBot', { reason: 'released_idle' }), raise('bot.resumed')],
        },
      },
    },
  },
})

export const escalation = dialogSetup.createStateConfig({
  id: 'escalation',
  description: 'A person must answer. Entering drops any draft, and the bot is silent until a release.',
  tags: 'operator_response',
  entry: [oweAnswer('taken_over'), 'silenceBot', raise('person.called')],
  exit: 'endEscalation',
  initial: 'unclaimed',
  on: {
    proposal: [
      SKIP_UNPROMPTED,
      {
        guard: 'isFromClient',
        description: 'The bot stays silent, and the client waits for a person.',
        actions: CLIENT_WAITS,
      },
      {
        guard: 'goalIsEscalate',
        description: 'Something new calls for a person, even if the client was answered.',
        actions: CLIENT_WAITS,
      },
      {
        description: 'The bot stays silent, and operators are told.',
        meta: { label: 'already escalated → only notify' },
        actions: 'leaveToEscalation',
      },
    ],
    'operator.takeover': {
      description: 'An operator takes the dialog.',
      meta: { label: 'an operator takes it' },
      target: '.claimed.reply_due',
      actions: 'assignOperator',
    },
    'operator.reply': [
      ...REPLY_CHECKS,
      {
        description: 'An operator replies, and has the dialog.',
        meta: { label: 'the operator replies', from: 'reply_due' },
        target: '.claimed.answered',
        actions: CLAIM_AND_REPLY,
      },
    ],
    'operator.dismiss': [
      IF_UNSEEN,
      {
        description: 'No reply is needed, so the reminders stop.',
        target: '.claimed.answered',
        actions: ['assignOperator', 'clearNotice', raise('client.answered')],
      },
    ],
    'operator.release': [
      IF_UNSEEN,
      {
        guard: 'asksForOwedAnswer',
        description: 'An operator gives the dialog back, for the bot to answer the client.',
        target: 'idle',
        actions: ['proposeOwedAnswer', raise('bot.resumed'), ROUTE],
      },
      {
        description: 'An operator gives the dialog back to the bot.',
        meta: { label: 'an operator releases it' },
        target: 'idle',
        actions: [use('releaseToBot', { reason: 'released' }), raise('bot.resumed')],
      },
    ],
    'delivery.failed': {
      guard: 'isDeadPlan',
      description: 'People already know of this dialog.',
      actions: 'markDuplicate',
    },
  },
  states: {
    unclaimed: {
      id: 'unclaimed',
      description: 'No operator has taken it. Reminders go out at doubling intervals; after the last it is released.',
      tags: 'unclaimed',
      after: {
        reminder: {
          description: 'Nobody has taken it, so operators are reminded.',
          meta: { label: 'not taken in {delay} → remind' },
          target: 'unclaimed',
          reenter: true,
          actions: 'remind',
        },
        unclaimed_release: {
          description: 'Nobody took it after the last reminder, so the bot has it again.',
          meta: { label: 'still not taken {delay} after the last reminder → back to the bot' },
          target: '#operator_idle',
          actions: [use('releaseToBot', { reason: 'released_unclaimed' }), raise('bot.resumed')],
        },
      },
    },
    claimed,
  },
})
