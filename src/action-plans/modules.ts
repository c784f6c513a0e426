// Joins the strategy and the agents into the one list that the diagram and the chart are made from.
import type { FieldError } from '../contract/problem.js'
import { DEFAULT_PATTERN, type PatternName } from './patterns.js'
import type { ActionPlan, AgentDefinition } from './schemas.js'

export interface Module {
  name: string
  pattern: PatternName
  agents: AgentDefinition[]
  agentsNeeded: string[]
}

export function modulesOf(plan: ActionPlan): Module[] {
  const described = plan.WorkflowStrategy?.modules
  return (described ?? plan.ModuleAgents ?? []).map((_module, at) => ({
    name: described?.[at]?.module_name ?? `Module ${at + 1}`,
    pattern: described?.[at]?.pattern_name ?? plan.PatternSelection?.workflows[0]?.pattern_name ?? DEFAULT_PATTERN,
    agents: plan.ModuleAgents?.[at]?.agents ?? [],
    agentsNeeded: described?.[at]?.agents_needed ?? [],
  }))
}

/** Until a module has its agents, the names that it asks for stand in. */
export function seatNames({ agents, agentsNeeded }: Module): string[] {
  return agents.length > 0 ? agents.map((agent) => agent.agent_name) : [...new Set(agentsNeeded)]
}

/** What would keep the sections that are there from running, however the rest is written. */
export function gapsIn(plan: ActionPlan): FieldError[] {
  if (plan.WorkflowStrategy?.modules.length === 0) {
    return [{ path: 'WorkflowStrategy.modules', message: 'needs at least one module before it can run' }]
  }
  if (!plan.ModuleAgents) return []
  return modulesOf(plan).flatMap(({ name, agents }, at) => {
    const path = plan.ModuleAgents?.[at] ? `ModuleAgents.${at}.agents` : 'ModuleAgents'
    return agents.length > 0 ? [] : [{ path, message: `${JSON.stringify(name)} needs an agent before it can run` }]
  })
}

/** Empty when the plan compiles to a team. */
export function reasonsNotRunnable(plan: ActionPlan): FieldError[] {
  const missing = (['WorkflowStrategy', 'ModuleAgents'] as const).filter((section) => !plan[section])
  return [...missing.map((path) => ({ path, message: 'is required before the plan can run' })), ...gapsIn(plan)]
}
