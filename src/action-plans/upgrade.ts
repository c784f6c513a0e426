// Version 1 called modules "phases".
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import type { FieldError } from '../contract/problem.js'
import { isLayer } from './layers.js'
import { LIMITS } from './limits.js'
import { asName, isUnfilled, listAt, nameAt } from './names.js'
import { patternCalled } from './patterns.js'
import { isSectionName } from './schemas.js'

const NEW_TERMS = new Map([
  ['phases', 'modules'],
  ['phase_index', 'module_index'],
  ['phase_name', 'module_name'],
  ['phase_description', 'module_description'],
  ['PhaseAgents', 'ModuleAgents'],
  ['WorkflowPhase', 'WorkflowModule'],
  ['WorkflowStrategyPhase', 'WorkflowStrategyModule'],
  ['phase_agents_plan', 'module_agents_plan'],
  ['per_phase', 'per_module'],
  ['on_phase_transition', 'on_module_transition'],
  ['phase_specific', 'module_specific'],
])
const TERMS_USED_AS_VALUES = new Set(['phase_agents_plan', 'per_phase', 'on_phase_transition', 'phase_specific'])
/** A name that the author chose stays as it is, even if it spells an old term. */
const CHOSEN_NAME = /\.(?:agent_name|agent|tool|module_name|workflow_name|agents_needed\.\d+|agent_tools\.\d+\.name)$/
const AGENT = /^(?:ModuleAgents\.\d+|AgentRoster(?:\.\d+)*)\.agents\.\d+$/
const AGENTS_NEEDED = /^WorkflowStrategy\.modules\.\d+\.agents_needed$/
const DROPPED_DEPENDENCY = /^TechnicalBlueprint\.workflow_dependencies\.required_(?:context_vars|artifacts)$/

/** The cut keeps a huge key from being copied into the path of everything below it. */
export function childPath(path: string, key: string | number): string {
  return (path === '' ? String(key) : `${path}.${key}`).slice(0, LIMITS.pathCharacters)
}

/** What version 2 calls a key of the object at `parentPath`, itself a version 2 path. */
export function upgradedKey(parentPath: string, key: string): string {
  return key === 'description' && AGENT.test(parentPath) ? 'objective' : (NEW_TERMS.get(key) ?? key)
}

function wasDropped(path: string, value: unknown): boolean {
  if (DROPPED_DEPENDENCY.test(path)) return true
  return (
    typeof value === 'string' &&
    AGENTS_NEEDED.test(path) &&
    /^(?:single|parallel|sequential|nested)$/i.test(value.trim())
  )
}

function lacksPattern(workflow: unknown): workflow is Record<string, unknown> {
  return isRecord(workflow) && isBlank(workflow.pattern_id) && isBlank(workflow.pattern_name)
}

/** Version 1 chose one pattern for the whole plan, where version 2 has one for each workflow. */
function withSelectedWorkflow(document: Record<string, unknown>): Record<string, unknown> | null {
  const { PatternSelection: selection, WorkflowStrategy: strategy } = document
  if (!isRecord(selection)) return null
  const { selected_pattern: selected, pattern_name: name, ...rest } = selection
  if (isBlank(selected)) return null
  const pattern = patternCalled(asName(selected))
    ? { pattern_name: selected }
    : { pattern_id: selected, pattern_name: name }
  const workflow = { name: nameAt(strategy, 'workflow_name') || 'Workflow', role: 'primary', ...pattern }
  if (isUnfilled(selection.workflows)) return { ...document, PatternSelection: { ...rest, workflows: [workflow] } }
  const written = listAt(selection, 'workflows')
  if (!written.some(lacksPattern)) return null
  const workflows = written.map((each) => (lacksPattern(each) ? { ...each, ...pattern } : each))
  return { ...document, PatternSelection: { ...rest, workflows } }
}

/** Rewrites a document in version 2's terms, without changing the original. */
export function upgrade(original: Record<string, unknown>): {
  document: Record<string, unknown>
  warnings: FieldError[]
} {
  const changes = new Set<string>()
  let firstPath: string | undefined
  function note(path: string, change: string): void {
    firstPath ??= path
    changes.add(change)
  }

  function upgradeValue(value: unknown, path: string): unknown {
    if (Array.isArray(value)) return value.map((item, at) => upgradeValue(item, childPath(path, at)))
    if (isRecord(value)) return upgradeObject(value, path)
    if (typeof value !== 'string' || !TERMS_USED_AS_VALUES.has(value) || CHOSEN_NAME.test(path)) return value
    note(path, `${value} is now ${NEW_TERMS.get(value)}`)
    return NEW_TERMS.get(value)
  }

  function upgradeObject(object: Record<string, unknown>, path: string): Record<string, unknown> {
    const entries: [string, unknown][] = []
    for (const [oldKey, value] of Object.entries(object)) {
      const newKey = upgradedKey(path, oldKey)
      // Beside its successor an old key is only an unknown one, so neither value is lost.
      const key = Object.hasOwn(object, newKey) ? oldKey : newKey
      const keyPath = childPath(path, key)
      if (key !== oldKey) note(keyPath, `${oldKey} is now ${key}`)
      if (wasDropped(keyPath, value)) note(keyPath, `the old ${key} is dropped`)
      else
        entries.push([key, path === '' && !isSectionName(key) && !isLayer(key) ? value : upgradeValue(value, keyPath)])
    }
    return Object.fromEntries(entries)
  }

  const renamed = upgradeObject(original, '')
  const selected = withSelectedWorkflow(renamed)
  if (selected) note('PatternSelection', 'selected_pattern is now the pattern of each workflow that names none')
  const document = selected ?? renamed
  const message = `upgraded from version 1: ${[...changes].join(', ')}`
  return { document, warnings: firstPath === undefined ? [] : [{ path: firstPath, message }] }
}
