import { dialogSetup } from '../setup.js'
import {
  HANDED_OVER,
  IF_UNSEEN,
  noteRule,
  oweAnswer,
  ROUTE,
  raise,
  refuse,
  SKIP_UNPROMPTED,
  STEPPED_IN,
  use,
} from '../transitions.js'

const IF_STALE = { guard: 'isNotPendingPlan', ...refuse('stale_plan') } as const

const DROP_UNPROMPTED = [noteRule('approval.unprompted_dropped'), 'dropDraft'] as const

export const approval = dialogSetup.createStateConfig({
  id: 'operator_approval',
  description: 'A draft waits for an operator. Its client-facing actions are held with it.',
  tags: 'operator_approval',
  on: {
    proposal: [
      SKIP_UNPROMPTED,
      {
        guard: 'draftIsUnprompted',
        description: 'The draft of a follow-up or a reminder gives way to any other proposal.',
        target: 'idle',
        actions: [...DROP_UNPROMPTED, ROUTE],
      },
      {
        guard: 'draftWaitedForItsAsking',
        description: 'A rule held only words that ask for a settled payment, so this proposal answers in their place.',
        target: 'idle',
        actions: ['answerForDraft', ROUTE],
      },
      {
        guard: 'retractsDraft',
        description: 'The draft is for words that the client has edited away, and for nothing else.',
        target: 'idle',
        actions: ['dropDraft', ROUTE],
      },
    ],
    'payment.settled': [
      {
        guard: 'draftOnlyAsksToPay',
        description: 'The draft does nothing but ask for what is no longer owed, or follow it up.',
        target: 'idle',
        actions: [noteRule('payment.asks_dropped'), 'dropDraft'],
      },
      {
        guard: 'draftAlsoAsksToPay',
        description:
          'The draft asks for the payment and answers the client too, so one that only answers takes its place.',
        actions: ['proposeAnswerAlone', ROUTE],
      },
    ],
    'draft.ready': [
      IF_STALE,
      { guard: 'draftHasNoReply', ...refuse('needless_text') },
      {
        guard: 'draftHasNoText',
        description: "The executor's words are kept for the operator to read.",
        actions: 'keepDraftText',
      },
      { guard: 'repeatsDraftText', description: 'The same words again change nothing.', actions: 'markDuplicate' },
      refuse('other_text'),
    ],
    'reply.ready': [
      { guard: 'paymentLacksWords', ...refuse('no_text') },
      {
        guard: 'changesDraftPayment',
        description: 'The words ask for another payment than an operator may have seen, so the draft gets a new id.',
        actions: ['keepDraftText', 'holdPayment', 'reissueDraft'],
      },
      {
        guard: 'addsPaymentToDraft',
        description: 'The words are kept, and the payment that they ask for is held with them.',
        actions: ['keepDraftText', 'holdPayment'],
      },
      {
        guard: 'wordsPendingDraft',
        description: "The executor's words are kept for the operator to read, and not sent.",
        actions: 'keepDraftText',
      },
    ],
    'operator.approve': [
      IF_UNSEEN,
      IF_STALE,
      { guard: 'hasUnseenPayment', ...refuse('unseen_payment') },
      {
        guard: 'leavesWordsToNobody',
        ...refuse('no_writer'),
        description: 'Refused. No model is connected, so the approval must bring the text.',
      },
      {
        description: 'The draft and its held actions go out.',
        meta: { label: 'approved → send' },
        target: 'idle',
        actions: [use('releaseDraft', { by: 'person' }), raise('plan.released')],
      },
    ],
    'operator.reject': [
      IF_STALE,
      {
        guard: use('rejectsAndThen', { then: 'drop' }),
        description: 'The draft is dropped.',
        meta: { label: 'rejected → drop' },
        target: 'idle',
        actions: 'dropDraft',
      },
      {
        guard: use('rejectsAndThen', { then: 'takeover' }),
        description: 'The operator drops the draft and takes the dialog.',
        target: '#reply_due',
        actions: ['assignOperator', STEPPED_IN],
      },
      {
        guard: 'isOutOfRedrafts',
        description: 'One redraft too many escalates.',
        target: '#unclaimed',
        actions: ['logRedraftLimit', use('callOperator', { reason: 'redrafts_used_up' }), STEPPED_IN],
      },
      { guard: 'draftKeepsDeadline', description: 'The bot drafts again, and the timer runs on.', actions: 'redraft' },
      {
        description: 'The bot drafts again, with a new deadline.',
        target: 'operator_approval',
        reenter: true,
        actions: 'redraft',
      },
    ],
    'mode.set': [
      {
        guard: 'manualDropsUnprompted',
        description: 'Manual mode drops the draft of a follow-up or a reminder. No client is waiting.',
        target: 'idle',
        actions: DROP_UNPROMPTED,
      },
      {
        guard: 'makesModeManual',
        description: 'Manual mode drops the draft, and leaves the client to a person.',
        target: 'idle',
        actions: [
          noteRule('mode.drops_draft'),
          'leaveDraftUnanswered',
          oweAnswer('manual'),
          use('notifyOfDraft', { reason: 'manual' }),
          'dropDraft',
          raise('client.left_waiting'),
        ],
      },
    ],
  },
  after: {
    approval: [
      {
        guard: 'draftIsUnprompted',
        description: 'The draft of a follow-up or a reminder is dropped with no alarm, since no client is waiting.',
        target: 'idle',
        actions: DROP_UNPROMPTED,
      },
      {
        guard: 'timeoutMayApprove',
        description: 'Only if the settings say `on_timeout: approve`: the draft goes out unread.',
        target: 'idle',
        actions: [use('releaseDraft', { by: 'bot' }), raise('plan.released')],
      },
      {
        guard: 'timeoutDrops',
        description: 'Only if the settings say `on_timeout: drop`: the draft is dropped, and an operator is told.',
        target: 'idle',
        actions: [
          noteRule('approval.timeout.drop'),
          use('notifyOfDraft', { reason: 'draft_overdue_dropped' }),
          oweAnswer('draft_overdue_dropped'),
          'dropDraft',
          raise('person.called'),
        ],
      },
      {
        description: 'By default, a draft with no decision in time is dropped, and the dialog escalates.',
        meta: { label: 'no decision in {delay} → escalate' },
        target: '#unclaimed',
        actions: [noteRule('approval.timeout.escalate'), use('callOperator', { reason: 'draft_overdue' }), HANDED_OVER],
      },
    ],
  },
})
