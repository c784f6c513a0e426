// Moves what was written in layers into the sections of each workflow. It changes the parts, which are the check's own.
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import type { FieldError } from '../contract/problem.js'
import { completeLayerItems } from './layer-defaults.js'
import { itemsOf, type LayerItem, removeItems } from './layers.js'
import { asName, finder, isUnfilled, listAt, looseName, nameAt } from './names.js'
import { type Part, type Parts, workflowName } from './pack.js'
import { RULES_KEY } from './schemas.js'

const quote = JSON.stringify

function workflowOfItem({ workflow }: LayerItem): string {
  return workflow ? `the workflow ${quote(workflow)}` : 'the plan'
}

function isListOrBlank(value: unknown): boolean {
  return Array.isArray(value) || isBlank(value)
}

/** A workflow's own items, and then those that name none. */
function itemsFor(part: Part, items: LayerItem[]): LayerItem[] {
  const own = looseName(workflowName(part))
  const named = items.filter(({ workflow }) => workflow && looseName(workflow) === own)
  const shared = items.filter(({ workflow }) => !workflow)
  return [...named, ...shared]
}

function seatAgents({ document, origins }: Part, roster: LayerItem[]): LayerItem[] {
  const find = finder(roster, ({ name }) => name)
  const modules = listAt(document.WorkflowStrategy, 'modules')
  const teams = modules.map((module) => {
    const needed = listAt(module, 'agents_needed')
    if (needed.length === 0 && modules.length === 1) return roster
    for (const [at, name] of needed.entries()) needed[at] = find(asName(name))?.name ?? name
    return [...new Set(needed.flatMap((name) => find(asName(name)) ?? []))]
  })
  document.ModuleAgents = teams.map((team, at) => ({
    module_index: at,
    agents: team.map(({ value, path }, position) => {
      origins.set(`ModuleAgents.${at}.agents.${position}`, path)
      return { ...value }
    }),
  }))
  for (const at of modules.keys()) {
    const strategy = origins.get('WorkflowStrategy') ?? 'WorkflowStrategy'
    origins.set(`ModuleAgents.${at}.agents`, `${strategy}.modules.${at}.agents_needed`)
  }
  return teams.flat()
}

/** A generator that fills in a roster may still write `ModuleAgents`, with nobody in it. */
function namesNoAgent(modules: unknown): boolean {
  if (!Array.isArray(modules)) return isBlank(modules)
  return modules.every((module) => isRecord(module) && isUnfilled(module.agents))
}

function readRoster(parts: Parts, warnings: FieldError[]): void {
  const roster = itemsOf(parts[0].document, 'AgentRoster')
  const open = parts.filter(
    ({ document }) => isRecord(document.WorkflowStrategy) && namesNoAgent(document.ModuleAgents),
  )
  if (roster.length === 0 || open.length === 0) return
  const seated = new Set(open.flatMap((part) => seatAgents(part, itemsFor(part, roster))))
  for (const item of roster.filter((each) => !seated.has(each))) {
    const message = `is not used: no module of ${workflowOfItem(item)} takes it by its agents_needed`
    warnings.push({ path: item.path, message })
  }
  removeItems(parts[0].document, 'AgentRoster', seated)
}

function agentsOf({ document }: Part): { agent: Record<string, unknown>; name: string; path: string }[] {
  return listAt(document, 'ModuleAgents').flatMap((module, at) =>
    listAt(module, 'agents').flatMap((agent, position) =>
      isRecord(agent)
        ? { agent, name: nameAt(agent, 'agent_name'), path: `ModuleAgents.${at}.agents.${position}` }
        : [],
    ),
  )
}

