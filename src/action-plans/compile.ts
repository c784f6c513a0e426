// Compiles an action plan to a statechart: a state per module, and within it a state per agent.
import { createMachine, type StateValue, transition } from 'xstate'
import type { Agent, Team, Turn } from '../../machines/team.js'
import { describeErrors } from '../contract/problem.js'
import { type Module, modulesOf, reasonsNotRunnable } from './modules.js'
import { handoffTargets, PATTERNS } from './patterns.js'
import { type ActionPlan, type AgentDefinition, REPLY_LIMITS } from './schemas.js'

/** Plain JSON that `createMachine` takes. It has no guards or actions to implement. */
export interface ChartConfig {
  id?: string
  description: string
  type?: 'final'
  initial?: string
  meta?: Record<string, string | number>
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
export function handoffEvent(to: string): string {
  const escaped = to.replace(/[^\p{L}\p{M}\p{N}_-]/gu, (char) => `{${char.codePointAt(0)?.toString(16)}}`)
  return `agent.handoff.${escaped}`
}

function replyLimitOf(agent: AgentDefinition): number {
  return agent.max_consecutive_auto_reply ?? REPLY_LIMITS[agent.human_interaction].fallback
}

function moduleState({ name, pattern, agents }: Module, nextModule: string): ChartConfig {
  const types = agents.map((agent) => agent.agent_type)
  const keys = agents.map((agent, at) => stateKey('A', at, agent.agent_name))
  const events = agents.map((agent) => handoffEvent(agent.agent_name))
  const states: Record<string, ChartConfig> = {}
  for (const [from, agent] of agents.entries()) {
    const { agent_name, agent_type, human_interaction, objective } = agent
    const key = keys[from] as string
    const on: Record<string, string> = Object.fromEntries(
      handoffTargets(pattern, types, from).map((to) => [events[to], keys[to]]),
    )
    if (human_interaction === 'single') on[REPLY_SENT] = keys[from + 1] ?? `#${CHART_ID}.${nextModule}`
    const meta = { agent_name, agent_type, human_interaction, max_consecutive_auto_reply: replyLimitOf(agent) }
    states[key] = { description: `${agent_name}: ${objective}`, meta, on }
    // The last agent of this pattern has no other handoff, so an agent called `operator` cannot clash.
    if (PATTERNS[pattern].endsAtOperator && from === agents.length - 1) {
      on[handoffEvent(OPERATOR)] = OPERATOR
      states[OPERATOR] = { description: 'The dialog is escalated to a person.', on: { 'operator.release': key } }
    }
  }
  const description = `${name} (${pattern}). ${PATTERNS[pattern].rule}`
  return { description, initial: keys[0], on: { [DONE]: nextModule }, states }
}

export function compileChart(actionPlan: ActionPlan): ChartConfig {
  const reasons = reasonsNotRunnable(actionPlan)
  if (reasons.length > 0) throw new Error(`The action plan cannot be compiled: ${describeErrors(reasons)}`)
  const modules = modulesOf(actionPlan)
  const states = modules.map((module, at) => [moduleKey(modules, at), moduleState(module, moduleKey(modules, at + 1))])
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

function seatsOf(modules: Module[]): Seat[][] {
  return modules.map(({ name, agents }, module) =>
    agents.map((agent, position) => ({
      turn: { module, agent: position },
      value: { [moduleKey(modules, module)]: stateKey('A', position, agent.agent_name) },
      replyLimit: replyLimitOf(agent),
      agent: {
        agent_name: agent.agent_name,
        agent_type: agent.agent_type,
        objective: agent.objective,
        module_index: module,
        module_name: name,
        human_interaction: agent.human_interaction,
        generation_mode: agent.generation_mode,
        agent_tools: agent.agent_tools,
      },
    })),
  )
}

export function createTeam(name: string, version: number, actionPlan: ActionPlan): Team {
  const machine = createMachine(compileChart(actionPlan))
  const seats = seatsOf(modulesOf(actionPlan))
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
    firstTurn: { module: 0, agent: 0 },
    agentAt: (turn) => seatAt(turn).agent,
    replyLimitAt: (turn) => seatAt(turn).replyLimit,
    handOff,
    allowedHandoffs(turn: Turn): string[] {
      const seat = seatAt(turn)
      const candidates = new Set([...(seats[turn.module] ?? []).map(({ agent }) => agent.agent_name), OPERATOR])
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
