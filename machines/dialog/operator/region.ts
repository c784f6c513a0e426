import { dialogSetup } from '../setup.js'
import { oweAnswer, REPLY_CHECKS, ROUTE, raise, use } from '../transitions.js'
import { approval } from './approval.js'
import { CLAIM_AND_REPLY, escalation } from './escalation.js'

const REPLY = use('letOut', { rule: 'route.auto' })
const DRAFT = { target: '.operator_approval', actions: 'holdDraft' } as const

export const operatorRegion = dialogSetup.createStateConfig({
  description: 'What a person owes this dialog. The first `proposal` transition whose guard holds routes it.',
  initial: 'idle',
  on: {
    message: {
      description: "The planners' goal and actions for the message become a proposal.",
      meta: { label: 'the planners choose a goal and actions' },
      actions: ['takeMessage', ROUTE],
    },
    proposal: [
      {
        guard: 'hasTeamToStart',
        description: 'An action plan starts. Its first agent may raise the mode, so the proposal is routed afresh.',
        actions: ['startTeam', raise('turn.changed'), ROUTE],
      },
      {
        guard: 'goalIsEscalate',
        description: 'The goal is to call a person.',
        meta: { label: 'goal is to escalate → call a person' },
        target: '.escalation.unclaimed',
        actions: 'escalate',
      },
      {
        guard: 'inManual',
        description: 'In manual mode the bot only notifies, and any draft is dropped.',
        meta: { label: 'manual mode → only notify' },
        target: '.idle',
        actions: ['leaveToOperator', oweAnswer('manual'), 'dropDraft', raise('client.left_waiting')],
      },
      {
        guard: 'hasNothingForClient',
        description: 'There is nothing to say, so only internal actions run.',
        actions: use('letOut', { rule: 'route.no_reply' }),
      },
      {
        guard: 'needsChecking',
        description: 'Governance checks the reply, and what it chooses is routed afresh.',
        actions: ['checkProposal', ROUTE],
      },
      { guard: 'isFallback', description: "Governance's holding reply always waits for approval.", ...DRAFT },
      {
        guard: 'exceedsAgentReplyLimit',
        description: 'The agent has used up its replies in a row.',
        target: '.escalation.unclaimed',
        actions: 'escalateReplyLimit',
      },
      {
        guard: 'draftKeepsDeadline',
        description: 'It takes the place of the pending draft, whose timer runs on.',
        actions: 'holdDraft',
      },
      {
        guard: 'inSemiAuto',
        description: 'In semi_auto the reply waits for approval.',
        meta: { label: 'semi_auto mode → hold a draft' },
        ...DRAFT,
      },
      {
        guard: 'hasPendingDraft',
        description: 'It takes the place of the pending draft, with a new deadline.',
        ...DRAFT,
      },
      { guard: 'isOnlyReply', description: 'The bot replies by itself, and nothing else follows.', actions: REPLY },
      {
        description:
          "The bot replies by itself, which may close the dialog, end an agent's turn or answer a waiting client.",
        meta: { label: 'auto mode → the bot replies' },
        actions: [REPLY, raise('plan.released')],
      },
    ],
    'plan.released': [
      {
        guard: 'closesDialog',
        description: 'The plan that went out closes the dialog.',
        meta: { label: 'a plan closes it' },
        target: '#closed',
      },
      {
        guard: 'endsAgentsTurn',
        description: 'An agent that speaks once has spoken.',
        actions: ['passTurn', raise('turn.changed')],
      },
    ],
    'operator.takeover': {
      description: 'An operator takes the dialog from the bot.',
      target: '.escalation.claimed.reply_due',
      actions: 'assignOperator',
    },
    'operator.reply': [
      ...REPLY_CHECKS,
      {
        guard: 'inAuto',
        description: 'In auto, replying also takes the dialog from the bot.',
        target: '.escalation.claimed.answered',
        actions: CLAIM_AND_REPLY,
      },
      {
        description: "The operator's reply takes the place of any draft.",
        target: '.idle',
        actions: ['dropDraft', 'sendOperatorReply', raise('client.answered')],
      },
    ],
  },
  states: {
    idle: { id: 'operator_idle', description: 'No draft waits and nothing is escalated.' },
    operator_approval: approval,
    escalation,
  },
})
