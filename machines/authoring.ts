// How one action plan is written, reviewed and approved. It holds the latest version only.
import { assertEvent, assign, emit, setup } from 'xstate'

/** A document that passed its checks. The chart stores it and does not look inside. */
export interface CheckedDocument {
  document: object
  warnings: { path: string; message: string }[]
}

export interface AuthoringContext extends CheckedDocument {
  /** 0 until the first version starts. */
  version: number
  approvedVersion: number | null
  requirements: string | null
  /** The review that sent the previous version back. */
  feedback: string | null
}

export type AuthoringEvent =
  | { type: 'interview.done'; requirements: string }
  /** `checked` is the version's document with the section added, or null if that is not valid. */
  | { type: 'section.submitted'; section: string; checked: CheckedDocument | null }
  | { type: 'document.put'; checked: CheckedDocument }
  /** `carriedOver` is what the next version starts from if this one is sent back. */
  | { type: 'review'; version: number; message: string; carriedOver: CheckedDocument }
  /** The owner changed their mind while a model was writing. */
  | { type: 'draft.restarted'; checked: CheckedDocument }

export type Refusal = 'out_of_order' | 'stale_version' | 'not_allowed' | 'invalid'

export type AuthoringOutput = { type: 'refused'; reason: Refusal } | { type: 'approved'; version: number }

/** The `meta` of a state that waits for a section. */
export interface AuthoringStep {
  agent: string
  schema: string
}

export const INITIAL_CONTEXT: AuthoringContext = {
  version: 0,
  approvedVersion: null,
  requirements: null,
  feedback: null,
  document: {},
  warnings: [],
}

export function isApproval(message: string): boolean {
  return message.trim().toLowerCase() === 'approve'
}

const authoring = setup({
  types: {
    context: {} as AuthoringContext,
    events: {} as AuthoringEvent,
    emitted: {} as AuthoringOutput,
    meta: {} as AuthoringStep,
  },
  guards: {
    isValidSection: ({ event }, { section }: { section: string }) =>
      event.type === 'section.submitted' && event.section === section && event.checked !== null,
    isSection: ({ event }, { section }: { section: string }) =>
      event.type === 'section.submitted' && event.section === section,
    isOtherVersion: ({ context, event }) => event.type === 'review' && event.version !== context.version,
    saysApprove: ({ event }) => event.type === 'review' && isApproval(event.message),
  },
  actions: {
    startVersion: assign(({ context }) => ({
      version: context.version + 1,
      feedback: null,
      document: {},
      warnings: [],
    })),
    keepRequirements: assign(({ event }) => {
      assertEvent(event, 'interview.done')
      return { requirements: event.requirements }
    }),
    keepDocument: assign(({ event }) => {
      assertEvent(event, ['section.submitted', 'document.put', 'draft.restarted'])
      return { ...event.checked }
    }),
    keepFeedback: assign(({ event }) => {
      assertEvent(event, 'review')
      return { ...event.carriedOver, feedback: event.message }
    }),
    markApproved: assign(({ context }) => ({ approvedVersion: context.version })),
    announceApproval: emit(({ context }) => ({ type: 'approved' as const, version: context.version })),
    refuse: emit((_args, { reason }: { reason: Refusal }) => ({ type: 'refused' as const, reason })),
  },
})

function refuse(reason: Refusal): { type: 'refuse'; params: { reason: Refusal } } {
  return { type: 'refuse', params: { reason } }
}

/** A state that waits for one agent's section. */
function step(agent: string, section: string, target: string): ReturnType<typeof authoring.createStateConfig> {
  return {
    description: `Waits for the ${section} section from ${agent}.`,
    meta: { agent, schema: section },
    on: {
      'section.submitted': [
        { guard: { type: 'isValidSection', params: { section } }, target, actions: 'keepDocument' },
        { guard: { type: 'isSection', params: { section } }, actions: refuse('invalid') },
      ],
    },
  }
}

const STALE_REVIEW = { guard: 'isOtherVersion', actions: refuse('stale_version') } as const
const SEND_BACK = { target: 'drafting.strategy', actions: ['startVersion', 'keepFeedback'] } as const

export const authoringMachine = authoring.createMachine({
  id: 'authoring',
  description: 'Takes an action plan from an interview, section by section, to an approved version.',
  context: INITIAL_CONTEXT,
  initial: 'interview',
  on: {
    'interview.done': { target: '.drafting.pattern', actions: ['startVersion', 'keepRequirements'] },
    'document.put': { target: '.awaiting_approval', actions: ['startVersion', 'keepDocument'] },
    'section.submitted': { actions: refuse('out_of_order') },
    review: [STALE_REVIEW, { actions: refuse('not_allowed') }],
  },
  states: {
    interview: { description: 'No version exists yet.' },
    drafting: {
      description: 'The sections of the latest version are being written.',
      initial: 'pattern',
      states: {
        pattern: step('PatternAgent', 'PatternSelection', 'strategy'),
        strategy: step('WorkflowStrategyAgent', 'WorkflowStrategy', 'details'),
        details: {
          description: 'The agents and the blueprint come in either order.',
          type: 'parallel',
          onDone: '#authoring.awaiting_approval',
          on: { 'draft.restarted': { target: 'strategy', actions: 'keepDocument' } },
          states: {
            implementation: {
              description: 'The agents of each module.',
              initial: 'open',
              states: {
                open: step('WorkflowImplementationAgent', 'ModuleAgents', 'submitted'),
                submitted: { description: 'Every module has an agent.', type: 'final' },
              },
            },
            architecture: {
              description: 'Context variables, UI components and lifecycle.',
              initial: 'open',
              states: {
                open: step('WorkflowArchitectAgent', 'TechnicalBlueprint', 'submitted'),
                submitted: { description: 'The blueprint is in.', type: 'final' },
              },
            },
          },
        },
      },
    },
    awaiting_approval: {
      description: 'The overview is drawn. A person approves the version or sends it back.',
      on: {
        review: [
          STALE_REVIEW,
          { guard: 'saysApprove', target: 'approved', actions: ['markApproved', 'announceApproval'] },
          SEND_BACK,
        ],
      },
    },
    approved: {
      description: 'The latest version is approved and never changes. Approving it again does nothing.',
      on: { review: [STALE_REVIEW, { guard: 'saysApprove' }, SEND_BACK] },
    },
  },
})
