import { dialogSetup } from './setup.js'

const approval = dialogSetup.createStateConfig({
  id: 'operator_approval',
  description: 'A draft waits for an operator. Its client-facing actions are held with it.',
  on: {
    'draft.ready': [
      { guard: 'isNotPendingPlan', actions: 'refuseStalePlan' },
      { guard: 'draftHasNoReply', actions: 'refuseNeedlessText' },
      { guard: 'draftHasNoText', actions: 'keepDraftText' },
      { guard: 'repeatsDraftText', actions: 'markDuplicate' },
      { actions: 'refuseOtherText' },
    ],
    'operator.approve': [
      { guard: 'isNotPendingPlan', actions: 'refuseStalePlan' },
      { target: 'idle', actions: 'releaseApproved' },
    ],
    'operator.reject': [
      { guard: 'isNotPendingPlan', actions: 'refuseStalePlan' },
      { guard: 'asksForTakeover', target: '#reply_due', actions: 'assignOperator' },
      { guard: 'asksForRedraftPastLimit', target: '#unclaimed', actions: 'escalateRedrafts' },
      { guard: 'asksForRedraft', target: 'operator_approval', reenter: true, actions: 'redraft' },
      { target: 'idle', actions: 'dropDraft' },
    ],
    'mode.set': { guard: 'makesModeManual', target: 'idle', actions: ['handDraftToOperator', 'dropDraft'] },
  },
  after: {
    approval: [
      { guard: 'timeoutMayApprove', target: 'idle', actions: 'releaseUnread' },
      { guard: 'timeoutDrops', target: 'idle', actions: ['notifyOfOverdueDraft', 'dropDraft'] },
      { target: '#unclaimed', actions: 'escalateOverdueDraft' },
    ],
  },
})

const claimed = dialogSetup.createStateConfig({
  description: 'An operator has the dialog. Others need `force` to act in it.',
  initial: 'reply_due',
  on: { 'operator.*': { guard: 'isAssignedToAnother', actions: 'refuseAssigned' } },
  states: {
    reply_due: {
      id: 'reply_due',
      description: 'The client waits for the operator. More messages do not restart the timer.',
      after: { reply_overdue: { target: '#unclaimed', actions: 'unassign' } },
    },
    answered: {
      id: 'answered',
      description: 'The operator had the last word. Each of their events restarts the timer.',
      on: {
        proposal: { guard: 'isFromClient', target: 'reply_due', actions: ['restartClientWait', 'leaveToEscalation'] },
        'delivery.failed': {
          guard: 'failsLatestReply',
          target: 'reply_due',
          actions: ['restartClientWait', 'proposeEscalationOfFailure'],
        },
        'mode.set': { target: 'answered', reenter: true },
        'vip.set': { target: 'answered', reenter: true },
      },
      after: { idle_release: { target: '#operator_idle', actions: 'releaseIdle' } },
    },
  },
})

const escalation = dialogSetup.createStateConfig({
  id: 'escalation',
  description: 'A person must answer. Entering drops any draft, and the bot is silent until a release.',
  entry: 'silenceBot',
  exit: 'endEscalation',
  initial: 'unclaimed',
  on: {
    proposal: { actions: 'leaveToEscalation' },
    'operator.takeover': { target: '.claimed.reply_due', actions: 'assignOperator' },
    'operator.reply': { target: '.claimed.answered', actions: ['assignOperator', 'sendOperatorReply'] },
    'operator.release': { target: 'idle', actions: 'release' },
    'delivery.failed': { guard: 'isDeadPlan', actions: 'markDuplicate' },
  },
  states: {
    unclaimed: {
      id: 'unclaimed',
      description: 'No operator has taken it. Reminders go out at doubling intervals; after the last it is released.',
      after: {
        reminder: { target: 'unclaimed', reenter: true, actions: 'remind' },
        unclaimed_release: { target: '#operator_idle', actions: 'releaseUnclaimed' },
      },
    },
    claimed,
  },
})

export const operatorRegion = dialogSetup.createStateConfig({
  description: 'What a person owes this dialog. The first `proposal` transition whose guard holds routes it.',
  initial: 'idle',
  on: {
    proposal: [
      { guard: 'hasTeamToStart', actions: 'startTeam' },
      { guard: 'goalIsEscalate', target: '.escalation.unclaimed', actions: 'escalate' },
      { guard: 'inManual', target: '.idle', actions: ['leaveToOperator', 'dropDraft'] },
      { guard: 'hasNothingForClient', actions: 'stayQuiet' },
      { guard: 'isFallback', target: '.operator_approval', actions: 'holdDraft' },
      { guard: 'exceedsAgentReplyLimit', target: '.escalation.unclaimed', actions: 'escalateReplyLimit' },
      { guard: 'inSemiAuto', target: '.operator_approval', actions: 'holdDraft' },
      { guard: 'hasPendingDraft', target: '.operator_approval', actions: 'holdDraft' },
      { actions: 'sendReply' },
    ],
    'operator.takeover': { target: '.escalation.claimed.reply_due', actions: 'assignOperator' },
    'operator.reply': [
      { guard: 'inAuto', target: '.escalation.claimed.answered', actions: ['assignOperator', 'sendOperatorReply'] },
      { target: '.idle', actions: ['dropDraft', 'sendOperatorReply'] },
    ],
  },
  states: {
    idle: { id: 'operator_idle', description: 'No draft waits and nothing is escalated.' },
    operator_approval: approval,
    escalation,
  },
})
