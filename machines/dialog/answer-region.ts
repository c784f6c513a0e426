import { dialogSetup } from './setup.js'

export const answerRegion = dialogSetup.createStateConfig({
  description: 'Whether a client in manual mode is still waiting for an answer.',
  initial: 'idle',
  states: {
    idle: {
      description: 'Nobody is left waiting.',
      on: {
        'client.left_waiting': {
          description: 'Manual mode left the client to a person.',
          meta: { label: 'left to a person' },
          target: 'unanswered',
        },
      },
    },
    unanswered: {
      description: 'The client was left to a person, and nobody has replied.',
      tags: 'unanswered',
      on: {
        'plan.released': { guard: 'hasReply', description: 'A reply of the bot goes out.', target: 'idle' },
        'client.answered': {
          description: 'An operator has replied.',
          meta: { label: 'an operator replies' },
          target: 'idle',
        },
        'bot.resumed': { description: 'The bot has the dialog again.', target: 'idle' },
      },
    },
  },
})
