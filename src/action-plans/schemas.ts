// The five sections, field by field. Rules that span fields are in cross-checks.ts.
import { z } from 'zod'
import type { HumanInteraction } from '../../machines/team.js'
import { enumForm } from '../../machines/vocabulary.js'
import { isRecord } from '../contract/json.js'
import { boolean, isBlank, number, oneOf, text, withDefault } from '../contract/lenient.js'
import { LIMITS } from './limits.js'
import { PATTERN_NAMES, patternCalled } from './patterns.js'

export const MAX_PURPOSE_CHARACTERS = 140

/** The usual range of `max_consecutive_auto_reply` in each mode, and its default. */
export const REPLY_LIMITS: Readonly<Record<HumanInteraction, { min: number; max: number; fallback: number }>> = {
  none: { min: 10, max: 30, fallback: 30 },
  context: { min: 15, max: 25, fallback: 20 },
  approval: { min: 3, max: 5, fallback: 5 },
  feedback: { min: 3, max: 5, fallback: 5 },
  single: { min: 1, max: 1, fallback: 1 },
}

function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.object(shape, 'must be an object')
}

function orNull<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null> {
  return withDefault(schema.nullable(), null)
}

function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return withDefault(z.array(item, 'must be a list'), [])
}

/** Trimmed text that is not blank. Characters are code points, as in JSON Schema. */
function shortText(maxCharacters: number): z.ZodType<string> {
  return text.pipe(
    z
      .string()
      .trim()
      .min(1, 'must not be blank')
      .refine((value) => [...value].length <= maxCharacters, `must be at most ${maxCharacters} characters`)
      .meta({ maxLength: maxCharacters }),
  )
}

const name = shortText(LIMITS.nameCharacters)
const moduleIndex = number({ integer: true, min: 0 }).describe('The position of the module: 0, 1, 2 and so on.')

const pattern = {
  pattern_id: orNull(number({ integer: true, min: 1, max: PATTERN_NAMES.length })).describe(
    PATTERN_NAMES.map((known, at) => `${at + 1} ${known}`).join(', '),
  ),
  pattern_name: orNull(
    z.preprocess(
      (value) => (typeof value === 'string' ? (patternCalled(value) ?? value) : value),
      z.enum(PATTERN_NAMES, `must be one of ${PATTERN_NAMES.join(', ')}`),
    ),
  ),
}

/** The service keeps these for the executor and does not read them, so any object will do. */
const executorItem = z
  .unknown()
  .refine((value) => isRecord(value) || (typeof value === 'string' && !isBlank(value)), 'must be a name or an object')
  .meta({
    anyOf: [
      { type: 'string' },
      { type: 'object', properties: { name: { type: 'string' }, purpose: { type: 'string' } } },
    ],
  })

const workflow = object({
  name,
  role: orNull(text),
  description: orNull(text),
  ...pattern,
  initial_agent: orNull(text),
  initial_message: orNull(text),
})

const strategyModule = object({
  module_index: moduleIndex,
  module_name: name,
  module_description: orNull(text),
  ...pattern,
  agents_needed: list(name).describe('The names of the agents of this module.'),
})

const tool = object({
  name: name.pipe(z.string().regex(/^[a-z][a-z0-9]*(?:_[a-z0-9]+)*$/, 'must be in snake_case, such as find_order')),
  integration: orNull(text).describe('The outside service that the tool calls, if any.'),
  purpose: shortText(MAX_PURPOSE_CHARACTERS),
  interaction_mode: withDefault(oneOf(['inline', 'artifact', 'none']), 'none'),
})

const agent = object({
  agent_name: name,
  agent_type: withDefault(oneOf(['router', 'intake', 'worker', 'evaluator', 'orchestrator', 'generator']), 'worker'),
  objective: text,
  human_interaction: oneOf(['none', 'context', 'approval', 'feedback', 'single']),
  generation_mode: orNull(oneOf(['text', 'image', 'video', 'audio'])).describe('Null unless the agent is a generator.'),
  max_consecutive_auto_reply: orNull(number({ integer: true, min: 0 })).describe(
    'Replies in one turn before the dialog escalates. Null takes the default for human_interaction.',
  ),
  agent_tools: list(tool),
  lifecycle_tools: list(executorItem),
  system_hooks: list(executorItem),
})

