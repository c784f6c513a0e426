// The pure step around the authoring chart: checks go in with the event, and refusals come out as problems.
import { z } from 'zod'
import {
  type AuthoringContext,
  type AuthoringEvent,
  type AuthoringStep,
  authoringMachine,
  type CheckedDocument,
  INITIAL_CONTEXT,
  type Refusal,
} from '../../machines/authoring.js'
import { advance, type ChartState, UnreadableStateError } from '../../machines/durable.js'
import { enumForm } from '../../machines/vocabulary.js'
import type { AuthoringView } from '../contract/authoring.js'
import { isRecord, parseJson } from '../contract/json.js'
import { isBlank, number, prose, structured } from '../contract/lenient.js'
import { describeErrors, type FieldError, notFound, Problem, withCodes } from '../contract/problem.js'
import { checkActionPlan } from './check.js'
import { type ChartConfig, compileChart } from './compile.js'
import { drawDiagram } from './diagram.js'
import { gapsIn, reasonsNotRunnable } from './modules.js'
import type { Findings } from './read-sections.js'
import { type ActionPlan, isSectionName, SECTION_NAMES } from './schemas.js'
import { upgradedKey } from './upgrade.js'

export const AUTHORING_FORMAT = 1

export interface AuthoringState extends ChartState<AuthoringContext> {
  format: typeof AUTHORING_FORMAT
}

export const authoringEventSchema = z.preprocess(
  (event) => (isRecord(event) && typeof event.type === 'string' ? { ...event, type: enumForm(event.type) } : event),
  z.discriminatedUnion(
    'type',
    [
      z.object({ type: z.literal('interview.done'), requirements: prose }),
      z.object({
        type: z.literal('section.submitted'),
        output: structured(
          z.unknown().refine(isRecord, 'must be an object that holds one section').meta({ type: 'object' }),
        ),
      }),
      z.object({ type: z.literal('review'), version: number({ integer: true, min: 0 }), message: prose }),
    ],
    'must be an event of type interview.done, section.submitted or review',
  ),
)

export type AuthoringInput =
  | z.output<typeof authoringEventSchema>
  | { type: 'document.put'; document: unknown }
  /** `warnings` go beside the check's own. */
  | { type: 'section.submitted'; output: unknown; warnings: FieldError[] }
  | { type: 'draft.restarted' }

export interface Stepped<State = AuthoringState> {
  state: State
  /** The version that this input approved. */
  approved: { version: number; actionPlan: ActionPlan } | null
}

export const UNSTARTED: AuthoringState = {
  format: AUTHORING_FORMAT,
  value: 'interview',
  context: INITIAL_CONTEXT,
  timers: {},
}

/** Only documents that passed `checkActionPlan` enter the chart. */
function planOf(state: AuthoringState): ActionPlan {
  return state.context.document
}

function invalidDocument({ errors, warnings }: Findings): Problem {
  return new Problem(422, 'invalid_input', describeErrors(errors), { errors: withCodes(errors), warnings })
}

/** A check only warns of a module with no agent. Here that is an error, since the version could never run. */
function checkToRun(document: unknown, obstacles: (plan: ActionPlan) => FieldError[]): CheckedDocument | Problem {
  const result = checkActionPlan(document)
  if (!result.valid) return invalidDocument(result)
  const errors = obstacles(result.action_plan)
  if (errors.length === 0) return { document: result.action_plan, warnings: result.warnings }
  const warnings = result.warnings.filter(({ message }) => !errors.some((error) => error.message === message))
  return invalidDocument({ errors, warnings })
}

/** The one section of an output, with whatever else stands beside it. A null section counts as absent. */
function readOutput(output: unknown): { section: string; members: Record<string, unknown> } {
  const sectionOf = (key: string): string[] => [upgradedKey('', key)].filter(isSectionName)
  const entries = Object.entries(isRecord(output) ? output : {}).filter(
    ([key, value]) => sectionOf(key).length === 0 || !isBlank(value),
  )
  const [section, ...others] = entries.flatMap(([key]) => sectionOf(key))
  if (section && others.length === 0) return { section, members: Object.fromEntries(entries) }
  const message = `must hold exactly one of ${SECTION_NAMES.join(', ')}`
  throw invalidDocument({ errors: [{ path: 'output', message }], warnings: [] })
}

/** A version that is sent back restarts at the strategy, so only its choice of pattern carries over. */
function carriedOver({ PatternSelection }: ActionPlan): CheckedDocument {
  if (!PatternSelection) return { document: {}, warnings: [] }
  return { document: { PatternSelection }, warnings: checkActionPlan({ PatternSelection }).warnings }
}

