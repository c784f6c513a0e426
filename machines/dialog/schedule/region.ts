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
  description: 'The client has had a reply, and has said nothing since.',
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
        meta: { label: 'no answer in {delay} → follow up' },
        ...AGAIN,
        actions: ['proposeFollowUp', ROUTE],
      },
    ],
  },
  states: {
    counting: {
      description: 'The time until the dialog closes by itself is running.',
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
            meta: { label: 'quiet for {delay}, with something outstanding' },
            target: 'held_open',
            actions: noteRule('silence.held_open'),
          },
        ],
      },
    },
    held_open: {
      description: 'It would have closed by now.',
      always: { guard: 'hasNothingOutstanding', description: 'Nothing holds it open any more.', target: 'counting' },
    },
  },
})

export const scheduleRegion = dialogSetup.createStateConfig({
  description: 'What the bot is to say or do later, by itself. Each part is off until a setting asks for it.',
  initial: 'idle',
  on: {
    'burst.grew': {
      description: 'A message starts a burst, or joins one.',
      meta: { label: 'a message waits for more' },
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
        target: '.handover_notice',
        actions: 'clearSchedule',
      },
      { description: 'The dialog has escalated, which ends a burst and follow-ups.', ...CALLED_OFF },
    ],
    'client.left_waiting': [AWAY, { description: 'Manual mode ends a burst and follow-ups.', ...CALLED_OFF }],
    'client.kept_waiting': AWAY,
    'person.stepped_in': { description: 'An operator ends a burst and follow-ups.', ...CALLED_OFF },
  },
  states: {
    idle: { description: 'Nothing is scheduled.' },
    burst: {
      description: 'The client may still be writing. Their messages gather into one proposal.',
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
          meta: { label: 'a pause of {delay} → one reply' },
          target: 'idle',
          actions: ['proposeBurst', ROUTE],
        },
      },
    },
    handover_notice: {
      description: 'A notice is a plan of its own, so it takes the next history entry.',
      after: {
        handover_notice: {
          description: 'The client is told that a person will answer.',
          target: 'idle',
          actions: use('sendNotice', { notice: 'handover' }),
        },
      },
    },
    away_notice: {
      description: 'As for the handover notice, whose place it takes outside opening hours.',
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