export const VARIABLE_TYPES = ['config', 'data_reference', 'data_entity', 'computed', 'state', 'external']

const contextVariable = object({
  name,
  // A model is held to the known types. The service does not read them, so another is only a warning.
  type: z.preprocess(
    (value) => (typeof value === 'string' ? enumForm(value) : value),
    z.string('must be a name, such as state').min(1, 'must not be blank').meta({ enum: VARIABLE_TYPES }),
  ),
  purpose: orNull(text),
  trigger_hint: orNull(text),
})

const uiComponent = object({
  module_name: orNull(name),
  agent: orNull(name),
  tool: orNull(name),
  label: orNull(text),
  component: orNull(text),
  display: orNull(oneOf(['inline', 'artifact'])),
  ui_pattern: orNull(oneOf(['single_step', 'two_step_confirmation', 'multi_step'])),
  summary: orNull(text),
})

export const sectionSchemas = {
  PatternSelection: object({
    is_multi_workflow: withDefault(boolean, false),
    decomposition_reason: orNull(text),
    pack_name: orNull(text),
    resume_agent: orNull(text),
    workflows: list(workflow),
  }),
  WorkflowStrategy: object({
    workflow_name: name,
    workflow_description: orNull(text),
    human_in_loop: orNull(boolean),
    trigger: withDefault(oneOf(['chat', 'form_submit', 'schedule', 'database_condition', 'webhook']), 'chat'),
    initiated_by: withDefault(oneOf(['user', 'system', 'external_event']), 'user'),
    modules: list(strategyModule),
  }),
  ModuleAgents: z.array(
    object({ module_index: moduleIndex, agents: list(agent).describe('In order. The first one starts the module.') }),
    'must be a list',
  ),
  TechnicalBlueprint: object({
    global_context_variables: list(contextVariable),
    ui_components: list(uiComponent),
    before_chat_lifecycle: orNull(executorItem),
    after_chat_lifecycle: orNull(executorItem),
    workflow_dependencies: withDefault(object({ required_workflows: list(executorItem) }), {}),
  }),
  MermaidSequenceDiagram: object({
    workflow_name: orNull(text),
    mermaid_diagram: text.describe('A Mermaid sequenceDiagram with User first and ToolExecutor last.'),
    legend: list(text).describe('One "M1: <name>" for each module.'),
  }),
}

export type SectionName = keyof typeof sectionSchemas

export const SECTION_NAMES = Object.keys(sectionSchemas) as SectionName[]

export function isSectionName(key: string): key is SectionName {
  return Object.hasOwn(sectionSchemas, key)
}

/** A model's remark to the reviewer, which may stand beside a section. */
export const REMARK_KEY = 'agent_message'

export const RULES_KEY = 'handoff_rules'
/** The workflows of a pack that do not run, each as a document of its own. */
export const OTHERS_KEY = 'other_workflows'
/** The check marks what it has passed, since stored documents are compiled when used and must not change meaning. */
export const SEMANTICS_KEY = 'handoff_semantics'
export const SEMANTICS = 2

type Sections = { [Name in SectionName]?: z.output<(typeof sectionSchemas)[Name]> }

/** A valid document. Unknown keys are still on it, and without the mark these three are among them. */
export interface ActionPlan extends Sections {
  [SEMANTICS_KEY]?: unknown
  [RULES_KEY]?: unknown
  [OTHERS_KEY]?: ActionPlan[]
}

export type AgentDefinition = z.output<typeof agent>

type Holed<Value> = Value extends (infer Item)[]
  ? (Holed<Item> | undefined)[]
  : Value extends object
    ? { [Key in keyof Value]?: Holed<Value[Key]> }
    : Value

/** A document being checked: each value that failed its schema is undefined. */
export type Draft = Holed<Sections>
