import { because, type Reason } from '../reasons.js'
import type { Agent, Team, Turn } from '../team.js'
import { type Action, type Goal, type Mode, makeGoal, type Proposal, type Unanswered } from '../vocabulary.js'
import type { Author } from './outputs.js'
import { DEFAULT_POLICY, type Policy } from './policy.js'

export interface LatestMessage {
  seq: number
  atMs: number
  text: string | null
  /** Its first attachment, if it has any. */
  media?: { type: string | null; caption: string | null } | undefined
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
  /** Why it needs approval, if that is not just the mode. */
  why?: Reason | undefined
  /** Its goal is waived, and it was drafted all the same. */
  isSpotCheck?: boolean | undefined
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

export interface Need {
  sinceMs: number
  why: Reason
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
  /** A person owes the client an answer. */
  owed: Need | null
  /** Something that an operator should look at. It outlasts closing, where there is no region to hold it. */
  notice: Need | null
  /** The last seq at which the bot let a reply out. */
  botRepliedSeq: number
  /** The last reply that an operator wrote or approved, and the seq of the last by any other. */
  operatorReplied: { by: string; seq: number; otherSeq: number } | null
  /** The last reply that `reply.ready` let go, by which its echo is known. */
  cleared: { gist: string; atMs: number } | null
}

/** What is on record for a payment, a callback, a failed delivery or a reply. */
export interface Receipt extends Money {
  /** A `kept` confirmation came before its request, and a `marked` payment is an operator's word. The last three are a reply's. */
  status: 'kept' | 'complete' | 'marked' | 'cleared' | 'sent' | 'not_sent'
  /** A reply's words. */
  text?: string | null
  /** When a reply was reported as sent, or as failed. The later word holds. */
  seq?: number
}

/** What governance's limits count, as it stood before the message. */
export type Counts = Pick<Memory, 'autoReplies' | 'asked' | 'fallbacks'>

export interface NamedPlan {
  seq: number
  author: Author
  /** It has something for the client, or a notice for an operator. */
  tellsSomeone: boolean
  /** It has a reply or a client-facing action, and is no draft. */
  reachesClient: boolean
  maySend: boolean
  hasReply: boolean
  approvedText: string | null
}

/** The facts of one input, which the chart cannot know itself. They are never stored with it. */
export interface InputFacts {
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
  namedPlan: NamedPlan | null
  /** Governance's checks of a message's proposal, if the tenant has them on. Answers with what to route in its place. */
  govern: ((proposal: Proposal, counts: Counts) => Proposal) | null
  /** Null when timers are stored due times, which have no such limit. */
  longestDelayMs: number | null
}

/** The proposal that is being routed, or has just been let out. It lasts for one input. */
export interface Routing {
  proposal: Proposal
  source: Unanswered
  /** Set until governance has seen it. */
  unchecked: Counts | null
}

export interface DialogContext {
  memory: Memory
  facts: InputFacts
  routing: Routing | null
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
  owed: null,
  notice: null,
  botRepliedSeq: 0,
  operatorReplied: null,
  cleared: null,
}

/** The facts here are those of an ordinary actor, which nobody tells the time or shows any record. */
export const INITIAL_CONTEXT: DialogContext = {
  memory: EMPTY_MEMORY,
  facts: {
    nowMs: 0,
    seq: 0,
    planId: 'draft',
    traceId: '',
    policy: DEFAULT_POLICY,
    team: null,
    receipt: null,
    // So a `delivery.failed` is about the latest reply, which the client is still owed.
    namedPlan: {
      seq: 0,
      author: 'person',
      tellsSomeone: true,
      reachesClient: true,
      maySend: true,
      hasReply: false,
      approvedText: null,
    },
    govern: null,
    // `setTimeout` fires anything longer at once.
    longestDelayMs: 2 ** 31 - 1,
  },
  routing: null,
}

/** What a bare `message` proposes. */
export function plainReply({ facts }: DialogContext): Proposal {
  return { reply: true, goal: makeGoal('inform', facts.policy.tone), actions: [], why: because('no_stage_rule') }
}

/** The chart raises `proposal` only with one in hand, but a person who tries the chart may send it by itself. */
export function routingOf(context: DialogContext): Routing {
  const { routing, facts } = context
  return (
    routing ?? {
      proposal: plainReply(context),
      source: { seq: facts.seq, type: 'proposal', text: null },
      unchecked: null,
    }
  )
}

export function agentInTurn({ memory, facts }: DialogContext): Agent | null {
  const turn = memory.team?.turn
  return turn && facts.team ? facts.team.agentAt(turn) : null
}

export function agentReplyLimit({ memory, facts }: DialogContext): number | null {
  const turn = memory.team?.turn
  return turn && facts.team ? facts.team.replyLimitAt(turn) : null
}

export function startingTeam({ facts }: DialogContext): TeamPosition | null {
  if (!facts.team) return null
  const { name, version, firstTurn } = facts.team
  return { name, version, turn: firstTurn, sinceSeq: facts.seq, replies: 0, handoffs: 0 }
}
