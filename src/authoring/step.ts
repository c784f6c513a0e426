// One input through both charts, with no I/O. Each chart hears what the other did.
import { advance, timerEvent } from '../../machines/durable.js'
import { modelAuthorMachine } from '../../machines/model-author.js'
import type { AuthorEvent, AuthorOutput, Stage } from '../../machines/model-author-context.js'
import { cut } from '../../machines/vocabulary.js'
import { type AuthoringInput, openSteps, type Stepped, stepAuthoring, UNSTARTED } from '../action-plans/authoring.js'
import { stringifyJson } from '../contract/json.js'
import { describeErrors, type FieldError, Problem } from '../contract/problem.js'
import { droppedFrom, keptFrom } from './carry-over.js'
import { authorOf, type PlanState } from './state.js'

const MAX_FINDINGS = 30
const MAX_REJECTED_LENGTH = 50_000

/** With `hasModel`, feedback on an uploaded version starts the model. */
type HandInput = AuthoringInput & { hasModel?: boolean }

export type PlanInput =
  | HandInput
  | { type: 'message'; text: string; id: string | null }
  | { type: 'section.written'; section: string; value: unknown; lastVersion: object | null }
  | { type: 'timer'; name: string }
  | Extract<AuthorEvent, { type: 'interview.answered' | 'answer.rejected' | 'call.failed' }>

export function rejection(asked: string, answer: string, findings: FieldError[]): PlanInput & AuthorEvent {
  return {
    type: 'answer.rejected',
    rejected: {
      answer: cut(answer, MAX_REJECTED_LENGTH),
      findings: findings.slice(0, MAX_FINDINGS).map(({ path, message }) => ({ path, message })),
    },
    error: `The model could not write a valid ${asked}. ${describeErrors(findings)}`,
  }
}

function stageOf(state: PlanState): Stage {
  if (state.context.version === 0) return 'empty'
  return openSteps(state).length > 0 ? 'partial' : 'whole'
}

function tellPlan(state: PlanState, input: AuthoringInput): PlanState {
  return { ...state, ...stepAuthoring(state, input).state }
}

function obey(state: PlanState, output: AuthorOutput): PlanState {
  const { version } = state.context
  if (output.type === 'send_back') return tellPlan(state, { type: 'review', version, message: output.feedback })
  if (output.type !== 'approval_refused') return tellPlan(state, output)
  throw new Problem(409, 'not_allowed', 'A message cannot approve a plan. Send a review event that names the version.')
}

function tellAuthor(state: PlanState, event: AuthorEvent, nowMs: number): PlanState {
  const { state: author, outputs } = advance(modelAuthorMachine, authorOf(state), event, nowMs)
  return outputs.reduce(obey, { ...state, author })
}

function submit(state: PlanState, input: Extract<PlanInput, { type: 'section.written' }>, nowMs: number): PlanState {
  const { section, value, lastVersion } = input
  const output = { [section]: value }
  const [last, written] = [{ ...lastVersion }, { ...state.context.document, ...output }]
  const kept = section === 'ModuleAgents' ? keptFrom(last, written) : {}
  const warnings = droppedFrom(last, { ...written, ...kept })
  try {
    const next = tellPlan(state, { type: 'section.submitted', output: { ...output, ...kept }, warnings })
    return tellAuthor(next, { type: 'section.accepted', stage: stageOf(next) }, nowMs)
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 422) throw error
    return tellAuthor(state, rejection(section, stringifyJson(output), error.extensions.errors as FieldError[]), nowMs)
  }
}

/** What the model's chart hears of an input that the authoring chart took from someone else. */
function newsOf(input: AuthoringInput, isNewVersion: boolean): AuthorEvent | null {
  if (input.type === 'section.submitted') return { type: 'section.written_by_hand' }
  if (!isNewVersion) return null
  return input.type === 'review'
    ? { type: 'version.sent_back', text: input.message.trim() }
    : { type: 'version.started_by_hand' }
}

/** A version stored by 0.1 has no note of it, but only an upload starts with neither requirements nor feedback. */
function isUploaded({ uploadedVersion, context: { version, requirements, feedback } }: PlanState): boolean {
  return uploadedVersion === version || (requirements === null && feedback === null)
}

function byHand(stored: PlanState | null, input: HandInput, nowMs: number): Stepped<PlanState> {
  const { state: plan, approved } = stepAuthoring(stored, input)
  const { version } = plan.context
  const state: PlanState = { ...stored, ...plan, ...(input.type === 'document.put' && { uploadedVersion: version }) }
  const isNewVersion = version > (stored?.context.version ?? 0)
  if (input.type === 'review' && input.hasModel && isNewVersion && stored && isUploaded(stored))
    return { state: tellAuthor(state, { type: 'upload.sent_back', text: input.message.trim() }, nowMs), approved }
  const news = stored?.author && newsOf(input, isNewVersion)
  return { state: news ? tellAuthor(state, news, nowMs) : state, approved }
}

/** Throws the `Problem` that refuses the input. */
export function stepPlan(stored: PlanState | null, input: PlanInput, nowMs: number): Stepped<PlanState> {
  const state: PlanState = stored ?? UNSTARTED
  const telling = (event: AuthorEvent): Stepped<PlanState> => ({
    state: tellAuthor(state, event, nowMs),
    approved: null,
  })
  switch (input.type) {
    case 'message':
      return telling({ ...input, stage: stageOf(state) })
    case 'section.written':
      return { state: submit(state, input, nowMs), approved: null }
    case 'timer':
      return telling(timerEvent(modelAuthorMachine, input.name))
    case 'interview.answered':
    case 'answer.rejected':
    case 'call.failed':
      return telling(input)
    default:
      return byHand(stored, input, nowMs)
  }
}