/** The chart's event, and the problem to raise if the chart refuses it as invalid. */
function toEvent(state: AuthoringState, input: AuthoringInput): { event: AuthoringEvent; invalid?: Problem } {
  if (input.type === 'interview.done') return { event: input }
  if (input.type === 'review') return { event: { ...input, carriedOver: carriedOver(planOf(state)) } }
  if (input.type === 'draft.restarted') return { event: { ...input, checked: carriedOver(planOf(state)) } }
  if (input.type === 'document.put') {
    const checked = checkToRun(input.document, reasonsNotRunnable)
    if (checked instanceof Problem) throw checked
    return { event: { type: input.type, checked } }
  }
  const { section, members } = readOutput(input.output)
  const checked = checkToRun({ ...planOf(state), ...members }, gapsIn)
  if (checked instanceof Problem) return { event: { type: input.type, section, checked: null }, invalid: checked }
  const warnings = [...('warnings' in input ? input.warnings : []), ...checked.warnings]
  return { event: { type: input.type, section, checked: { ...checked, warnings } } }
}

export function openSteps({ value, context }: AuthoringState): AuthoringStep[] {
  return Object.values(authoringMachine.resolveState({ value, context }).getMeta()).flatMap((step) => step ?? [])
}

function conflict(reason: Refusal, state: AuthoringState): Problem {
  const { version } = state.context
  if (reason === 'stale_version') return new Problem(409, reason, `The latest version is ${version}.`, { version })
  if (version === 0) return new Problem(409, reason, 'There is no version until the interview ends.')
  const open = openSteps(state).map((step) => step.schema)
  const detail =
    open.length > 0
      ? `Version ${version} is waiting for ${open.join(' and ')}.`
      : `Version ${version} takes no more sections. Start a new version to change it.`
  return new Problem(409, reason, detail)
}

/** Applies one input, or throws the `Problem` that refuses it. */
export function stepAuthoring(stored: AuthoringState | null, input: AuthoringInput): Stepped {
  if (!stored && input.type !== 'interview.done' && input.type !== 'document.put') throw notFound('action plan')
  const before = stored ?? UNSTARTED
  const { event, invalid } = toEvent(before, input)
  // The chart has no timers, so the time does not matter.
  const { state: after, outputs } = advance(authoringMachine, before, event, 0)
  const [output] = outputs
  if (output?.type === 'refused') throw output.reason === 'invalid' ? invalid : conflict(output.reason, before)
  const state: AuthoringState = { format: AUTHORING_FORMAT, ...after }
  return { state, approved: output ? { version: output.version, actionPlan: planOf(state) } : null }
}

export function statusOf({ value }: AuthoringState): AuthoringView['status'] {
  return value === 'approved' || value === 'awaiting_approval' ? value : 'drafting'
}

export function diagramOf(plan: ActionPlan): string | null {
  return plan.WorkflowStrategy ? drawDiagram(plan) : null
}

export function authoringView(state: AuthoringState): Omit<AuthoringView<ActionPlan>, 'authoring' | 'versions'> {
  const { version, approvedVersion, feedback, warnings } = state.context
  const plan = planOf(state)
  return {
    status: statusOf(state),
    version,
    approved_version: approvedVersion,
    next: openSteps(state).map((step) => ({ ...step, feedback })),
    action_plan: plan,
    warnings,
    mermaid: diagramOf(plan),
  }
}

export function authoringChart(state: AuthoringState): ChartConfig {
  if (reasonsNotRunnable(planOf(state)).length === 0) return compileChart(planOf(state))
  const detail = `Version ${state.context.version} has no chart until it has WorkflowStrategy and ModuleAgents.`
  throw new Problem(409, 'not_allowed', detail)
}

export function readAuthoringState(text: string): AuthoringState {
  let state: unknown
  try {
    state = parseJson(text)
  } catch {
    throw new UnreadableStateError('The stored action plan is not JSON')
  }
  if (!isRecord(state) || state.format !== AUTHORING_FORMAT) {
    const found = isRecord(state) ? JSON.stringify(state.format) : undefined
    throw new UnreadableStateError(
      `The stored action plan has format ${found}, and this release reads ${AUTHORING_FORMAT}`,
    )
  }
  if (!state.value || !isRecord(state.timers) || !isRecord(state.context) || !isRecord(state.context.document)) {
    throw new UnreadableStateError('The stored action plan is incomplete')
  }
  return state as unknown as AuthoringState
}
