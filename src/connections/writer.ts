// What the model is asked for a reply, and what it answers.
import type { PaymentRequest, Plan } from '../../machines/vocabulary.js'
import type { DialogView } from '../contract/answers.js'
import type { TranscriptItem } from '../contract/conversation.js'

export interface WriteRequest {
  /** The seq of the plan's history entry. Later messages of the client get replies of their own. */
  seq: number
  plan: Plan
  dialog: DialogView
  /** The latest items, oldest first, notes and unsent replies among them. */
  transcript: TranscriptItem[]
  /** A payment provider or an executor would carry out a `payment`. */
  takesPayments: boolean
  /** The values of `handoff_to` that the agent in turn may give. */
  handoffs: string[]
  /** The plan's agent has passed the turn on already, so it only replies. */
  isTurnOver?: boolean
}

export interface Written {
  /** Null only beside a handover or a handoff. */
  reply: string | null
  handover: string | null
  payment: PaymentRequest | null
  handoffTo: string | null
  isDone: boolean
}
