import { dialogSetup } from '../setup.js'
import { REPLY_CHECKS, ROUTE, raise, STEPPED_IN } from '../transitions.js'
import { approval } from './approval.js'
import { CLAIM_AND_REPLY, escalation } from './escalation.js'
import { routingTransitions } from './routing.js'

export const operatorRegion = dialogSetup.createStateConfig({
  description: 'What a person owes this dialog. The first `proposal` transition whose guard holds routes it.',
  initial: 'idle',
  on: {
    message: {
      description: "The planners' goal and actions for the message become a proposal.",
      meta: { label: 'the planners choose a goal and actions' },
      actions: ['takeMessage', ROUTE],
    },
    ...routingTransitions,
    'reply.caught': {
      description: 'A reply that was held back is routed again. If its words need approval, it becomes a draft.',
      actions: ROUTE,
    },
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
      actions: ['assignOperator', STEPPED_IN],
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
        actions: ['dropDraft', 'sendOperatorReply', STEPPED_IN, raise('client.answered')],
      },
    ],
  },
  states: {
    idle: { id: 'operator_idle', description: 'No draft waits and nothing is escalated.' },
    operator_approval: approval,
    escalation,
  },
})
