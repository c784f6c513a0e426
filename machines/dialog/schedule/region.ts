import { dialogSetup } from '../setup.js'
import { noteRule, ROUTE, use } from '../transitions.js'

const AWAY = {
  guard: 'isAwayNoticeDue',
  description: 'The shop is closed, and the client has not been told so.',
  target: '.away_notice',
  actions: 'clearSchedule',
} as const

const CALLED_OFF = { target: '.idle', actions: 'clearSchedule' } as const
const AGAIN = { target: 'quiet', reenter: true } as const

const quiet = dialogSetup.createStateConfig({
  description: 'The client’s turn: the client has had a reply, and has said nothing since.',
  initial: 'counting',
  on: {
    message: [
      {
        guard: 'closesBySilence',
        description: 'The client writes, which ends the follow-ups. The silence starts again.',
        ...AGAIN,
        actions: ['endFollowUps', 'restartSilence'],
      },
      { description: 'The client writes, which ends the follow-ups.', target: 'idle', actions: 'clearSchedule' },
    ],
    'payment.settled': { description: 'A payment ends the follow-ups.', ...AGAIN, actions: 'endFollowUps' },
    'reply.caught': {
      guard: 'answersClient',
      description: 'The reply was not sent after all, so there is nothing to follow up.',
      ...AGAIN,
      actions: 'endFollowUps',
    },
  },
  after: {
    follow_up: [
      {
        guard: 'followUpMustWait',
        description: 'The shop has closed meanwhile, or the settings no longer ask for it.',
        ...AGAIN,
        actions: 'postponeFollowUp',
      },
      {
        description: 'The same goal is proposed again, within opening hours.',
        meta: { label: 'no answer → follow up' },
        ...AGAIN,
        actions: ['proposeFollowUp', ROUTE],
      },
    ],
  },
  states: {
    counting: {
      description: 'To the close: if the settings ask for it, silence closes the dialog.',
      after: {
        close: [
          {
            guard: 'hasNothingOutstanding',
            description: 'Nothing is awaited and nobody need act, so the dialog closes.',
            target: '#closed',
            actions: 'closeBySilence',
          },
          {
            description: 'Something is still awaited, or a person must act.',
            meta: { label: 'cannot close' },
            target: 'held_open',
            actions: noteRule('silence.held_open'),
          },
        ],
      },
    },
    held_open: {
      description: 'Overdue: something holds it open.',
      always: { guard: 'hasNothingOutstanding', description: 'Nothing holds it open any more.', target: 'counting' },
    },
  },
})

export const scheduleRegion = dialogSetup.createStateConfig({
  description: 'What the bot will do later. Each part is off until a setting asks for it.',
  initial: 'idle',
  on: {
    'burst.grew': {
      description: 'A message starts a burst, or joins one.',
      meta: { label: 'a message' },
      target: '.burst',
    },
    'plan.released': {
      guard: 'awaitsClient',
      description: 'A reply goes out, and follow-ups or closing by silence are on.',
      meta: { label: 'a reply goes out' },
      target: '.quiet',
      actions: 'awaitClient',
    },
    'client.answered': {
      guard: 'closesBySilence',
      description: 'An operator has replied, or says that no reply is needed.',
      target: '.quiet',
      actions: 'restartSilence',
    },
    'client.handed_over': [
      AWAY,
      {
        guard: 'isHandoverNoticeDue',
        description: 'The dialog has escalated, and the client is to be told.',
        meta: { label: 'escalated' },
        target: '.handover_notice',
        actions: 'clearSchedule',
      },
      { description: 'The dialog has escalated, which ends a burst and follow-ups.', ...CALLED_OFF },
    ],
    'client.left_waiting': [AWAY, { description: 'Manual mode ends a burst and follow-ups.', ...CALLED_OFF }],
    'client.kept_waiting': { ...AWAY, meta: { label: 'out of hours' } },
    'person.stepped_in': { description: 'An operator ends a burst and follow-ups.', ...CALLED_OFF },
  },
  states: {
    idle: {
      description: 'Nothing is scheduled.',
      always: {
        guard: 'isLeftSilent',
        description:
          'Nothing is awaited and no reply follows, as after a rejected draft, so silence is counted from here.',
        target: 'quiet',
        actions: 'restartSilence',
      },
    },
    burst: {
      description: 'More may come. The client’s messages gather into one proposal.',
      on: {
        'mode.set': {
          guard: 'makesModeManual',
          description: 'A manual dialog never waits, so the timer is due at once.',
          target: 'burst',
          reenter: true,
        },
      },
      after: {
        burst: {
          description: 'The client has paused, or the longest wait is over, so the proposal is routed.',
          meta: { label: 'a pause → one reply' },
          target: 'idle',
          actions: ['proposeBurst', ROUTE],
        },
      },
    },
    handover_notice: {
      description: 'A person will answer. A notice is a plan of its own, so it takes the next history entry.',
      after: {
        handover_notice: {
          description: 'The client is told that a person will answer.',
          target: 'idle',
          actions: use('sendNotice', { notice: 'handover' }),
        },
      },
    },
    away_notice: {
      description: 'The shop is closed. It takes the place of a handover notice.',
      after: {
        away_notice: {
          description: 'The client is told when the shop opens.',
          target: 'idle',
          actions: use('sendNotice', { notice: 'away' }),
        },
      },
    },
    quiet,
  },
})
