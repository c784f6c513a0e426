// Compiles an action plan to a statechart: a state per module, and within it a state per agent.
import { createMachine, type StateValue, transition } from 'xstate'
import type { Agent, HandoffRule, Team, Turn } from '../../machines/team.js'
import { describeErrors } from '../contract/problem.js'
import { type Module, reasonsNotRunnable } from './modules.js'
import { leavesAfterReply, type Move, turnAfterDone, turnAfterOnlyReply, type Workflow, workflowOf } from './moves.js'
import { PATTERNS } from './patterns.js'
import { type ActionPlan, type AgentDefinition, REPLY_LIMITS } from './schemas.js'

/** Plain JSON that `createMachine` takes. It has no guards or actions to implement. */
export interface ChartConfig {
  id?: string
  description: string
  type?: 'final'
  initial?: string
  meta?: Record<string, string | number | HandoffRule[]>
  on?: Record<string, string>
  states?: Record<string, ChartConfig>
}

const CHART_ID = 'action_plan'
const FINISHED = 'finished'
const OPERATOR = 'operator'
const DONE = 'agent.done'
const REPLY_SENT = 'reply.sent'

/** XState reads `.`, `#` and `*` as syntax. The position makes a key unique, and the name only readable. */
function stateKey(prefix: string, position: number, name: string): string {
  return [`${prefix}${position + 1}`, ...(name.slice(0, 40).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join('_')
}

function moduleKey(modules: Module[], at: number): string {
  const module = modules[at]
  return module ? stateKey('M', at, module.name) : FINISHED
}

/** The name is part of the event type, so the chart needs no guard. Different names give different types. */
function handoffEvent(to: string): string {
  const escaped = to.replace(/[^\p{L}\p{M}\p{N}_-]/gu, (char) => `{${char.codePointAt(0)?.toString(16)}}`)
  return `agent.handoff.${escaped}`
}

function replyLimitOf(workflow: Workflow, turn: Turn, agent: AgentDefinition): number {
  const limit = agent.max_consecutive_auto_reply ?? REPLY_LIMITS[agent.human_interaction].fallback
  // A `single` agent that keeps the turn would otherwise escalate at the client's next message.
  const converses = agent.human_interaction === 'single' && !leavesAfterReply(workflow, turn)
  return converses && limit === REPLY_LIMITS.single.fallback ? REPLY_LIMITS.context.fallback : limit
}

function agentKey(modules: Module[], { module, agent }: Turn): string {
  return stateKey('A', agent, modules[module]?.agents[agent]?.agent_name ?? '')
}

function handoffRule({ to, condition }: Move): HandoffRule {
  if (to === 'client' || to === 'end') return { action: to === 'end' ? 'finish' : 'wait', to: null, condition }
  return { action: 'handoff', to: to === OPERATOR ? to : to.name, condition }
}

function rulesAt({ moves }: Workflow, { module, agent }: Turn): HandoffRule[] {
  return (moves[module]?.[agent] ?? []).map(handoffRule)
}

/** An agent's state, and beside it the state in which it waits for an operator, if it may call one. */
function agentStates(workflow: Workflow, turn: Turn, agent: AgentDefinition): [string, ChartConfig][] {
  const { modules, moves, isRuled } = workflow
  const { agent_name, agent_type, human_interaction, objective } = agent
  const key = agentKey(modules, turn)
  function target(to: Turn | null): string {
    if (to?.module === turn.module) return agentKey(modules, to)
    const module = `#${CHART_ID}.${to ? moduleKey(modules, to.module) : FINISHED}`
    return to?.agent ? `${module}.${agentKey(modules, to)}` : module
  }
  const on: Record<string, string> = {}
  const operatorKey = isRuled ? `${OPERATOR}_${key}` : OPERATOR
  for (const { to } of moves[turn.module]?.[turn.agent] ?? []) {
    if (typeof to === 'object') on[handoffEvent(to.name)] = target(to)
    else if (to === OPERATOR) on[handoffEvent(OPERATOR)] = operatorKey
  }
  if (isRuled) on[DONE] = target(turnAfterDone(workflow, turn))
  if (leavesAfterReply(workflow, turn)) on[REPLY_SENT] = target(turnAfterOnlyReply(workflow, turn))
  const rules = isRuled && { handoff_rules: rulesAt(workflow, turn) }
  const limit = replyLimitOf(workflow, turn, agent)
  const meta = { agent_name, agent_type, human_interaction, max_consecutive_auto_reply: limit, ...rules }
  const states: [string, ChartConfig][] = [[key, { description: `${agent_name}: ${objective}`, meta, on }]]
  if (on[handoffEvent(OPERATOR)] === operatorKey) {
    states.push([operatorKey, { description: 'The dialog is escalated to a person.', on: { 'operator.release': key } }])
  }
  return states
}

function moduleState(workflow: Workflow, module: number): ChartConfig {
  const { modules, isRuled } = workflow
  const { name, pattern, agents } = modules[module] as Module
  return {
    description: `${name} (${pattern}). ${isRuled ? "The plan's rules say who hands to whom." : PATTERNS[pattern].rule}`,
    initial: agentKey(modules, { module, agent: 0 }),
    on: { [DONE]: moduleKey(modules, module + 1) },
    states: Object.fromEntries(agents.flatMap((each, agent) => agentStates(workflow, { module, agent }, each))),
  }
}

export function compileChart(actionPlan: ActionPlan): ChartConfig {
  const reasons = reasonsNotRunnable(actionPlan)
  if (reasons.length > 0) throw new Error(`The action plan cannot be compiled: ${describeErrors(reasons)}`)
  const workflow = workflowOf(actionPlan)
  const { modules } = workflow
  const states = modules.map((_module, at) => [moduleKey(modules, at), moduleState(workflow, at)])
  return {
    id: CHART_ID,
    description: `${actionPlan.WorkflowStrategy?.workflow_name}: which agent is in turn.`,
    initial: moduleKey(modules, 0),
    states: { ...Object.fromEntries(states), [FINISHED]: { type: 'final', description: 'Every module is done.' } },
  }
}

/** One agent's place in the chart. The moves that every message needs are asked of the chart once. */
interface Seat {
  turn: Turn
  value: StateValue
  agent: Agent
  replyLimit: number
  afterReply?: Turn | null
  allowed?: string[]
}

function seatsOf(workflow: Workflow): Seat[][] {
  const { modules, isRuled } = workflow
  return modules.map(({ name, agents }, module) =>
    agents.map((agent, position) => ({
      turn: { module, agent: position },
      value: { [moduleKey(modules, module)]: stateKey('A', position, agent.agent_name) },
      replyLimit: replyLimitOf(workflow, { module, agent: position }, agent),
      agent: {
        agent_name: agent.agent_name,
        agent_type: agent.agent_type,
        objective: agent.objective,
        module_index: module,
        module_name: name,
        human_interaction: agent.human_interaction,
        generation_mode: agent.generation_mode,
        agent_tools: agent.agent_tools,
        ...(isRuled && { handoff_rules: rulesAt(workflow, { module, agent: position }) }),
      },
    })),
  )
}

export function createTeam(name: string, version: number, actionPlan: ActionPlan): Team {
  const machine = createMachine(compileChart(actionPlan))
  const workflow = workflowOf(actionPlan)
  const seats = seatsOf(workflow)
  const turns = new Map(seats.flat().map(({ value, turn }) => [JSON.stringify(value), turn]))

  function seatAt(turn: Turn): Seat {
    const seat = seats[turn.module]?.[turn.agent]
    if (seat) return seat
    throw new RangeError(`Version ${version} of ${name} has no agent ${turn.agent} in module ${turn.module}`)
  }

  /** Where the chart goes: an agent's turn (the seat's own if the event is refused), an operator, or its end. */
  function send(seat: Seat, type: string): Turn | typeof OPERATOR | null {
    const [next] = transition(machine, machine.resolveState({ value: seat.value, context: {} }), { type })
    return next.status === 'done' ? null : (turns.get(JSON.stringify(next.value)) ?? OPERATOR)
  }

  function advanceTurn(seat: Seat, type: string): Turn | null {
    const next = send(seat, type)
    return next === OPERATOR ? seat.turn : next
  }

  function handOff(turn: Turn, to: string): Turn | typeof OPERATOR | 'refused' {
    const seat = seatAt(turn)
    const next = send(seat, handoffEvent(to))
    return next === null || next === seat.turn ? 'refused' : next
  }

  return {
    name,
    version,
    size: turns.size,
    firstTurn: { module: 0, agent: 0 },
    agentAt: (turn) => seatAt(turn).agent,
    replyLimitAt: (turn) => seatAt(turn).replyLimit,
    handOff,
    allowedHandoffs(turn: Turn): string[] {
      const seat = seatAt(turn)
      const candidates = new Set(rulesAt(workflow, turn).flatMap(({ to }) => to ?? []))
      seat.allowed ??= [...candidates].filter((to) => handOff(turn, to) !== 'refused')
      return [...seat.allowed]
    },
    finishModule: (turn) => advanceTurn(seatAt(turn), DONE),
    afterReply(turn: Turn): Turn | null {
      const seat = seatAt(turn)
      if (seat.afterReply === undefined) seat.afterReply = advanceTurn(seat, REPLY_SENT)
      return seat.afterReply === seat.turn ? turn : seat.afterReply
    },
  }
}
