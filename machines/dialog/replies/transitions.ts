// They are the machine's own, since a closing reply goes out after the dialog has closed.
import { dialogSetup } from '../setup.js'
import {
  IF_REPEATED,
  IF_UNKNOWN_PLAN,
  noteRule,
  notifyOperator,
  oweAnswer,
  raise,
  refuse,
  use,
} from '../transitions.js'

const CATCH = ['catchReply', 'recordNotSent', raise('reply.caught')] as const

export const { on: replyTransitions } = dialogSetup.createStateConfig({
  on: {
    'reply.ready': [
      IF_UNKNOWN_PLAN,
      {
        guard: 'isNotForClient',
        description: 'Do not send: it is a draft, or has nothing for the client.',
        actions: 'markDuplicate',
      },
      {
        guard: use('isRecordedAs', { status: 'sent' }),
        description: 'Do not send: it has gone out.',
        actions: 'markDuplicate',
      },
      {
        guard: use('isRecordedAs', { status: 'not_sent' }),
        description: 'Do not send: that was said before.',
        actions: 'markDuplicate',
      },
      {
        guard: use('isRecordedAs', { status: 'unconfirmed' }),
        description: 'Do not send: it may have gone out.',
        actions: 'markDuplicate',
      },
      {
        guard: 'lacksSuccessor',
        description: 'Do not send: it asks for a payment that is settled. A reply that only answers takes its place.',
        actions: ['proposeSuccessor', 'recordNotSent', raise('reply.caught')],
      },
      {
        guard: 'isSuperseded',
        description: 'Do not send: it is superseded, and nobody need be told.',
        actions: 'recordNotSent',
      },
      {
        guard: 'isMutedForAnother',
        description: 'The outbox muted it, and no client waits on that account.',
        actions: 'markDuplicate',
      },
      {
        guard: 'isOvertaken',
        description: 'Do not send: a person or a newer plan has the client.',
        actions: 'recordNotSent',
      },
      {
        guard: 'wasMuted',
        description: 'The outbox muted it, and told operators. Nobody has the client, so a person owes them an answer.',
        actions: ['recordNotSent', oweAnswer('reply_not_sent'), raise('person.called')],
      },
      {
        guard: 'hasLostMaySend',
        description: 'Do not send: the mode is stricter now. Nobody has the client, so a person is called.',
        actions: ['recordNotSent', raise('reply.lost')],
      },
      { guard: 'lacksWords', ...refuse('no_text') },
      {
        guard: use('isRecordedAs', { status: 'cleared' }),
        description: 'Send, with the words that were recorded first.',
        actions: ['clearReply', 'markDuplicate'],
      },
      {
        guard: 'replyAsksForPayment',
        description: "Do not send: the bot's words ask for a payment, so they become a draft.",
        actions: CATCH,
      },
      {
        guard: 'textNeedsApproval',
        description: "Do not send: an approval rule catches the bot's words, so they become a draft.",
        actions: CATCH,
      },
      { description: 'Send. The words are recorded.', actions: 'clearReply' },
    ],
    'reply.sent': [
      IF_UNKNOWN_PLAN,
      { guard: 'isNotForClient', ...refuse('not_for_client') },
      { guard: 'repeatsSending', description: 'A repeat changes nothing.', actions: 'markDuplicate' },
      {
        guard: 'makesUpForFailure',
        description: 'A reply that had failed has gone out after all.',
        actions: ['recordSent', raise('client.answered')],
      },
      { description: 'The reply has gone out.', actions: 'recordSent' },
    ],
    'reply.unconfirmed': [
      IF_UNKNOWN_PLAN,
      { guard: 'isNotForClient', ...refuse('not_for_client') },
      { ...IF_REPEATED, guard: use('isRecordedAs', { status: 'unconfirmed' }) },
      {
        description: 'Nobody knows whether the reply, or a part of it, went out, so an operator is told.',
        actions: ['recordUnconfirmed', noteRule('reply.unconfirmed'), notifyOperator('reply_unconfirmed')],
      },
    ],
  },
})