/** An agent may list its tools by name alone, and the planned tool then takes that name's place. */
function giveTools(part: Part, planned: LayerItem[]): LayerItem[] {
  const agents = agentsOf(part)
  const find = finder(agents, ({ name }) => name)
  const owners = planned.map(({ value }) => find(nameAt(value, 'agent'))?.name)
  return agents.flatMap(({ agent, name, path }) => {
    const own = planned.filter((_tool, at) => owners[at] === name)
    if (own.length === 0 || !isListOrBlank(agent.agent_tools)) return []
    const tools = [...listAt(agent, 'agent_tools')]
    const places = new Map(tools.map((tool, at) => [asName(tool) || nameAt(tool, 'name'), at]))
    agent.agent_tools = tools
    return own.filter((tool) => {
      const at = places.get(tool.name) ?? tools.length
      if (isRecord(tools[at])) return false
      const { agent: _agent, ...definition } = tool.value
      tools[at] = definition
      places.set(tool.name, at)
      part.origins.set(`${path}.agent_tools.${at}`, tool.path)
      return true
    })
  })
}

function readTools(parts: Parts, warnings: FieldError[]): void {
  const planned = itemsOf(parts[0].document, 'ToolPlanning')
  const given = new Set(parts.flatMap((part) => giveTools(part, itemsFor(part, planned))))
  for (const tool of planned.filter((each) => !given.has(each))) {
    const message = `is not used: ${workflowOfItem(tool)} has no agent ${quote(nameAt(tool.value, 'agent'))} that lacks it`
    warnings.push({ path: tool.path, message })
  }
  removeItems(parts[0].document, 'ToolPlanning', given)
}

function readVariables({ document, origins }: Part): void {
  const blueprint = isBlank(document.TechnicalBlueprint) ? {} : document.TechnicalBlueprint
  if (!isRecord(blueprint) || !isListOrBlank(blueprint.global_context_variables)) return
  const variables = [...listAt(blueprint, 'global_context_variables')]
  const names = new Set(variables.map((variable) => nameAt(variable, 'name')))
  const moved = itemsOf(document, 'StateArchitecture').filter(({ name }) => !names.has(name) && names.add(name))
  for (const { value, path } of moved) {
    origins.set(`TechnicalBlueprint.global_context_variables.${variables.length}`, path)
    variables.push(value)
  }
  if (moved.length > 0) document.TechnicalBlueprint = { ...blueprint, global_context_variables: variables }
  removeItems(document, 'StateArchitecture', moved)
}

/** Rules name no workflow. Each goes to the one that has its agents; if several do, to the one that fits its list. */
function shareRules(parts: Parts): void {
  const written = listAt(parts[0].document, RULES_KEY)
  const isNested = written.some(Array.isArray)
  const sharing = parts.filter(({ origins }) => !origins.has(''))
  if (written.length === 0 || (sharing.length === 1 && !isNested)) return
  const teams = sharing.map((part) => {
    const find = finder(agentsOf(part), ({ name }) => name)
    const fit = (rule: unknown): number =>
      ['source_agent', 'target_agent'].filter((end) => find(nameAt(rule, end))).length
    return { part, fit, rules: [] as unknown[] }
  })
  for (const [group, list] of (isNested ? written : [written]).entries()) {
    const rules: unknown[] = Array.isArray(list) ? list : isBlank(list) ? [] : [list]
    const ranked = teams
      .map((team) => ({ team, fit: rules.reduce((sum: number, rule) => sum + team.fit(rule), 0) }))
      .sort((a, b) => b.fit - a.fit || a.team.rules.length - b.team.rules.length)
      .map(({ team }) => team)
    for (const [at, rule] of rules.entries()) {
      const team = ranked.reduce((best, next) => (next.fit(rule) > best.fit(rule) ? next : best))
      team.part.origins.set(`${RULES_KEY}.${team.rules.length}`, `${RULES_KEY}.${isNested ? `${group}.` : ''}${at}`)
      team.rules.push(rule)
    }
  }
  for (const { part, rules } of teams) part.document[RULES_KEY] = rules
}

export function assemble(parts: Parts, warnings: FieldError[]): void {
  readRoster(parts, warnings)
  readTools(parts, warnings)
  for (const part of parts) completeLayerItems(part, warnings)
  readVariables(parts[0])
  shareRules(parts)
}
