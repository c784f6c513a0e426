// Rules that span fields. Each passes over values that failed their schema, which have an error already.
import { type PatternFields, present } from './defaults.js'
import { patternId } from './patterns.js'
import type { Findings } from './read-sections.js'
import { type Draft, REPLY_LIMITS, VARIABLE_TYPES } from './schemas.js'

type DraftModuleAgents = NonNullable<NonNullable<Draft['ModuleAgents']>[number]>
type DraftAgent = NonNullable<NonNullable<DraftModuleAgents['agents']>[number]>

const quote = JSON.stringify

function checkPattern({ pattern_id: id, pattern_name: name }: PatternFields, path: string, found: Findings): void {
  if (!id || !name || id === patternId(name)) return
  found.errors.push({ path: `${path}.pattern_id`, message: `is ${id}, but ${name} is pattern ${patternId(name)}` })
}

function checkPosition(index: number | undefined, at: number, path: string, found: Findings): void {
  if (index === undefined || index === at) return
  found.errors.push({ path: `${path}.module_index`, message: `must be ${at}: modules count 0, 1, 2 in order` })
}

function checkWorkflows({ PatternSelection: selection }: Draft, found: Findings): void {
  const count = selection?.workflows?.length ?? 0
  if (count > 1 && selection?.is_multi_workflow === false) {
    const message = `must be true, since there are ${count} workflows`
    found.errors.push({ path: 'PatternSelection.is_multi_workflow', message })
  }
  for (const [workflow, at] of present(selection?.workflows)) {
    checkPattern(workflow, `PatternSelection.workflows.${at}`, found)
  }
}

function checkModules(draft: Draft, found: Findings): void {
  for (const [module, at] of present(draft.WorkflowStrategy?.modules)) {
    const path = `WorkflowStrategy.modules.${at}`
    checkPosition(module.module_index, at, path, found)
    checkPattern(module, path, found)
    if (!draft.ModuleAgents || !module.agents_needed) continue
    const defined = present(draft.ModuleAgents[at]?.agents).map(([agent]) => agent.agent_name)
    for (const [name, position] of present(module.agents_needed)) {
      if (defined.includes(name)) continue
      const message = `${quote(name)} is not among this module's agents in ModuleAgents`
      found.warnings.push({ path: `${path}.agents_needed.${position}`, message })
    }
    for (const [position, name] of defined.entries()) {
      if (name === undefined || module.agents_needed.includes(name)) continue
      const message = `${quote(name)} is not in this module's agents_needed`
      found.warnings.push({ path: `ModuleAgents.${at}.agents.${position}.agent_name`, message })
    }
  }
}

function hasUiTool(agent: DraftAgent, draft: Draft): boolean {
  const tools = present(agent.agent_tools).map(([tool]) => tool)
  if (tools.some((tool) => tool.interaction_mode !== 'none')) return true
  const names = new Set(tools.map((tool) => tool.name))
  return present(draft.TechnicalBlueprint?.ui_components).some(
    ([component]) => component.agent === agent.agent_name && component.tool && names.has(component.tool),
  )
}

function checkAgent(agent: DraftAgent, path: string, draft: Draft, { errors, warnings }: Findings): void {
  const { agent_type: type, human_interaction: mode, max_consecutive_auto_reply: limit } = agent
  if (agent.generation_mode && type && type !== 'generator') {
    errors.push({
      path: `${path}.generation_mode`,
      message: `is only for a generator, and this agent's type is ${type}`,
    })
  }
  if (mode && typeof limit === 'number') {
    const { min, max } = REPLY_LIMITS[mode]
    if (limit < min || limit > max) {
      const message = `is ${limit}, and ${min === max ? min : `${min} to ${max}`} is usual for human_interaction ${mode}`
      warnings.push({ path: `${path}.max_consecutive_auto_reply`, message })
    }
  }
  if (mode === 'approval' && !hasUiTool(agent, draft)) {
    const message = 'an approval agent should have a UI tool: one whose interaction_mode is inline or artifact'
    warnings.push({ path: `${path}.agent_tools`, message })
  }
}

function checkAgents(draft: Draft, found: Findings): void {
  const moduleCount = draft.WorkflowStrategy?.modules?.length ?? Number.POSITIVE_INFINITY
  for (const [{ module_index: index, agents }, at] of present(draft.ModuleAgents)) {
    const path = `ModuleAgents.${at}`
    if (index !== undefined && index >= moduleCount) {
      found.errors.push({ path: `${path}.module_index`, message: `WorkflowStrategy has no module ${index}` })
    } else checkPosition(index, at, path, found)
    for (const [agent, position] of present(agents)) {
      const name = agent.agent_name
      if (name !== undefined && agents?.slice(0, position).some((earlier) => earlier?.agent_name === name)) {
        const message = `this module already has an agent called ${quote(name)}`
        found.errors.push({ path: `${path}.agents.${position}.agent_name`, message })
      }
      checkAgent(agent, `${path}.agents.${position}`, draft, found)
    }
  }
}

function checkUiComponents(draft: Draft, { warnings }: Findings): void {
  const modules = draft.WorkflowStrategy?.modules
  const team = present(draft.ModuleAgents).flatMap(([{ agents }, at]) =>
    present(agents).map(([agent]) => ({
      name: agent.agent_name,
      moduleName: modules?.[at]?.module_name,
      tools: new Set(agent.agent_tools?.map((tool) => tool?.name)),
    })),
  )
  for (const [{ module_name: moduleName, agent, tool }, at] of present(draft.TechnicalBlueprint?.ui_components)) {
    const path = `TechnicalBlueprint.ui_components.${at}`
    const moduleIsKnown = modules?.some((module) => module?.module_name === moduleName)
    if (moduleName && moduleIsKnown === false) {
      warnings.push({ path: `${path}.module_name`, message: `no module is called ${quote(moduleName)}` })
    }
    if (!draft.ModuleAgents) continue
    const inModule = moduleIsKnown ? team.filter((member) => member.moduleName === moduleName) : team
    const named = inModule.filter((member) => member.name === agent)
    if (agent && named.length === 0) {
      const where = moduleIsKnown ? ` of ${quote(moduleName)}` : ''
      warnings.push({ path: `${path}.agent`, message: `no agent${where} is called ${quote(agent)}` })
    }
    if (tool && !(named.length > 0 ? named : team).some((member) => member.tools.has(tool))) {
      const owner = named.length > 0 ? `${quote(agent)} has no` : 'no agent has a'
      warnings.push({ path: `${path}.tool`, message: `${owner} tool called ${quote(tool)}` })
    }
  }
}

function checkVariables(draft: Draft, { warnings }: Findings): void {
  for (const [{ type }, at] of present(draft.TechnicalBlueprint?.global_context_variables)) {
    if (!type || VARIABLE_TYPES.includes(type)) continue
    const message = `${quote(type)} is not one of ${VARIABLE_TYPES.join(', ')}, and is kept`
    warnings.push({ path: `TechnicalBlueprint.global_context_variables.${at}.type`, message })
  }
}

export function crossCheck(draft: Draft, found: Findings): void {
  checkWorkflows(draft, found)
  checkModules(draft, found)
  checkAgents(draft, found)
  checkVariables(draft, found)
  checkUiComponents(draft, found)
}
