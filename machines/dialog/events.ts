import type { Agent } from '../team.js'
import type { Action, ExternalWait, Goal, Mode, Proposal, Unanswered } from '../vocabulary.js'
import type { LatestMessage, Receipt } from './context.js'

export interface ByOperator {
  operator_id: string
  force?: boolean | undefined
}

export interface WithMoney {
  amount?: string | undefined
  currency?: string | undefined
}

/** What operators and the pipeline send. */
export type PostedEvent =
  | { type: 'draft.ready'; plan_id: string; text: string }
  | ({ type: 'operator.approve'; plan_id: string; text?: string | undefined } & ByOperator)
  | ({
      type: 'operator.reject'
      plan_id: string
      reason?: string | undefined
      then: 'drop' | 'takeover' | 'redraft'
    } & ByOperator)
  | ({
      type: 'operator.reply'
      text?: string | undefined
      already_sent?: boolean | undefined
      media?: unknown
    } & ByOperator)
  | ({ type: 'operator.takeover' } & ByOperator)
  | ({ type: 'operator.release' } & ByOperator)
  | ({ type: 'operator.close'; reason?: string | undefined } & ByOperator)
  | ({ type: 'mode.set'; mode: Mode | null } & ByOperator)
  | ({ type: 'vip.set'; is_vip: boolean } & ByOperator)
  | { type: 'escalation.requested'; reason: string }
  | {
      type: 'delivery.failed'
      plan_id: string
      reason?: string | undefined
      /** Set by the outbox when it gives up on a plan. */
      dead?: boolean
    }
  | ({ type: 'payment.requested'; payment_id: string } & WithMoney)
  | ({ type: 'payment.confirmed'; payment_id: string } & WithMoney)
  | { type: 'payment.failed'; payment_id: string; reason?: string | undefined }
  | { type: 'payment.cancelled'; payment_id: string }
  | { type: 'callback.requested'; callback_id: string }
  | { type: 'callback.received'; callback_id: string }
  | { type: 'agent.handoff'; plan_id: string; to: string }
  | { type: 'agent.done'; plan_id: string }

export interface MessageEvent {
  type: 'message'
  message: LatestMessage
  proposal: Proposal
  /** The waits that the message's stage and CTA start. */
  waits: ExternalWait[]
}

/** What the chart sends to itself. */
export type RaisedEvent =
  | { type: 'proposal'; proposal: Proposal; source: Unanswered }
  | { type: 'payment.expected' }
  | { type: 'callback.expected' }
  | { type: 'plan.closes' }

/** Takes no transition of its own: it lets the mode region follow settings that changed since the last input. */
export interface RefreshEvent {
  type: 'refresh'
}

export type DialogEvent = PostedEvent | MessageEvent | RaisedEvent | RefreshEvent

/** A reply that staff sent from another app. It has happened, so it cannot be refused for whose dialog it is. */
export function isReport(event: DialogEvent): boolean {
  return event.type === 'operator.reply' && event.already_sent === true
}

/** A plan, less what is known only once the chart has come to rest. */
export interface Decision {
  /** `draft`: nothing goes to the client yet. `person`: an operator read or wrote what goes. */
  author: 'bot' | 'draft' | 'person'
  reply: boolean
  goal: Goal | null
  actions: Action[]
  reason: string
  mode: Mode
  agent: Agent | null
  approvedText: string | null
  alsoAnswers: Unanswered[]
  feedback: string | null
}

export interface Refusal {
  code: 'stale_plan' | 'assigned' | 'not_allowed'
  detail: string
  allowed?: string[]
}

export interface LimitReached {
  loopId: string
  planIds: string[]
  metric: string
  value: number
  threshold: number
}

export type DialogOutput =
  | { type: 'plan'; decision: Decision }
  | { type: 'rule'; id: string }
  | { type: 'withheld'; actions: Action[] }
  | { type: 'receipt'; receipt: Receipt }
  | { type: 'limit'; limit: LimitReached }
  | { type: 'refused'; refusal: Refusal }
  | { type: 'duplicate' }
