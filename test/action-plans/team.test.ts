import { describe, expect, test } from 'vitest'
import { createActor, createMachine } from 'xstate'
import { compileChart, createTeam } from '../../src/action-plans/compile.js'
import { AWKWARD_NAMES, checked, documentOf, example, member } from './documents.js'

const teamOf = (...modules) => createTeam('desk', 3, checked(documentOf(...modules)).action_plan)
const at = (module, agent) => ({ module, agent })

describe('handoffs among A, B, C (orchestrator), D (evaluator) and E', () => {
  const agents = ['A', 'B', member('C', { agent_type: 'orchestrator' }), member('D', { agent_type: 'evaluator' }), 'E']
  const names = [...'ABCDE']

  // Whom each of the five may hand to. `!` is an operator.
  test.each([
    ['Context-Aware Routing', ['BCDE', 'A', 'A', 'A', 'A']],
    ['Escalation', ['B', 'C', 'D', 'E', '!']],
    ['Feedback Loop', ['B', 'C', 'D', 'ABCE', 'ABCD']],
    ['Hierarchical', ['BCDE', 'A', 'ADE', 'C', 'C']],
    ['Organic', ['BCDE', 'ACDE', 'ABDE', 'ABCE', 'ABCD']],
    ['Pipeline', ['B', 'C', 'D', 'E', '']],
    ['Redundant', ['BCDE', 'CE', 'DE', 'E', '']],
    ['Star', ['BCDE', 'A', 'A', 'A', 'A']],
    ['Triage with Tasks', ['B', 'CDE', 'B', 'B', 'B']],
  ])('%s', (pattern, expected) => {
    const team = teamOf({ pattern, agents }, { pattern, agents: ['Later'] })
    for (const [from, letters] of expected.entries()) {
      const allowed = [...letters].map((letter) => (letter === '!' ? 'operator' : letter))
      expect(team.allowedHandoffs(at(0, from))).toEqual(allowed)
      for (const to of [...names, 'operator', 'Later', 'a', '', '*']) {
        const target = to === 'operator' ? to : at(0, names.indexOf(to))
        expect(team.handOff(at(0, from), to)).toEqual(allowed.includes(to) ? target : 'refused')
      }
      expect(team.finishModule(at(0, from))).toEqual(at(1, 0))
    }
    expect(team.allowedHandoffs(at(1, 0))).toEqual(pattern === 'Escalation' ? ['operator'] : [])
    expect(team.finishModule(at(1, 0))).toBeNull()
  })
})

describe('interaction modes', () => {
  test.each([
    ['none', 30],
    ['context', 20],
    ['approval', 5],
    ['feedback', 5],
  ])('%s keeps the turn, for up to %i replies', (mode, limit) => {
    const team = teamOf({ pattern: 'Pipeline', agents: [member('A', { human_interaction: mode }), 'B'] })
    const turn = at(0, 0)
    expect(team.agentAt(turn).human_interaction).toBe(mode)
    expect(team.replyLimitAt(turn)).toBe(limit)
    expect(team.afterReply(turn)).toBe(turn)
  })

  test('single passes the turn to the next agent, the next module, and then to nobody', () => {
    const single = (name) => member(name, { human_interaction: 'single' })
    const team = teamOf(
      { pattern: 'Star', agents: ['Hub', single('A'), single('B')] },
      { pattern: 'Star', agents: [single('C')] },
    )
    expect([at(0, 1), at(0, 2), at(1, 0)].map(team.afterReply)).toEqual([at(0, 2), at(1, 0), null])
    expect(team.replyLimitAt(at(0, 1))).toBe(1)
  })
})

test('the agent in turn has the fields that plans show', () => {
  const team = createTeam('desk', 3, checked(example()).action_plan)
  expect(team).toMatchObject({ name: 'desk', version: 3, firstTurn: at(0, 0) })
  expect(team.agentAt(at(3, 0))).toEqual({
    agent_name: 'SummaryWriter',
    agent_type: 'generator',
    objective: 'Sum up the repair, the price and the time in one message.',
    module_index: 3,
    module_name: 'Confirmation',
    human_interaction: 'single',
    generation_mode: 'text',
    agent_tools: [],
  })
  expect(() => team.agentAt(at(3, 1))).toThrow('Version 3 of desk has no agent 1 in module 3')
})

test('any name is only a name', () => {
  const team = teamOf(
    ...AWKWARD_NAMES.slice(-8).map((name) => ({ name, pattern: 'Organic', agents: ['Hub', ...AWKWARD_NAMES] })),
  )
  for (const [position, name] of AWKWARD_NAMES.entries())
    expect(team.handOff(at(0, 0), name)).toEqual(at(0, position + 1))
  for (const name of ['a.c', 'toString', '.*']) expect(team.handOff(at(0, 0), name)).toBe('refused')
  for (let module = 0; module < 7; module++) expect(team.finishModule(at(module, 1))).toEqual(at(module + 1, 0))
})

test('an agent called operator does not stand in for a person', () => {
  const team = teamOf({ pattern: 'Escalation', agents: ['A', 'operator'] })
  expect(team.handOff(at(0, 0), 'operator')).toEqual(at(0, 1))
  expect(team.handOff(at(0, 1), 'operator')).toBe('operator')
})

test('the chart is plain JSON that runs with no implementations, and describes each state', () => {
  const chart = compileChart(checked(example()).action_plan)
  const states = (node) => [node, ...Object.values(node.states ?? {}).flatMap(states)]
  expect(states(chart).filter((state) => !state.description)).toEqual([])
  expect(JSON.parse(JSON.stringify(chart))).toStrictEqual(chart)

  const actor = createActor(createMachine(chart)).start()
  for (const type of ['agent.done', 'agent.done', 'agent.handoff.SeniorScheduler', 'agent.handoff.operator'])
    actor.send({ type })
  expect(actor.getSnapshot().value).toEqual({ M3_Booking: 'operator' })
  for (const type of ['operator.release', 'agent.done', 'reply.sent']) actor.send({ type })
  expect(actor.getSnapshot().status).toBe('done')
})

test('a module with no agent does not compile', () => {
  expect(() => teamOf({ pattern: 'Star', agents: [] })).toThrow('"Part 0" needs an agent')
})
