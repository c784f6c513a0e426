import { dialogSetup } from '../setup.js'

const LEFT_IN_MANUAL = { description: 'Manual mode left the client to a person.', target: 'unanswered' } as const

const UNTIL_ANSWERED = {
  'plan.released': { guard: 'answersClient', description: 'A reply of the bot goes out.', target: 'idle' },
  'client.answered': {
    description: 'An operator has replied, or says that no reply is needed.',
    meta: { label: 'a reply' },
    target: 'idle',
  },
} as const

export const answerRegion = dialogSetup.createStateConfig({
  description: 'Whether a person owes the client an answer.',
  initial: 'idle',
  states: {
    idle: {
      description: 'Nobody is left waiting.',
      entry: 'settleAnswer',
      on: {
        'client.left_waiting': { ...LEFT_IN_MANUAL, meta: { label: 'left in manual mode' } },
        'person.called': {
          guard: 'isAnswerOwed',
          description: 'The dialog escalated, the client wrote to a person, or a draft timed out.',
          meta: { label: 'a person is called' },
          target: 'owed',
        },
      },
    },
    unanswered: {
      description: 'Manual mode left the client to a person, and nobody has replied.',
      tags: ['unanswered', 'needs_answer'],
      on: {
        ...UNTIL_ANSWERED,
        'bot.resumed': { description: 'The bot has the dialog again, but has not answered.', target: 'owed' },
      },
    },
    owed: {
      description: 'A person was called, and nobody has replied. A release does not end this.',
      tags: 'needs_answer',
      on: { ...UNTIL_ANSWERED, 'client.left_waiting': LEFT_IN_MANUAL },
    },
  },
})
