// Generators leave out of a layer what a section requires. Such a gap gets a default and a warning.
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import type { FieldError } from '../contract/problem.js'
import { isLayer } from './layers.js'
import { asName, listAt, nameAt } from './names.js'
import { type Part, relocated } from './pack.js'
import { MAX_PURPOSE_CHARACTERS } from './schemas.js'

type Fields = Record<string, unknown>
type Warn = (key: string, message: string) => void

const quote = JSON.stringify

function snakeCase(name: string, position: number): string {
  const spaced = name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
  const words =
    spaced
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('_') ?? String(position + 1)
  return /^\d/.test(words) ? `tool_${words}` : words
}

function completeTool(tool: Fields, position: number, warn: Warn): Fields {
  const written = nameAt(tool, 'name')
  if (!written) return tool
  const name = snakeCase(written, position)
  if (name !== written) warn('name', `is not in snake_case, so it is read as ${quote(name)}`)
  const isMissing = isBlank(tool.purpose)
  const description = nameAt(tool, 'description')
  if (isMissing) warn('purpose', `is missing, so the tool's ${description ? 'description' : 'name'} stands in`)
  const purpose = isMissing ? description || written : tool.purpose
  const characters = [...asName(purpose)]
  if (characters.length <= MAX_PURPOSE_CHARACTERS) return { ...tool, name, purpose }
  warn('purpose', `is over ${MAX_PURPOSE_CHARACTERS} characters, and is cut`)
  return { ...tool, name, purpose: `${characters.slice(0, MAX_PURPOSE_CHARACTERS - 1).join('')}…` }
}

function completeAgent(agent: Fields, module: unknown, warn: Warn): void {
  if (isBlank(agent.human_interaction)) {
    agent.human_interaction = 'context'
    warn('human_interaction', 'is missing, and is read as context')
  }
  if (isBlank(agent.objective)) {
    const description = nameAt(module, 'module_description')
    agent.objective = description || nameAt(module, 'module_name') || agent.agent_name
    warn('objective', `is missing, so its module's ${description ? 'description' : 'name'} stands in`)
  }
}

/** Completes the agents and tools that came from a layer. Those written in `ModuleAgents` stay as they are. */
export function completeLayerItems(part: Part, warnings: FieldError[]): void {
  const { document } = part
  function warnerAt(path: string): Warn | null {
    const origin = relocated(part, { path, message: '' }).path
    if (!isLayer(origin.split('.')[0] ?? '')) return null
    return (key, message) => void warnings.push({ path: `${origin}.${key}`, message })
  }
  const renamed = new Map<string, unknown>()
  for (const [at, module] of listAt(document, 'ModuleAgents').entries()) {
    for (const [seat, agent] of listAt(module, 'agents').entries()) {
      if (!isRecord(agent)) continue
      const path = `ModuleAgents.${at}.agents.${seat}`
      const warnOfAgent = warnerAt(path)
      if (warnOfAgent) completeAgent(agent, listAt(document.WorkflowStrategy, 'modules')[at], warnOfAgent)
      if (!Array.isArray(agent.agent_tools)) continue
      agent.agent_tools = listAt(agent, 'agent_tools').map((written, position) => {
        const warn = warnerAt(`${path}.agent_tools.${position}`)
        const tool = typeof written === 'string' ? { name: written } : written
        if (!warn || !isRecord(tool)) return written
        const completed = completeTool(tool, position, warn)
        renamed.set(nameAt(tool, 'name'), completed.name)
        return completed
      })
    }
  }
  for (const component of listAt(document.TechnicalBlueprint, 'ui_components')) {
    const name = renamed.get(nameAt(component, 'tool'))
    if (name && isRecord(component)) component.tool = name
  }
}
