import { because, type ReasonCode } from '../reasons.js'
import type { Agent, Team } from '../team.js'
import {
  type Goal,
  makeGoal,
  type PaymentRequest,
  type PlannedAction,
  type Proposal,
  type Unanswered,
} from '../vocabulary.js'
import { ALWAYS_OPEN, type Calendar } from './calendar.js'
import { type Counts, EMPTY_MEMORY, type Memory, type Money, type TeamPosition, type Unsaid } from './memory.js'
import type { Author } from './outputs.js'
import { DEFAULT_POLICY, type Policy } from './policy.js'

/** What is on record for a payment, a callback, a failed delivery or a reply. */
export interface Receipt extends Money {
  /** A `kept` confirmation came before its request, and a `marked` payment is an operator's word. The last four are a reply's. */
  status: 'kept' | 'complete' | 'marked' | 'cleared' | 'sent' | 'not_sent' | 'unconfirmed'
  /** A reply's words. */
  text?: string | null
  /** When a reply was reported as sent, unconfirmed or failed. The later word holds. */
  seq?: number
}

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
  reasonCode: ReasonCode
  isSuperseded: boolean
  /** It is superseded only because its reply asks for a settled payment, so nothing has taken its place yet. */
  lacksSuccessor: boolean
  goal: Goal | null
  /** The client-facing ones that may still run. */
  actions: PlannedAction[]
  /** Known if its text is to be checked. */
  source: Unanswered | null
  alsoAnswers: Unanswered[]
  noticeText: string | null
}

/** What the tenant's connections do for this dialog. */
export interface Wiring {
  /** A built-in channel carries out its plans, and always asks `reply.ready` before it sends. */
  isOnChannel: boolean
  /** A model or an executor puts the bot's replies into words. */
  hasWriter: boolean
  /** A provider makes the payments that are asked for. */
  takesPayments: boolean
}

/** That of a tenant with no connections. */
export const DEFAULT_WIRING: Wiring = { isOnChannel: false, hasWriter: true, takesPayments: false }

/** The facts of one input, which the chart cannot know itself. They are never stored with it. */
export interface InputFacts {
  nowMs: number
  /** Later than `nowMs` for a follow-up that is noticed late, as after an outage. */
  noticedMs: number
  dialogId: string
  seq: number
  /** The id that this input's plan gets, if it has one. */
  planId: string
  traceId: string
  policy: Policy
  wiring: Wiring
  /** Null in the chart's own first context, which must stay JSON. */
  calendar: Calendar | null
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
export interface Routing extends Unsaid {
  /** Set until governance has seen it. */
  unchecked: Counts | null
  /** Set for a message that has just come: all of its words, and the seq of the version that it edits. */
  arrived?: { text: string; editedSeq: number | null } | undefined
  /** Set once an edit that asks for nothing has taken back what its earlier version asked for. */
  hasRetracted?: boolean | undefined
  /** The unsent reply that it supersedes. It is added after governance, which checks the message's own proposal. */
  takenBack?: Unsaid | undefined
  /** The words of a reply that a rule has caught. */
  caughtText?: string | undefined
  /** What those words ask the client to pay. */
  payment?: PaymentRequest | undefined
}

export interface DialogContext {
  memory: Memory
  facts: InputFacts
  routing: Routing | null
}

/** The facts here are those of an ordinary actor, which nobody tells the time or shows any record. */
export const INITIAL_CONTEXT: DialogContext = {
  memory: EMPTY_MEMORY,
  facts: {
    nowMs: 0,
    noticedMs: 0,
    dialogId: '',
    seq: 0,
    planId: 'draft',
    traceId: '',
    policy: DEFAULT_POLICY,
    wiring: DEFAULT_WIRING,
    calendar: null,
    team: null,
    receipt: null,
    // So a `delivery.failed` is about the latest reply, which the client is still owed.
    namedPlan: {
      seq: 0,
      author: 'person',
      tellsSomeone: true,
      reachesClient: true,
      maySend: true,
      hasReply: true,
      approvedText: null,
      reasonCode: 'no_stage_rule',
      isSuperseded: false,
      lacksSuccessor: false,
      goal: null,
      actions: [],
      source: null,
      alsoAnswers: [],
      noticeText: null,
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

type Sending = { memory: Memory; facts: Pick<InputFacts, 'wiring'> }

/** Whoever sends the replies asks first, so one that has not been asked about is known to be unsent. */
export function asksBeforeSending({ memory, facts }: Sending): boolean {
  return memory.reportsReplies || facts.wiring.isOnChannel
}

/** The bot's last reply, if it is known to be unsent and may still go out. */
export function knownUnsent(context: Sending): Memory['unsent'] {
  const { unsent, silencedSeq } = context.memory
  return unsent && asksBeforeSending(context) && unsent.seq > silencedSeq ? unsent : null
}

export function hoursOf({ facts }: DialogContext): Calendar {
  return facts.calendar ?? ALWAYS_OPEN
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
