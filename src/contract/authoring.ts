import type { AuthoringStep } from '../../machines/authoring.js'
import type { FieldError } from './problem.js'

export interface AuthoringView<Document = Record<string, unknown>> {
  status: 'drafting' | 'awaiting_approval' | 'approved'
  version: number
  approved_version: number | null
  next: (AuthoringStep & { feedback: string | null })[]
  action_plan: Document
  warnings: FieldError[]
  /** Null until the version has a strategy. */
  mermaid: string | null
}
