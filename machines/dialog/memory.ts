// What a dialog stores beside its state value. Every part is bounded.
import type { Reason } from '../reasons.js'
import type { Turn } from '../team.js'
import type { Action, Goal, GoalType, Mode, Proposal, Unanswered } from '../vocabulary.js'

/** The longest message that Telegram or WhatsApp carries. The chart keeps this much, and the history all. */
export const REMEMBERED_TEXT_LENGTH = 4096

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
  /** The funnel's stage, as of this message or the last that named one. */
  stage?: string | undefined
  /** For an edit, the seq of the message's first version. */
  firstSeq?: number | undefined
  /** The marks of what has been set going for it, which an edit does not repeat. */
  released?: number[] | undefined
}

/** What one input has brought to a proposal that answers several. */
export interface Part {
  seq: number
  goal: GoalType | null
  /** Those of its client-facing actions. */
  marks: number[]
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
  parts?: Part[] | undefined
  /** Its reply asks for a payment that has just been settled. It does not outlast that input. */
  asksForSettled?: boolean | undefined
  /** A fallback, a redraft or what a rule caught: no timeout may approve it. */
  needsPerson: boolean
  /** The approval rule that caught it. */
  required?: Reason | undefined
  /** Its goal is waived, and it was drafted all the same. */
  isSpotCheck?: boolean | undefined
  /** It has a reply that nothing was connected to write. */
  isUnwritten?: boolean | undefined
  /** Set if its `request_payment` is the writer's own, with the seq at which that came. */
  payment?: { seq: number; why: Reason } | undefined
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

export interface PaymentWait extends ExternalWaitDetails {
  fromSeq?: number
  /** The marks of the actions that ask for it. */
  asks?: number[]
  /** Where plans with those begin, if they are from a wait that had lapsed. */
  asksFromSeq?: number | undefined
  /** The seqs of the messages whose replies ask for it. */
  calls?: number[] | undefined
  /** The stage in which a message started it. */
  stage?: string | undefined
  /** The seq of the plan that sends its link. */
  linkSeq?: number | undefined
}

/** Plans between these seqs may no longer carry the actions with these marks. */
export interface SettledAsks {
  fromSeq: number
  toSeq: number
  asks: number[]
  /** Nor a `request_payment` for this. */
  paid?: Money | undefined
  /** Nor a call to action in reply to these messages. */
  calls?: number[] | undefined
  /** No plan before this seq may carry an action that is named for a payment. */
  namedToSeq?: number | undefined
}

/** What governance's limits count, as it stood before the message. */
export type Counts = Pick<Memory, 'autoReplies' | 'asked' | 'fallbacks'>

/** Something that the bot means to say, and the inputs that it answers. */
export interface Unsaid {
  proposal: Proposal
  source: Unanswered
  alsoAnswers?: Unanswered[] | undefined
  /** Set once it has taken another in. */
  parts?: Part[] | undefined
  /** The approval rule that caught a part of it. */
  required?: Reason | undefined
  /** The draft that it took in. It is a draft too, for which the client has waited as long. */
  withdrawn?: Pick<Draft, 'sinceMs' | 'deadlineMs' | 'needsPerson'> | undefined
}

export interface Quiet {
  /** The last reply or message. */
  sinceMs: number
  series: { goal: Goal; sinceMs: number; done: number; notBeforeMs: number } | null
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
  payment: PaymentWait | null
  /** A wait that a timeout or a close ended. The client may still pay. */
  lapsedPayment: PaymentWait | null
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
  /** The executor asks before it sends, so a reply that it has not asked about is known to be unsent. */
  reportsReplies: boolean
  /** The bot's last reply until its `reply.ready`, with the counts from before it. */
  unsent: (Unsaid & { seq: number; counts: Pick<Memory, 'autoReplies' | 'asked' | 'team'> }) | null
  burst: (Unsaid & { sinceMs: number }) | null
  quiet: Quiet | null
  /** The seqs of the latest replies whose place another took. */
  superseded: readonly number[]
  settledAsks: readonly SettledAsks[]
  /** Each of these three supersedes the earlier plans of its kind. */
  followUpsEndedSeq: number
  noticesEndedSeq: number
  paymentEndedSeq: number
  /** Follow-ups and payment reminders from before it are superseded. */
  nudgesEndedSeq: number
  /** So are those that went out unread because the mode was auto. */
  autoEndedSeq: number
  /** For the last few edited messages, the seqs of the first version and of the one that was planned last. */
  versions: readonly [number, number][]
  /** The last edit of an older message. */
  editedSeq: number
  /** The end of the closed period in which the client has had an away notice. */
  awayUntilMs: number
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
  lapsedPayment: null,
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
  reportsReplies: false,
  unsent: null,
  burst: null,
  quiet: null,
  superseded: [],
  settledAsks: [],
  followUpsEndedSeq: 0,
  noticesEndedSeq: 0,
  paymentEndedSeq: 0,
  nudgesEndedSeq: 0,
  autoEndedSeq: 0,
  versions: [],
  editedSeq: 0,
  awayUntilMs: 0,
}
