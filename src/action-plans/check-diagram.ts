// Checks a diagram that the author supplied. It reads participants and notes only; the service never renders it.
import { present } from './defaults.js'
import { oneLine, unescapeText } from './mermaid-text.js'
import type { Findings } from './read-sections.js'
import type { Draft } from './schemas.js'

const PATH = 'MermaidSequenceDiagram.mermaid_diagram'
const STATEMENT_END = /[\r\n]|;(?<!#\w{1,8};)/
const DECLARATION = /^(?:create )?(?:participant|actor) (.+)$/i
const ARROW = /(?:<<)?--?(?:>>?|[x)])[+-]?/
const NOT_A_MESSAGE = /^(?:%%|(?:title|loop|alt|else|opt|par|and|critical|option|break|rect|box|links?)[ :])/i

function unquoted(text: string): string {
  return oneLine(unescapeText(text.trim().replace(/^"(.*)"$/, '$1')))
}

/** Participants, as id and label in the order that Mermaid draws them, and the text of each note. */
function outline(diagram: string): { participants: [string, string][]; notes: string[] } {
  const labels = new Map<string, string>()
  const notes: string[] = []
  for (const statement of diagram
    .replace(/^[ \t]*%%.*/gm, '')
    .split(STATEMENT_END)
    .map(oneLine)) {
    const declared = DECLARATION.exec(statement)?.[1]
    const colon = statement.indexOf(':')
    if (declared) {
      const [head = '', ...alias] = declared.split(' as ')
      const id = unquoted(head.split('@{')[0] ?? '')
      labels.set(id, alias.length > 0 ? unquoted(alias.join(' as ')) : id)
    } else if (/^note /i.test(statement)) notes.push(oneLine(unescapeText(statement.slice(colon + 1))))
    else if (colon > 0 && !NOT_A_MESSAGE.test(statement)) {
      // A message introduces any participant that was not declared.
      const ends = statement.slice(0, colon).split(ARROW).map(unquoted)
      for (const id of ends.length === 2 ? ends : []) if (!labels.has(id)) labels.set(id, id)
    }
  }
  return { participants: [...labels], notes }
}

export function checkSuppliedDiagram(draft: Draft, { errors, warnings }: Findings): void {
  const diagram = draft.MermaidSequenceDiagram?.mermaid_diagram
  if (diagram === undefined) return
  const { participants, notes } = outline(diagram)
  if (!participants[0]?.includes('User')) errors.push({ path: PATH, message: 'the first participant must be User' })
  if (!participants.flat().includes('ToolExecutor')) warnings.push({ path: PATH, message: 'has no ToolExecutor' })
  else if (!participants.at(-1)?.includes('ToolExecutor')) {
    errors.push({ path: PATH, message: 'the last participant must be ToolExecutor' })
  }

  const modules = present(draft.WorkflowStrategy?.modules)
  const agentNames = draft.ModuleAgents
    ? present(draft.ModuleAgents).flatMap(([{ agents }]) => present(agents).map(([agent]) => agent.agent_name))
    : modules.flatMap(([module]) => module.agents_needed)
  const drawn = new Set(participants.flat())
  for (const name of new Set(agentNames)) {
    if (name === undefined || drawn.has(oneLine(name))) continue
    warnings.push({ path: PATH, message: `has no participant for the agent ${JSON.stringify(name)}` })
  }
  for (const [{ module_name: name }, at] of modules) {
    const numbered = new RegExp(`\\b(?:M|Module )${at + 1}\\b`, 'i')
    if (name === undefined || notes.some((note) => numbered.test(note) || note.includes(oneLine(name)))) continue
    warnings.push({ path: PATH, message: `has no note for the module ${JSON.stringify(name)}` })
  }
}
