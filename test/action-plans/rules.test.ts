import { describe, expect, test } from 'vitest'
import { checkActionPlan } from '../../src/action-plans/check.js'
import { createTeam } from '../../src/action-plans/compile.js'
import { PATTERN_NAMES } from '../../src/action-plans/patterns.js'
import { AWKWARD_NAMES, checked, documentOf, member, paths, rule } from './documents.js'

const at = (module, agent = 0) => ({ module, agent })
const organic = (...teams) => documentOf(...teams.map((agents) => ({ pattern: 'Organic', agents })))
const teamOf = (document) => createTeam('desk', 1, checked(document).action_plan)
const ruled = (teams, ...handoff_rules) => teamOf({ ...organic(...teams), handoff_rules })
const THREE = [['A', 'B'], ['C']]
const allowedIn = (team) => [at(0), at(0, 1), at(1)].map((turn) => team.allowedHandoffs(turn).join(' '))

describe('rules among A and B of one module, and C of the next', () => {
  test.each([
    ['replace the pattern, across modules', [rule('A', 'C'), rule('C', 'B')], ['C', '', 'B']],
    ['an empty list leaves the pattern', [], ['B', 'A', '']],
    ['User is no handoff', [rule('A', 'User'), rule('B', 'terminate')], ['', '', '']],
    ['case and padding', [rule(' a', 'c '), rule('b', ' USER ')], ['C', '', '']],
    ['a wildcard source', [rule('*', 'C')], ['C', 'C', '']],
    ['a wildcard target', [rule('B', 'any')], ['', 'A C', '']],
    ['a pair twice', [rule('A', 'B', 'x'), rule('A', 'B', 'y')], ['B', '', '']],
    ['an operator', [rule('A', 'operator'), rule('B', 'Operator')], ['operator', 'operator', '']],
    ['from User is for whoever waits', [rule('B', 'User'), rule('user', 'C', 'x')], ['', 'C', '']],
  ])('%s', (_name, rules, allowed) => {
    expect(allowedIn(ruled(THREE, ...rules))).toEqual(allowed)
  })

  test.each([
    [rule('Ghost', 'B'), '.source_agent'],
    [rule('B', 'Ghost'), '.target_agent'],
    [rule('B', 'b'), '.target_agent'],
    [rule('User', 'B'), '.source_agent'],
    [{ source_agent: 'B' }, ''],
    ['B to C', ''],
  ])('%j is ignored, with a warning', (faulty, key) => {
    const document = { ...organic(...THREE), handoff_rules: [rule('A', 'B'), faulty] }
    expect(paths(checked(document).warnings)).toEqual([`handoff_rules.1${key}`])
    expect(allowedIn(teamOf(document))).toEqual(['B', '', ''])
  })

  test.each([
    ['see the wiki', 'handoff_rules'],
    [[rule('A', 'Ghost')], 'handoff_rules.0.target_agent'],
  ])('with %j the patterns apply', (handoff_rules, path) => {
    const document = { ...organic(...THREE), handoff_rules }
    expect([paths(checked(document).warnings), allowedIn(teamOf(document))]).toEqual([[path], ['B', 'A', '']])
  })

  test('an agent that nothing leads to is a warning', () => {
    const { warnings } = checked({ ...organic(...THREE), handoff_rules: [rule('B', 'A')] })
    expect(warnings).toEqual([{ path: 'handoff_rules', message: expect.stringContaining('leads to "B"') }])
  })

  test('the agent is given its own rules, each once', () => {
    const rules = [rule('A', 'c', ' x '), rule('A', 'C', 'x'), rule('A', 'C', { n: 1 }), rule('A', 'User')]
    const team = ruled(THREE, ...rules, rule('A', 'END', 'bye'))
    expect(team.agentAt(at(0)).handoff_rules).toEqual([
      { action: 'handoff', to: 'C', condition: 'x' },
      { action: 'handoff', to: 'C', condition: '{"n":1}' },
      { action: 'wait', to: null, condition: null },
      { action: 'finish', to: null, condition: 'bye' },
    ])
    expect(team.agentAt(at(1)).handoff_rules).toEqual([])
    expect(team.handOff(at(0), 'User')).toBe('refused')
  })

  test('terminate ends the plan for that agent alone', () => {
    const team = ruled(THREE, rule('A', 'terminate'))
    expect([team.finishModule(at(0)), team.finishModule(at(0, 1))]).toEqual([null, at(1)])
  })
})

