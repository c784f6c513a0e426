// A plan as it is stored: the authoring chart and, once a model has had a part in it, the model author's beside it.
import { assertStateOf, type ChartState, nextTimer, tagsOf, UnreadableStateError } from '../../machines/durable.js'
import { modelAuthorMachine } from '../../machines/model-author.js'
import { type AuthorContext, NO_AUTHOR } from '../../machines/model-author-context.js'
import { type AuthoringState, readAuthoringState } from '../action-plans/authoring.js'
import type { ModelAuthoring } from '../contract/authoring.js'
import { isRecord } from '../contract/json.js'

export type Author = ChartState<AuthorContext>

export interface PlanState extends AuthoringState {
  author?: Author
  /** The last version that came as a whole document. No program waits to rewrite such a one. */
  uploadedVersion?: number
}

export function authorOf(state: PlanState | null): Author {
  return state?.author ?? { value: 'idle', context: NO_AUTHOR, timers: {} }
}

export function readPlanState(text: string): PlanState {
  const state: PlanState = readAuthoringState(text)
  const { value, context, timers } = authorOf(state)
  assertStateOf(modelAuthorMachine, value)
  if (!isRecord(timers) || !Array.isArray(context?.interview))
    throw new UnreadableStateError("The stored action plan's interview is incomplete")
  return state
}

export function isCalling(state: PlanState): boolean {
  return tagsOf(modelAuthorMachine, authorOf(state).value).has('calling')
}

/** When a worker next has something to do, if ever. */
export function dueMsOf(state: PlanState, nowMs: number): number | null {
  return isCalling(state) ? nowMs : (nextTimer(authorOf(state).timers)?.dueMs ?? null)
}

export function modelAuthoringOf(state: PlanState): ModelAuthoring | null {
  const { value, context } = authorOf(state)
  if (value === 'idle') return null
  const { interview, error } = context
  return {
    status: (typeof value === 'string' ? value : Object.keys(value)[0]) as ModelAuthoring['status'],
    question: tagsOf(modelAuthorMachine, value).has('asking') ? (interview.at(-1)?.text ?? null) : null,
    error,
    interview,
  }
}
