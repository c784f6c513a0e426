import type { Agent, Team, Turn } from '../team.js'
import type { Action, Goal, Mode, Plan, Unanswered } from '../vocabulary.js'
import type { Decision } from './events.js'
import { DEFAULT_POLICY, type Policy } from './policy.js'

export interface LatestMessage {
  seq: number
  atMs: number
  text: string | null
  traceId: string
  channelAccountId: string | null
  requestedMode: Mode | null
  isHighPriority: boolean
}

export interface Draft {
  planId: string
  reply: boolean
  goal: Goal | null
  heldActions: Action[]
  /** The executor's wording, once it has sent one. */
  text: string | null
  source: Unanswered
  alsoAnswers: Unanswered[]
  /** A fallback or a redraft: no timeout may approve it. */
  needsPerson: boolean
  loopId: string
  /** This loop's drafts that an operator sent back. */
  rejectedPlanIds: string[]
  sinceMs: number
  deadlineMs: number | null
}

/** The amount is a decimal with no padding zeros, and the currency is in upper case. */
export interface Money {
  amount: string | null
  currency: string | null
}

export interface ExternalWaitDetails extends Money {
  /** Null for a wait that a stage or CTA started: any id ends it. */
  id: string | null
  sinceMs: number
}

export interface TeamPosition {
  name: string
  version: number
  /** Null after the last module. */
  turn: Turn | null
  /** Plans from this seq on belong to the present turn. */
  sinceSeq: number
  replies: number
  handoffs: number
}

/** All that a dialog stores beside its state value. Every part is bounded. */
export interface Memory {
  modeOverride: Mode | null
  isVip: boolean
  message: LatestMessage | null
  draft: Draft | null
  assignee: string | null
  reminders: number
  escalatedSinceMs: number | null
  /** Since when a client in manual mode has had no answer. */
  unansweredSinceMs: number | null
  payment: ExternalWaitDetails | null
  callback: ExternalWaitDetails | null
  /** Bot replies since a person last approved or wrote. */
  autoReplies: number
  /** The field that the latest replies asked for, and in how many of them in a row. */
  asked: { field: string; times: number } | null
  fallbacks: number
  /** The last seq at which a person stepped in. Earlier plans in the bot's own words may not be sent. */
  silencedSeq: number
  team: TeamPosition | null
}

/** What is on record for a payment, a callback or a failed delivery. A `kept` one came before its request. */
export interface Receipt extends Money {
  status: 'kept' | 'complete'
}

/** The facts of one input, which the chart cannot know itself. They are never stored with it. */
export interface Moment {
  nowMs: number
  seq: number
  /** The id that this input's plan gets, if it has one. */
  planId: string
  traceId: string
  policy: Policy
  team: Team | null
  /** For the id that the event names. */
  receipt: Receipt | null
  /** The earlier plan that the event names, if this dialog has it. */
  namedPlan: { seq: number; author: Decision['author']; plan: Plan } | null
}

export interface DialogContext {
  memory: Memory
  moment: Moment
}

export const EMPTY_MEMORY: Memory = {
  modeOverride: null,
  isVip: false,
  message: null,
  draft: null,
  assignee: null,
  reminders: 0,
  escalatedSinceMs: null,
  unansweredSinceMs: null,
  payment: null,
  callback: null,
  autoReplies: 0,
  asked: null,
  fallbacks: 0,
  silencedSeq: 0,
  team: null,
}

export const INITIAL_CONTEXT: DialogContext = {
  memory: EMPTY_MEMORY,
  moment: {
    nowMs: 0,
    seq: 0,
    planId: '',
    traceId: '',
    policy: DEFAULT_POLICY,
    team: null,
    receipt: null,
    namedPlan: null,
  },
}

export function agentInTurn({ memory, moment }: DialogContext): Agent | null {
  const turn = memory.team?.turn
  return turn && moment.team ? moment.team.agentAt(turn) : null
}

export function agentReplyLimit({ memory, moment }: DialogContext): number | null {
  const turn = memory.team?.turn
  return turn && moment.team ? moment.team.replyLimitAt(turn) : null
}
