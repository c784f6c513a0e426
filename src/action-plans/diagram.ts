// Draws an action plan as a Mermaid sequence diagram.
import type { HumanInteraction } from '../../machines/team.js'
import { escapeText } from './mermaid-text.js'
import { type Module, modulesOf } from './modules.js'
import { handoffTargets, PATTERNS } from './patterns.js'
import type { ActionPlan, AgentDefinition } from './schemas.js'

/** Mermaid's default `maxTextSize`. */
export const MERMAID_MAX_CHARACTERS = 50_000

interface Detail {
  /** A module with more handoffs shows those between neighbours, and its rule in words. */
  maxHandoffs: number
  tools: boolean
  nameCharacters: number
}

const FULL: Detail = { maxHandoffs: 100, tools: true, nameCharacters: Number.POSITIVE_INFINITY }
/** Tried in order until the text fits. The last fits for any plan within the limits. */
const REDUCED: Detail[] = [
  { ...FULL, tools: false },
  { ...FULL, tools: false, maxHandoffs: 0 },
  { maxHandoffs: 0, tools: false, nameCharacters: 40 },
  { maxHandoffs: 0, tools: false, nameCharacters: 4 },
]

const PERSON_ACTS: Record<HumanInteraction, (id: string) => string[]> = {
  none: () => [],
  context: (id) => [`${id}->>User: asks`, `User->>${id}: answers`],
  approval: (id) => [`Note over ${id}: An operator approves`, `${id}->>User: approved reply`],
  feedback: (id) => [`Note over ${id}: An operator gives feedback`, `${id}->>User: approved reply`],
  single: (id) => [`${id}->>User: one reply`],
}

interface Participant {
  id: string
  /** Absent for an agent that only `agents_needed` names so far. */
  agent: AgentDefinition | undefined
}

function label(name: string, { nameCharacters }: Detail): string {
  const characters = [...name]
  if (characters.length <= nameCharacters) return escapeText(name)
  return `${escapeText(characters.slice(0, nameCharacters).join(''))}...`
}

function moduleLines({ pattern }: Module, members: Participant[], detail: Detail): string[] {
  const types = members.map(({ agent }) => agent?.agent_type ?? 'worker')
  const targets = members.map((_member, from) => handoffTargets(pattern, types, from))
  const abridged = targets.flat().length > detail.maxHandoffs
  const last = members.at(-1)
  const lines = abridged ? [`Note over ${members[0]?.id},${last?.id}: ${PATTERNS[pattern].rule}`] : []
  for (const [from, { id, agent }] of members.entries()) {
    for (const tool of detail.tools ? (agent?.agent_tools ?? []) : []) {
      lines.push(`${id}->>ToolExecutor: ${escapeText(tool.name)}()`)
    }
    lines.push(...PERSON_ACTS[agent?.human_interaction ?? 'none'](id))
    for (const to of targets[from] ?? []) {
      if (abridged && to !== from + 1) continue
      lines.push(to > from ? `${id}->>${members[to]?.id}: hands off` : `${id}-->>${members[to]?.id}: hands back`)
    }
  }
  if (last && PATTERNS[pattern].endsAtOperator) lines.push(`Note over ${last.id}: May hand to an operator`)
  return lines
}

function draw(modules: Module[], detail: Detail): string {
  // Ids are ours and names are only labels, so a name may be `end` or `User`.
  const ids = new Map<string, string>()
  const body: string[] = []
  const legend: string[] = []
  let previous: Participant | undefined
  for (const [at, module] of modules.entries()) {
    const names = module.agents.length > 0 ? module.agents.map((agent) => agent.agent_name) : module.agentsNeeded
    const members = [...new Set(names)].map((name, position): Participant => {
      const id = ids.get(name) ?? `A${ids.size + 1}`
      ids.set(name, id)
      return { id, agent: module.agents[position] }
    })
    const title = `M${at + 1}: ${label(module.name, detail)}`
    legend.push(title)
    body.push(`Note over User,ToolExecutor: ${title} (${module.pattern})`)
    if (members[0]) {
      body.push(previous ? `${previous.id}->>${members[0].id}: module done` : `User->>${members[0].id}: message`)
    }
    body.push(...moduleLines(module, members, detail))
    // A module may end at any agent; the arrow leaves from the one that its pattern leads to.
    const returnsToFirst = members.length > 1 && PATTERNS[module.pattern] === PATTERNS.Star
    previous = members.at(returnsToFirst ? 0 : -1) ?? previous
  }
  return [
    'sequenceDiagram',
    'participant User',
    ...[...ids].map(([name, id]) => `participant ${id} as ${label(name, detail)}`),
    'participant ToolExecutor',
    ...body,
    ...(legend.length > 0 ? [`Note over User,ToolExecutor: Legend<br/>${legend.join('<br/>')}`] : []),
  ].join('\n  ')
}

export function drawDiagram(plan: ActionPlan): string {
  const modules = modulesOf(plan)
  let diagram = draw(modules, FULL)
  for (const detail of REDUCED) {
    if (diagram.length > MERMAID_MAX_CHARACTERS) diagram = draw(modules, detail)
  }
  return diagram
}
