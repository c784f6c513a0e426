// Where each agent may send the turn: by the plan's rules, or else by the patterns. The diagram and the chart share it.
import type { Turn } from '../../machines/team.js'
import type { FieldError } from '../contract/problem.js'
import { type Module, modulesOf, seatNames } from './modules.js'
import { handoffTargets, PATTERNS } from './patterns.js'
import type { Findings } from './read-sections.js'
import { type Exit, type Rule, readRules } from './rules.js'
import { type ActionPlan, RULES_KEY, SEMANTICS, SEMANTICS_KEY } from './schemas.js'

interface Seat extends Turn {
  name: string
}

export interface Move {
  to: Seat | Exit
  condition: string | null
}

export interface Workflow {
  modules: Module[]
  /** Whether `handoff_rules` stand in for the patterns. */
  isRuled: boolean
  /** By module, then by agent. */
  moves: Move[][][]
}

/** Of one agent's seats: the one in this module, or else the next, or else the last before it. */
function nearest(seats: Seat[], from: Seat): Seat | undefined {
  return seats.find(({ module }) => module >= from.module) ?? seats.at(-1)
}

function ruledMoves(from: Seat, seats: Seat[], rules: Rule[]): Move[] {
  return rules
    .filter((rule) => rule.from === from.name)
    .flatMap(({ to, condition }) => {
      if (typeof to === 'string') return { to, condition }
      const own = seats.filter(({ name }) => name === to.agent)
      return { to: nearest(own, from) as Seat, condition }
    })
}

/** The seats of the one-agent modules of the same pattern around this one, or the module's own if it has more. */
function neighbourhood(at: number, modules: Module[], seats: Seat[][]): Seat[] {
  const joins = (other: number): boolean =>
    seats[other]?.length === 1 && modules[other]?.pattern === modules[at]?.pattern
  let first = at
  let last = at
  while (joins(at) && joins(first - 1)) first--
  while (joins(at) && joins(last + 1)) last++
  return seats.slice(first, last + 1).flat()
}

function patternMoves(from: Seat, group: Seat[], modules: Module[]): Move[] {
  const { pattern } = modules[from.module] as Module
  const types = group.map(({ module, agent }) => modules[module]?.agents[agent]?.agent_type ?? 'worker')
  const allowed = handoffTargets(pattern, types, group.indexOf(from)).map((to) => group[to] as Seat)
  const escalates = PATTERNS[pattern].endsAtOperator && group.findLast(({ module }) => module === from.module) === from
  // A handoff names its target, so each name leads to one place.
  const names = new Set(allowed.map(({ name }) => name))
  names.delete(from.name)
  if (escalates) names.delete('operator')
  const seatsOf = (wanted: string): Seat[] => allowed.filter(({ name }) => name === wanted)
  const targets = [...names].map((name): Move['to'] => nearest(seatsOf(name), from) as Seat)
  return [...targets, ...(escalates ? ['operator' as const] : [])].map((to) => ({ to, condition: null }))
}

/** A document stored by 0.1 has no mark. It was approved with handoffs inside modules only, and keeps to those. */
export function hasPresentSemantics(plan: ActionPlan): boolean {
  return plan[SEMANTICS_KEY] === SEMANTICS
}

export function workflowOf(plan: ActionPlan, found: Findings = { errors: [], warnings: [] }): Workflow {
  const modules = modulesOf(plan)
  const seats = modules.map((each, module) => seatNames(each).map((name, agent): Seat => ({ module, agent, name })))
  const everySeat = seats.flat()
  const names = everySeat.map(({ name }) => name)
  const crossesModules = hasPresentSemantics(plan)
  const rules = crossesModules ? readRules(plan[RULES_KEY], names, found) : []
  const isRuled = rules.length > 0
  const moves = seats.map((own, at) => {
    const group = crossesModules ? neighbourhood(at, modules, seats) : own
    return own.map((seat) => (isRuled ? ruledMoves(seat, everySeat, rules) : patternMoves(seat, group, modules)))
  })
  return { modules, isRuled, moves }
}

function ownRules({ isRuled, moves }: Workflow, { module, agent }: Turn): Move[] {
  return isRuled ? (moves[module]?.[agent] ?? []) : []
}

/** Where `agent.done` leads: by the agent's rules, or else to the next module. Null is the end of the plan. */
export function turnAfterDone(workflow: Workflow, turn: Turn): Turn | null {
  const rules = ownRules(workflow, turn)
  // `agent.done` is the only way to the end, while an agent can also be reached by a handoff.
  if (rules.some(({ to }) => to === 'end')) return null
  const ruled = rules.find(({ to, condition }) => condition === null && typeof to === 'object')?.to
  if (typeof ruled === 'object') return ruled
  return workflow.modules[turn.module + 1] ? { module: turn.module + 1, agent: 0 } : null
}

function passesTurn({ to, condition }: Move): boolean {
  return condition === null && (typeof to === 'object' || to === 'end')
}

/** A `single` agent whose rules all leave it a choice keeps the turn, or it could never make that choice. */
export function leavesAfterReply(workflow: Workflow, turn: Turn): boolean {
  const rules = ownRules(workflow, turn)
  const isSingle = workflow.modules[turn.module]?.agents[turn.agent]?.human_interaction === 'single'
  return isSingle && (rules.length === 0 || rules.some(passesTurn))
}

/** Where the reply of an agent that then leaves leads: by its first rule with no condition, or else to the next in line. */
export function turnAfterOnlyReply(workflow: Workflow, { module, agent }: Turn): Turn | null {
  const { modules } = workflow
  const ruled = ownRules(workflow, { module, agent }).find(passesTurn)?.to
  if (ruled) return typeof ruled === 'object' ? ruled : null
  if (modules[module]?.agents[agent + 1]) return { module, agent: agent + 1 }
  return modules[module + 1] ? { module: module + 1, agent: 0 } : null
}

/** The turn has passed before such an agent could follow any other rule. */
export function unfollowedRules(workflow: Workflow): FieldError[] {
  return workflow.modules.flatMap(({ agents }, module) =>
    agents.flatMap(({ agent_name: name }, agent) => {
      const turn = { module, agent }
      if (!leavesAfterReply(workflow, turn) || ownRules(workflow, turn).length < 2) return []
      const message = `${JSON.stringify(name)} is single, so its reply follows its first rule with no condition, and never its other rules`
      return { path: RULES_KEY, message }
    }),
  )
}

/** Rules replace the patterns whole, so one that was forgotten can leave an agent out. */
export function unreachedAgents(workflow: Workflow): FieldError[] {
  const { modules, isRuled, moves } = workflow
  if (!isRuled || modules.some(({ agents }) => agents.length === 0)) return []
  const reached = new Map<string, Turn>([['0.0', { module: 0, agent: 0 }]])
  const unreached = new Set(modules.flatMap(seatNames))
  for (const turn of reached.values()) {
    const agent = modules[turn.module]?.agents[turn.agent]
    unreached.delete(agent?.agent_name ?? '')
    const onward = [
      ...(moves[turn.module]?.[turn.agent] ?? []).map(({ to }) => to),
      turnAfterDone(workflow, turn),
      leavesAfterReply(workflow, turn) ? turnAfterOnlyReply(workflow, turn) : null,
    ]
    for (const next of onward) if (next && typeof next === 'object') reached.set(`${next.module}.${next.agent}`, next)
  }
  const message = (name: string): string => `no chain of rules leads to ${JSON.stringify(name)}, so it never has a turn`
  return [...unreached].map((name) => ({ path: RULES_KEY, message: message(name) }))
}
