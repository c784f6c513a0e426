// How a tenant's model plays the authoring chart's agents: when it asks, writes, mends, waits and gives up.
// It stands beside that chart, which knows nothing of it, and moves it by its outputs.
import { and, assertEvent, assign, emit, not, or, setup } from 'xstate'
import { isApproval } from './authoring.js'
import {
  type AuthorContext,
  type AuthorEvent,
  type AuthorOutput,
  FRESH_STEP,
  lastWords,
  NO_AUTHOR,
  ownersWords,
  type Stage,
  withTurn,
} from './model-author-context.js'

export const MAX_QUESTIONS = 8
const MAX_MENDS = 2
const PAUSES_MS = [1000, 3000, 9000]
const LONGEST_PAUSE_MS = 5 * 60_000
const MAX_MESSAGE_IDS = 50
/** Up to this length, as with "yes", the same words may well answer the next question too. */
const SHORT_ANSWER_LENGTH = 40

export function mayAsk({ interview }: AuthorContext): boolean {
  return interview.filter(({ from }) => from === 'model').length < MAX_QUESTIONS
}

function pauseMs({ context, event }: { context: AuthorContext; event: AuthorEvent }): number {
  assertEvent(event, 'call.failed')
  return Math.min(Math.max(PAUSES_MS[context.failures - 1] ?? 0, event.retryAfterMs), LONGEST_PAUSE_MS)
}

const author = setup({
  types: { context: {} as AuthorContext, events: {} as AuthorEvent, emitted: {} as AuthorOutput },
  delays: { interview_pause: pauseMs, writing_pause: pauseMs },
  guards: {
    hasId: ({ event }) => event.type === 'message' && event.id !== null,
    hasKnownId: ({ context, event }) => event.type === 'message' && context.messageIds.some((id) => id === event.id),
    hasSameWords: ({ context, event }) => event.type === 'message' && event.text === lastWords(context),
    isShort: ({ event }) => event.type === 'message' && event.text.length <= SHORT_ANSWER_LENGTH,
    isFirstAnswer: ({ context }) => ownersWords(context).length === 1,
    saysApprove: ({ event }) => event.type === 'message' && isApproval(event.text.replace(/[^\p{L}\p{N}]/gu, '')),
    planIs: ({ event }, stage: Stage) => 'stage' in event && event.stage === stage,
    asksInTime: ({ context, event }) => event.type === 'interview.answered' && !!event.question && mayAsk(context),
    mayMend: ({ context }) => context.mends < MAX_MENDS,
    mayRetry: ({ context, event }) =>
      event.type === 'call.failed' && !event.isFinal && context.failures < PAUSES_MS.length,
  },
  actions: {
    startStep: assign(FRESH_STEP),
    forgetInterview: assign({ interview: [] }),
    keepMessage: assign(({ context, event }) => {
      assertEvent(event, ['message', 'version.sent_back', 'upload.sent_back'])
      const ids = event.type === 'message' && event.id !== null ? [event.id] : []
      return {
        interview: withTurn(context, { from: 'owner', text: event.text }),
        messageIds: [...context.messageIds, ...ids].slice(-MAX_MESSAGE_IDS),
      }
    }),
    keepQuestion: assign(({ context, event }) => {
      assertEvent(event, 'interview.answered')
      return { interview: withTurn(context, { from: 'model', text: event.question ?? '' }) }
    }),
    keepRejection: assign(({ context, event }) => {
      assertEvent(event, 'answer.rejected')
      return { rejected: event.rejected, mends: context.mends + 1, failures: 0 }
    }),
    countFailure: assign(({ context }) => ({ failures: context.failures + 1 })),
    keepError: assign(({ event }) => {
      assertEvent(event, ['answer.rejected', 'call.failed'])
      return { error: event.error }
    }),
    endInterview: emit(({ context, event }) => {
      assertEvent(event, 'interview.answered')
      return { type: 'interview.done' as const, requirements: event.requirements ?? ownersWords(context).join('\n\n') }
    }),
    sendBack: emit(({ event }) => {
      assertEvent(event, 'message')
      return { type: 'send_back' as const, feedback: event.text }
    }),
    restartDraft: emit({ type: 'draft.restarted' }),
    refuseApproval: emit({ type: 'approval_refused' }),
  },
})