test('an agent of several modules is reached in this one, or else the next, or else the last before', () => {
  const team = ruled([['Hub', 'A'], ['B'], ['C', 'Hub'], ['D']], rule('*', 'Hub'), rule('Hub', 'B'))
  expect([at(0, 1), at(1), at(3)].map((turn) => team.handOff(turn, 'Hub'))).toEqual([at(0), at(2, 1), at(2, 1)])
  expect([at(0), at(2, 1)].map(team.allowedHandoffs)).toEqual([['B'], ['B']])
})

test("a single agent's reply follows its rule with no condition", () => {
  const single = (name) => member(name, { human_interaction: 'single' })
  const teams = [
    [single('A'), single('B'), single('C')],
    ['D', 'E'],
  ]
  const team = ruled(teams, rule('A', 'B', 'x'), rule('A', 'E'), rule('B', 'E', 'x'), rule('C', 'terminate'))
  expect([at(0), at(0, 1), at(0, 2)].map(team.afterReply)).toEqual([at(1, 1), at(0, 1), null])
  expect([at(0), at(0, 1)].map(team.replyLimitAt)).toEqual([1, 20])
})

test("done follows the agent's first rule to an agent with no condition, unless a rule ends the plan", () => {
  const rules = [
    rule('X', 'Y', 'x'),
    rule('X', 'User'),
    rule('X', 'Z'),
    rule('Z', 'Y'),
    rule('Y', 'X'),
    rule('Y', 'end', 'x'),
  ]
  const team = ruled([['X'], ['Y'], ['Z']], ...rules)
  expect([at(0), at(2), at(1)].map(team.finishModule)).toEqual([at(2), at(1), null])
})

test('a name is an agent before it is a word or a loose spelling', () => {
  const team = ruled([['Hub'], AWKWARD_NAMES], ...AWKWARD_NAMES.map((name) => rule('Hub', name)))
  for (const [position, name] of AWKWARD_NAMES.entries()) expect(team.handOff(at(0), name)).toEqual(at(1, position))
})

test.each([
  [/limit of 2000 handoffs/, rule('*', '*')],
  [/1000 characters/, rule('A0', 'A1', 'x'.repeat(1001))],
])('refuses %s', (message, faulty) => {
  const document = organic(Array.from({ length: 50 }, (_, position) => `A${position}`))
  expect(checkActionPlan({ ...document, handoff_rules: [faulty] }).errors[0].message).toMatch(message)
})

describe('one-agent modules with no rules', () => {
  const modules = (pattern, names) => [...names].map((name) => ({ pattern, agents: [name] }))

  test.each(PATTERN_NAMES.filter((pattern) => pattern !== 'Escalation'))(
    '%s allows what one module would',
    (pattern) => {
      const apart = teamOf(documentOf(...modules(pattern, 'ABCD')))
      const together = teamOf(documentOf({ pattern, agents: [...'ABCD'] }))
      for (const position of [0, 1, 2, 3])
        expect(apart.allowedHandoffs(at(position))).toEqual(together.allowedHandoffs(at(0, position)))
    },
  )

  test('each step of an escalation can still call an operator', () => {
    const team = teamOf(documentOf(...modules('Escalation', 'AB')))
    expect([at(0), at(1)].map(team.allowedHandoffs)).toEqual([['B', 'operator'], ['operator']])
  })

  test('another pattern or a larger module ends the neighbourhood', () => {
    const pair = { pattern: 'Organic', agents: ['C', 'D'] }
    const team = teamOf(
      documentOf(...modules('Organic', 'AB'), pair, ...modules('Organic', 'E'), ...modules('Star', 'F')),
    )
    expect([0, 1, 2, 3, 4].map((module) => team.allowedHandoffs(at(module)).join())).toEqual(['B', 'A', 'D', '', ''])
  })

  test('an agent that comes twice does not hand to itself', () => {
    const team = teamOf(documentOf(...modules('Organic', 'ABA')))
    expect([team.allowedHandoffs(at(0)), team.handOff(at(1), 'A')]).toEqual([['B'], at(2)])
  })
})
