import { z } from 'zod'
import type { AuthoringStep } from '../../machines/authoring.js'
import type { InterviewTurn } from '../../machines/model-author-context.js'
import { id, optional, prose } from './lenient.js'
import type { FieldError } from './problem.js'

export const LATEST_STATUSES = ['drafting', 'awaiting_approval', 'approved'] as const
/** An approved version stays `approved` whatever follows it, since dialogs may run on it. */
export const VERSION_STATUSES = [...LATEST_STATUSES, 'sent_back', 'replaced'] as const
export const MODEL_STATUSES = ['interviewing', 'writing', 'done', 'failed'] as const

/** The body of `POST …/author`, which answers 202 with an `AuthoringView`. */
export const authorMessageSchema = z.object({
  message: prose,
  message_id: optional(id).meta({ description: 'A message whose id was seen before changes nothing.' }),
})

export type { InterviewTurn }

/** The model's work on a plan. While `writing`, the view's `next` has the steps that are open. */
export interface ModelAuthoring {
  status: (typeof MODEL_STATUSES)[number]
  /** What the owner is to answer. Null while the model is thinking, and in any status but `interviewing`. */
  question: string | null
  /** Why it `failed`. Any message carries on from there. */
  error: string | null
  /** Oldest first: the owner's messages and requests for changes, and the model's questions. */
  interview: InterviewTurn[]
}

export interface VersionSummary {
  version: number
  status: (typeof VERSION_STATUSES)[number]
  /** The changes that were asked of this version, which began the next one. */
  feedback: string | null
}

interface Drawn<Document> {
  action_plan: Document
  warnings: FieldError[]
  /** Null until the version has a strategy. */
  mermaid: string | null
}

/** The answer of `GET …/versions/{n}`. */
export interface VersionView<Document = Record<string, unknown>> extends VersionSummary, Drawn<Document> {}

export interface AuthoringView<Document = Record<string, unknown>> extends Drawn<Document> {
  status: (typeof LATEST_STATUSES)[number]
  /** 0 during a new plan's interview. */
  version: number
  approved_version: number | null
  next: (AuthoringStep & { feedback: string | null })[]
  /** Null unless the tenant's model is the author of the latest version. */
  authoring: ModelAuthoring | null
  /** Oldest first: the last 100 and the approved one. Each can be read at `…/versions/{n}`. */
  versions: VersionSummary[]
}