const TAKE = ['keepMessage', 'startStep'] as const
const REPEAT = { guard: 'hasKnownId' } as const
const REPEAT_WHILE_BUSY = { guard: or(['hasKnownId', 'hasSameWords']) } as const
const NO_APPROVAL = { guard: 'saysApprove', actions: 'refuseApproval' } as const

/** With no call under way, a message takes the plan on from wherever it stands. */
const TAKE_UP = [
  { guard: { type: 'planIs', params: 'empty' }, target: 'interviewing', actions: TAKE },
  NO_APPROVAL,
  { guard: { type: 'planIs', params: 'partial' }, target: 'writing', actions: TAKE },
  { target: 'writing', actions: [...TAKE, 'sendBack'] },
] as const

const GIVE_UP = { target: '#author.failed', actions: 'keepError' } as const
const SETBACKS = {
  'answer.rejected': [{ guard: 'mayMend', actions: 'keepRejection' }, GIVE_UP],
  'call.failed': [{ guard: 'mayRetry', target: 'pausing', actions: 'countFailure' }, GIVE_UP],
} as const

export const modelAuthorMachine = author.createMachine({
  id: 'author',
  description: "A tenant's model as the author of one action plan.",
  context: NO_AUTHOR,
  initial: 'idle',
  on: {
    'version.started_by_hand': { target: '.idle', actions: ['startStep', 'forgetInterview'] },
    'section.written_by_hand': { target: '.idle', actions: 'startStep' },
  },
  states: {
    idle: {
      description: 'Someone else writes the plan.',
      on: { message: [REPEAT, ...TAKE_UP], 'upload.sent_back': { target: 'writing', actions: TAKE } },
    },
    interviewing: {
      description: 'InterviewAgent finds out what the owner wants.',
      initial: 'calling',
      on: { message: [REPEAT_WHILE_BUSY, { target: '.calling', actions: TAKE }] },
      states: {
        calling: {
          description: 'The model is asked for a question, or for the requirements.',
          tags: 'calling',
          on: {
            ...SETBACKS,
            'interview.answered': [
              { guard: 'asksInTime', target: 'asking', actions: ['keepQuestion', 'startStep'] },
              { target: '#author.writing', actions: ['endInterview', 'startStep'] },
            ],
          },
        },
        pausing: { description: 'A call failed.', after: { interview_pause: 'calling' } },
        asking: {
          description: 'The owner has a question to answer.',
          tags: 'asking',
          on: {
            message: [
              REPEAT,
              { guard: and([not('hasId'), 'hasSameWords', or(['isFirstAnswer', not('isShort')])]) },
              { target: 'calling', actions: TAKE },
            ],
          },
        },
      },
    },
    writing: {
      description: 'The open steps are written, one at a time.',
      initial: 'calling',
      on: { message: [REPEAT_WHILE_BUSY, NO_APPROVAL, { target: '.calling', actions: [...TAKE, 'restartDraft'] }] },
      states: {
        calling: {
          description: "The model is asked for the first open step's section.",
          tags: 'calling',
          on: {
            ...SETBACKS,
            'section.accepted': [
              { guard: { type: 'planIs', params: 'whole' }, target: '#author.done', actions: 'startStep' },
              { actions: 'startStep' },
            ],
          },
        },
        pausing: { description: 'A call failed.', after: { writing_pause: 'calling' } },
      },
    },
    done: {
      description: 'The model wrote the latest version. A person reviews it.',
      on: {
        message: [REPEAT, { guard: and([not('hasId'), 'hasSameWords']) }, ...TAKE_UP],
        'version.sent_back': { target: 'writing', actions: TAKE },
      },
    },
    failed: { description: 'The model gave up. What it wrote is kept.', on: { message: [REPEAT, ...TAKE_UP] } },
  },
})
