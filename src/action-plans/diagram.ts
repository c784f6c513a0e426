// Draws an action plan as a Mermaid sequence diagram.
import type { HumanInteraction } from '../../machines/team.js'
import { escapeText, oneLine } from './mermaid-text.js'
import { type Module, seatNames } from './modules.js'
import { hasPresentSemantics, leavesAfterReply, type Move, turnAfterDone, type Workflow, workflowOf } from './moves.js'
import { PATTERNS } from './patterns.js'
import { type ActionPlan, OTHERS_KEY } from './schemas.js'

/** Mermaid's default `maxTextSize`. */
export const MERMAID_MAX_CHARACTERS = 50_000

interface Detail {
  /** A module with more handoffs shows those between neighbours, and its rule in words. */
  maxHandoffs: number
  tools: boolean
  nameCharacters: number
  conditionCharacters: number
}

const FULL: Detail = { maxHandoffs: 100, tools: true, nameCharacters: Infinity, conditionCharacters: Infinity }
const ABRIDGED: Detail = { ...FULL, tools: false, maxHandoffs: 0 }
/** Tried in order until the text fits. The last fits for any plan within the limits. */
const REDUCED: Detail[] = [
  { ...FULL, tools: false },
  { ...FULL, tools: false, conditionCharacters: 40 },
  ABRIDGED,
  { ...ABRIDGED, nameCharacters: 40 },
  { ...ABRIDGED, nameCharacters: 4 },
]
/** Mermaid widens the whole diagram to fit its longest line. */
const CONDITION_LINE = /\S.{0,47}(?= |$)|\S{1,48}/gu

const PERSON_ACTS: Record<HumanInteraction, (id: string) => string[]> = {
  none: () => [],
  context: (id) => [`${id}->>User: asks`, `User->>${id}: answers`],
  approval: (id) => [`Note over ${id}: An operator approves`, `${id}->>User: approved reply`],
  feedback: (id) => [`Note over ${id}: An operator gives feedback`, `${id}->>User: approved reply`],
  single: (id) => [`${id}->>User: one reply`],
}

interface Sheet {
  detail: Detail
  /** Ids are ours and names are only labels, so a name may be `end` or `User`. */
  idOf(name: string): string
}

function shortened(text: string, maxCharacters: number): string {
  const characters = [...text]
  return characters.length <= maxCharacters ? text : `${characters.slice(0, maxCharacters).join('')}...`
}

function label(name: string, { nameCharacters }: Detail): string {
  return escapeText(shortened(name, nameCharacters))
}

function guard(condition: string | null, { conditionCharacters }: Detail): string {
  const lines = oneLine(shortened(condition ?? '', conditionCharacters)).match(CONDITION_LINE)
  return lines ? ` [${lines.map(escapeText).join('<br/>')}]` : ''
}

function moveLine(id: string, { to, condition }: Move, isBack: boolean, { detail, idOf }: Sheet): string {
  const when = guard(condition, detail)
  if (to === 'client') return `${id}-->>User: waits for the client${when}`
  if (to === 'operator') return `Note over ${id}: May hand to an operator${when}`
  if (to === 'end') return `Note over ${id}: Ends the plan when done${when}`
  return isBack ? `${id}-->>${idOf(to.name)}: hands back${when}` : `${id}->>${idOf(to.name)}: hands off${when}`
}

function moduleLines(workflow: Workflow, at: number, sheet: Sheet): string[] {
  const { modules, isRuled, moves } = workflow
  const module = modules[at] as Module
  const ids = seatNames(module).map(sheet.idOf)
  const counted = moves[at]?.flat().filter(({ to }) => isRuled || to !== 'operator') ?? []
  const abridged = counted.length > sheet.detail.maxHandoffs
  const rule = isRuled ? 'Too many handoff rules to draw.' : PATTERNS[module.pattern].rule
  const lines = abridged ? [`Note over ${ids[0]},${ids.at(-1)}: ${rule}`] : []
  for (const [from, id] of ids.entries()) {
    const agent = module.agents[from]
    for (const tool of sheet.detail.tools ? (agent?.agent_tools ?? []) : []) {
      lines.push(`${id}->>ToolExecutor: ${escapeText(tool.name)}()`)
    }
    const mode = agent?.human_interaction ?? 'none'
    const keepsTurn = mode === 'single' && !leavesAfterReply(workflow, { module: at, agent: from })
    lines.push(...PERSON_ACTS[keepsTurn ? 'context' : mode](id))
    for (const move of abridged && isRuled ? [] : (moves[at]?.[from] ?? [])) {
      const seat = typeof move.to === 'object' ? move.to : null
      if (abridged && seat && (seat.module !== at || seat.agent !== from + 1)) continue
      lines.push(moveLine(id, move, seat !== null && (seat.module - at || seat.agent - from) < 0, sheet))
    }
  }
  return lines
}

/** The lines of one workflow, and its modules' titles for the legend. */
function workflowLines(workflow: Workflow, sheet: Sheet): { lines: string[]; titles: string[] } {
  const lines: string[] = []
  const titles: string[] = []
  let previous: string | null = 'User'
  for (const [at, module] of workflow.modules.entries()) {
    const ids = seatNames(module).map(sheet.idOf)
    const title = `M${at + 1}: ${label(module.name, sheet.detail)}`
    titles.push(title)
    lines.push(`Note over User,ToolExecutor: ${title} (${module.pattern})`)
    if (ids.length === 0) continue
    if (previous) lines.push(`${previous}->>${ids[0]}: ${previous === 'User' ? 'message' : 'module done'}`)
    lines.push(...moduleLines(workflow, at, sheet))
    // A module may end at any agent; the arrow leaves from the one that its pattern leads to.
    const leaving = ids.filter((_id, agent) => {
      const next = turnAfterDone(workflow, { module: at, agent })
      return next?.module === at + 1 && next.agent === 0
    })
    previous = leaving.at(PATTERNS[module.pattern] === PATTERNS.Star ? 0 : -1) ?? null
  }
  return { lines, titles }
}

function draw(workflows: [name: string, Workflow][], detail: Detail): string {
  const ids = new Map<string, string>()
  function idOf(name: string): string {
    const id = ids.get(name) ?? `A${ids.size + 1}`
    ids.set(name, id)
    return id
  }
  // A rule may point ahead, and the participants stand in the order of their modules.
  for (const [, { modules }] of workflows) for (const name of modules.flatMap(seatNames)) idOf(name)
  const body: string[] = []
  const legend: string[] = []
  for (const [at, [name, workflow]] of workflows.entries()) {
    const heading = `Workflow ${label(name, detail)} (${at === 0 ? 'runs' : 'does not run'})`
    const headings = workflows.length > 1 ? [heading] : []
    const { lines, titles } = workflowLines(workflow, { detail, idOf })
    body.push(...headings.map((text) => `Note over User,ToolExecutor: ${text}`), ...lines)
    legend.push(...headings, ...titles)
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
  const plans = [plan, ...((hasPresentSemantics(plan) && plan[OTHERS_KEY]) || [])]
  const workflows = plans.map((each): [string, Workflow] => [
    each.WorkflowStrategy?.workflow_name ?? '',
    workflowOf(each),
  ])
  let diagram = draw(workflows, FULL)
  for (const detail of REDUCED) {
    if (diagram.length > MERMAID_MAX_CHARACTERS) diagram = draw(workflows, detail)
  }
  return diagram
}
