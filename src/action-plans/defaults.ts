// Defaults that depend on another field. The fixed ones are in the schemas.
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import type { FieldError } from '../contract/problem.js'
import { finder, listAt } from './names.js'
import { DEFAULT_PATTERN, PATTERN_NAMES, type PatternName, patternId } from './patterns.js'
import { type Draft, REPLY_LIMITS } from './schemas.js'

export interface PatternFields {
  pattern_id?: number | null
  pattern_name?: PatternName | null
}

/** The items of a list that could be read, each with its position. */
export function present<Item>(items: readonly (Item | undefined)[] | undefined): [Item, number][] {
  return (items ?? []).flatMap((item, at): [Item, number][] => (item === undefined ? [] : [[item, at]]))
}

function completePattern(fields: PatternFields): void {
  if (fields.pattern_id === null && fields.pattern_name) fields.pattern_id = patternId(fields.pattern_name)
  if (fields.pattern_name === null && fields.pattern_id) fields.pattern_name = PATTERN_NAMES[fields.pattern_id - 1]
}

function statesAgentsNeeded(document: Record<string, unknown>, at: number): boolean {
  const modules = isRecord(document.WorkflowStrategy) ? document.WorkflowStrategy.modules : undefined
  const module: unknown = Array.isArray(modules) ? modules[at] : undefined
  return isRecord(module) && Array.isArray(module.agents_needed)
}

/** The agents that state no type, each by its path. One with a `generation_mode` can only be a generator. */
export function fillAgentTypes(draft: Draft, document: Record<string, unknown>): string[] {
  return present(draft.ModuleAgents).flatMap(([module, at]) =>
    present(module.agents).flatMap(([agent, position]) => {
      const written = listAt(listAt(document, 'ModuleAgents')[at], 'agents')[position]
      if (!isRecord(written) || !isBlank(written.agent_type)) return []
      if (agent.generation_mode) agent.agent_type = 'generator'
      return `ModuleAgents.${at}.agents.${position}`
    }),
  )
}

/** Fills in `draft`, which was read from `document`. The workflows of a pack share one `selection`. */
export function fillDefaults(
  draft: Draft,
  document: Record<string, unknown>,
  selection: Draft['PatternSelection'],
  warnings: FieldError[],
): void {
  const workflows = present(selection?.workflows).map(([workflow]) => workflow)
  for (const workflow of workflows) completePattern(workflow)
  const own = finder(workflows, ({ name }) => name ?? '')(draft.WorkflowStrategy?.workflow_name ?? '')
  const inherited = (own ?? workflows[0])?.pattern_name ?? DEFAULT_PATTERN

  for (const [module, at] of present(draft.WorkflowStrategy?.modules)) {
    if (module.pattern_id === null && module.pattern_name === null) {
      module.pattern_name = inherited
      warnings.push({ path: `WorkflowStrategy.modules.${at}`, message: `names no pattern, so it takes ${inherited}` })
    }
    completePattern(module)
    if (!statesAgentsNeeded(document, at)) {
      module.agents_needed = present(draft.ModuleAgents?.[at]?.agents).map(([agent]) => agent.agent_name)
    }
  }

  for (const [module] of present(draft.ModuleAgents)) {
    for (const [agent] of present(module.agents)) {
      if (agent.agent_type === 'generator') agent.generation_mode ??= 'text'
      if (agent.human_interaction) agent.max_consecutive_auto_reply ??= REPLY_LIMITS[agent.human_interaction].fallback
    }
  }
}
