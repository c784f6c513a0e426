import { dialogSetup } from '../setup.js'
import { noteRule, ROUTE, raise, refuse, use } from '../transitions.js'

const CHECKS = [
  { guard: 'hasNoActionPlan', ...refuse('no_action_plan') },
  { guard: 'isFromAnotherTurn', ...refuse('other_turn') },
] as const

const NEXT_AGENT_SPEAKS = [raise('turn.changed'), 'proposeIntroduction', ROUTE] as const

const HANDOFF_LIMIT = {
  guard: 'exceedsHandoffLimit',
  description: 'Agents keep handing off with no word from the client, so a person is called.',
  actions: ['logHandoffLimit', use('proposePerson', { reason: 'agent_handoff_limit' }), ROUTE],
} as const

export const { on: agentTransitions } = dialogSetup.createStateConfig({
  on: {
    'agent.handoff': [
      ...CHECKS,
      { guard: use('handoffLeadsTo', { end: 'refused' }), ...refuse('handoff') },
      {
        guard: use('handoffLeadsTo', { end: 'operator' }),
        description: 'The agent hands the dialog to a person.',
        actions: [noteRule('agent.to_operator'), use('proposePerson', { reason: 'agent_to_operator' }), ROUTE],
      },
      HANDOFF_LIMIT,
      {
        description: 'Another agent takes its turn.',
        actions: [noteRule('agent.handoff'), 'handOff', ...NEXT_AGENT_SPEAKS],
      },
    ],
    'agent.done': [
      ...CHECKS,
      HANDOFF_LIMIT,
      {
        guard: 'hasNextModule',
        description: "The agent that a rule names, or else the next module's first, takes its turn.",
        actions: [noteRule('agent.done'), 'finishModule', ...NEXT_AGENT_SPEAKS],
      },
      {
        description: 'The last module is finished.',
        actions: [noteRule('agent.done'), 'finishModule', raise('turn.changed')],
      },
    ],
  },
})
