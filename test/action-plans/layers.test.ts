import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { checkActionPlan } from '../../src/action-plans/check.js'
import { createTeam } from '../../src/action-plans/compile.js'
import { readActionPlanText } from '../../src/action-plans/read-document.js'
import { writeActionPlanText } from '../../src/action-plans/write-document.js'
import { checked, documentOf, example, member, PACK, PRINT_SHOP, paths, rule } from './documents.js'

const read = (text) => readActionPlanText(text).document
const shop = readFileSync(PRINT_SHOP, 'utf8')
const pack = readFileSync(PACK, 'utf8')
const agentsOf = (plan) => plan.ModuleAgents.flatMap(({ agents }) => agents)
const toolsOf = (plan) =>
  agentsOf(plan).map((agent) => [agent.agent_name, ...agent.agent_tools.map(({ name }) => name)])
const strategyOf = (...teams) => documentOf(...teams.map((agents) => ({ pattern: 'Star', agents }))).WorkflowStrategy

/** Also proves that the input is left alone, and that the result checks to itself. */
function settled(document) {
  const before = JSON.stringify(document)
  const result = checked(document)
  expect(JSON.stringify(document)).toBe(before)
  const again = checked(read(writeActionPlanText(result.action_plan, 'yaml')))
  expect([again.action_plan, again.mermaid]).toEqual([result.action_plan, result.mermaid])
  return result
}

describe('a plan in layers', () => {
  test('becomes the sections, with one warning for all the missing types', () => {
    const { action_plan: plan, warnings } = settled(example(PRINT_SHOP))
    expect(toolsOf(plan)).toEqual([
      ['Counter', 'price_job'],
      ['Copywriter'],
      ['Proofreader'],
      ['Dispatcher', 'queue_job'],
    ])
    expect(agentsOf(plan).map((agent) => agent.agent_type)).toEqual(Array(4).fill('worker'))
    expect(plan.TechnicalBlueprint.global_context_variables.map(({ type }) => type)).toEqual(['state', 'content'])
    expect(paths(warnings)).toEqual(['StateArchitecture.global_context_variables.1.type', 'AgentRoster.agents.0'])
    expect(Object.keys(plan).filter((key) => /Roster|Planning|Architecture/.test(key))).toEqual([])
  })

  test('names in another case, or padded, give the same plan', () => {
    const loose = shop.replace('[Counter]', '[" counter "]').replace('    agent: Dispatcher', '    agent: DISPATCHER')
    expect(checked(read(loose))).toEqual(checked(read(shop)))
  })

  test('what no agent or module takes is kept, with a warning', () => {
    const { action_plan: plan, warnings } = settled({
      WorkflowStrategy: strategyOf(['A', 'Ghost']),
      AgentRoster: { agents: [member('Spare'), member('A', { agent_tools: ['look'] })] },
      ToolPlanning: {
        agent_tools: [
          { name: 'look', agent: 'A', purpose: 'Look' },
          { name: 'leap', agent: 'Nobody', purpose: 'Leap' },
        ],
        system_hooks: ['audit'],
      },
    })
    expect(toolsOf(plan)).toEqual([['A', 'look']])
    expect(plan).toMatchObject({
      AgentRoster: { agents: [{ agent_name: 'Spare' }] },
      ToolPlanning: { agent_tools: [{ name: 'leap' }], system_hooks: ['audit'] },
    })
    expect(paths(warnings)).toEqual(
      expect.arrayContaining([
        'AgentRoster.agents.0',
        'ToolPlanning.agent_tools.1',
        'WorkflowStrategy.modules.0.agents_needed.1',
      ]),
    )
  })

  test('ModuleAgents goes before a roster', () => {
    const document = { ...documentOf({ pattern: 'Star', agents: ['A'] }), AgentRoster: { agents: [member('B')] } }
    const { action_plan: plan, warnings } = settled(document)
    expect([toolsOf(plan), paths(warnings)]).toEqual([[['A']], ['AgentRoster']])
  })

  test("a roster's agent may be in version 1's terms, or a generator with no type", () => {
    const agent = { agent_name: 'A', description: 'Draw', human_interaction: 'none', generation_mode: 'image' }
    const { action_plan: plan } = settled({ WorkflowStrategy: strategyOf(['A']), AgentRoster: { agents: [agent] } })
    expect(agentsOf(plan)).toMatchObject([{ objective: 'Draw', agent_type: 'generator' }])
  })

  test('a fault in an agent of two modules is told once', () => {
    const AgentRoster = { agents: [member('B'), member('A', { human_interaction: 'often' })] }
    const { errors } = checkActionPlan({ WorkflowStrategy: strategyOf(['A'], ['B'], ['A']), AgentRoster })
    expect(paths(errors)).toEqual(['AgentRoster.agents.1.human_interaction'])
  })
})

test.each([
  [shop, 'human_interaction: none', 'human_interaction: often'],
  [shop, 'name: queue_job', `name: ${'a'.repeat(201)}`],
  [pack, 'name: locate_bike', `name: ${'a'.repeat(201)}`],
  [pack, 'name: list_free_bikes', `name: ${'a'.repeat(201)}`],
  [pack, 'module_name: Recovery', 'module_name: " "'],
  [pack, 'module_name: Booking', 'module_name: " "'],
  [pack, 'objective: Arrange to collect the bike.', 'objective: []'],
])('error %# is located where it was written', (text, sound, faulty) => {
  const source = readActionPlanText(text.replace(sound, faulty))
  const lines = checkActionPlan(source.document).errors.map(({ path }) => source.locate(path).line)
  expect(lines).toEqual([text.split('\n').findIndex((line) => line.includes(sound)) + 1])
})

test('a key in several documents is a warning, and no value of an unknown one is lost', () => {
  const text = `${shop}---\ntools: [a]\nagent_message: one\n---\ntools: []\nagent_message: two`
  const { action_plan: plan, warnings } = settled(read(text))
  expect(plan).toMatchObject({ tools: [['a'], []], agent_message: 'two' })
  expect(paths(warnings.filter(({ message }) => message.includes('2 documents')))).toEqual(['tools', 'agent_message'])
})

test.each([{}, { workflow_name: 'Desk', modules: [] }, { WorkflowStrategy: null, handoff_rules: [] }])(
  '%j has no known section',
  (document) => {
    expect(checkActionPlan(document).errors).toEqual([{ path: '', message: expect.stringContaining('has none of') }])
  },
)

test.each([{ selected_pattern: 8, pattern_name: 'Star' }, { selected_pattern: '8' }, { selected_pattern: 'star' }])(
  "version 1's %j is the pattern of modules that name none, also a section at a time",
  (PatternSelection) => {
    const phases = [{ phase_index: 0, phase_name: 'Intake', agents_needed: 'nested' }]
    for (const selection of [{ PatternSelection }, settled({ PatternSelection }).action_plan]) {
      const { action_plan: plan } = settled({ ...selection, WorkflowStrategy: { workflow_name: 'W', phases } })
      expect(plan.WorkflowStrategy.modules).toMatchObject([{ pattern_name: 'Star', agents_needed: [] }])
    }
  },
)

describe('a pack', () => {
  test('runs its primary workflow, with the agents, tools and rules that are its own', () => {
    const { action_plan: plan, warnings } = settled(example(PACK))
    expect(warnings).toEqual([])
    expect([plan, ...plan.other_workflows].map(toolsOf)).toEqual([
      [['Adviser', 'list_free_bikes'], ['Booker']],
      [['Adviser', 'locate_bike'], ['Mechanic']],
    ])
    const team = createTeam('bikes', 1, plan)
    expect(team.agentAt(team.firstTurn).objective).toBe('Find the right bike and size.')
    expect(team.allowedHandoffs({ module: 1, agent: 0 })).toEqual(['Adviser'])
  })

  test('with no primary runs its first, and says so', () => {
    const { action_plan: plan, warnings } = settled(read(pack.replace('role: primary', 'role: dependent')))
    expect([plan.WorkflowStrategy.workflow_name, paths(warnings)]).toEqual(['Breakdown', ['WorkflowStrategy']])
  })

  test("a second list of rules goes to its own workflow, even by an agent's name that both have", () => {
    const handoff_rules = [rule('Adviser', 'User'), rule('Adviser', 'Mechanic')]
    const { action_plan: plan } = settled(read(`${pack}---\n${JSON.stringify({ handoff_rules })}`))
    expect([plan.handoff_rules.length, plan.other_workflows[0].handoff_rules]).toEqual([2, handoff_rules])
  })

  test("a module with no pattern takes its own workflow's", () => {
    const { action_plan: plan } = settled(read(pack.replace(/^ {6}pattern_name.*\n(?= +agents_needed)/gm, '')))
    const patterns = [plan, ...plan.other_workflows].map((each) => each.WorkflowStrategy.modules[0].pattern_name)
    expect(patterns).toEqual(['Pipeline', 'Escalation'])
  })

  const named = (count, strategy) =>
    Array.from({ length: count }, (_, at) => ({ ...strategy, workflow_name: `W${at}` }))
  const fifty = Array.from({ length: 50 }, (_, at) => `A${at}`)
  test.each([
    [/also called "W"/, { WorkflowStrategy: [{ workflow_name: 'W' }, { workflow_name: 'W' }] }],
    [/21 workflows/, { WorkflowStrategy: named(21, {}) }],
    [/52 modules in all/, { WorkflowStrategy: named(2, strategyOf(...Array(26).fill(['A']))) }],
    [/250 agents in all/, { WorkflowStrategy: named(5, strategyOf(fifty)) }],
    [/51 agents/, { WorkflowStrategy: strategyOf([]), AgentRoster: [...fifty, 'B'].map((name) => member(name)) }],
    [
      /512 KiB/,
      { WorkflowStrategy: strategyOf(['A'], ['A']), AgentRoster: [member('A', { objective: 'x'.repeat(300_000) })] },
    ],
  ])('refuses %s', (message, document) => {
    expect(checkActionPlan(document).errors[0].message).toMatch(message)
  })
})

test.each([PRINT_SHOP, PACK])(
  'any value anywhere in %s gets an answer, and a valid result is a fixed point',
  (file) => {
    const places = (node, path) =>
      Object.entries(typeof node === 'object' ? node : {}).flatMap(([key, child]) => [
        [...path, key],
        ...places(child, [...path, key]),
      ])
    const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, [], 'Adviser', 'Counter', 'Hire', '*'))
    const original = JSON.stringify(example(file))
    const property = fc.property(fc.constantFrom(...places(JSON.parse(original), [])), value, (path, replacement) => {
      const document = JSON.parse(original)
      path.slice(0, -1).reduce((node, key) => node[key], document)[path.at(-1)] = replacement
      const { valid, action_plan, mermaid } = checkActionPlan(document)
      if (valid) expect(checked(action_plan)).toEqual(expect.objectContaining({ action_plan, mermaid }))
    })
    fc.assert(property, { seed: 5, numRuns: 600 })
  },
)

describe('what a generator leaves out', () => {
  const WorkflowStrategy = strategyOf(['X'])
  const AgentRoster = { agents: [member('X')] }

  test.each([[[]], [[{ module_index: 0, agents: [] }]]])(
    'ModuleAgents of %j leaves the roster in use',
    (ModuleAgents) => {
      expect(toolsOf(settled({ WorkflowStrategy, AgentRoster, ModuleAgents }).action_plan)).toEqual([['X']])
    },
  )

  test.each([[[]], [[{ name: 'A' }]]])('selected_pattern holds beside the workflows %j', (workflows) => {
    const { action_plan: plan } = settled({
      PatternSelection: { selected_pattern: 5, workflows },
      WorkflowStrategy: { workflow_name: 'A', modules: [{ module_index: 0, module_name: 'M' }] },
    })
    expect(plan.WorkflowStrategy.modules[0].pattern_name).toBe('Organic')
  })

  test('agents and tools of a layer get defaults and warnings', () => {
    const agent_tools = [
      { agent: 'X', name: 'LookUpURL' },
      { agent: 'X', name: 'book', purpose: 'a'.repeat(141) },
    ]
    const { action_plan: plan, warnings } = settled({
      WorkflowStrategy,
      AgentRoster: { agents: [{ agent_name: 'X', agent_type: 'worker' }] },
      ToolPlanning: { agent_tools },
      TechnicalBlueprint: { ui_components: [{ agent: 'X', tool: 'LookUpURL' }] },
    })
    expect(agentsOf(plan)[0]).toMatchObject({
      human_interaction: 'context',
      objective: WorkflowStrategy.modules[0].module_name,
      agent_tools: [{ name: 'look_up_url', purpose: 'LookUpURL' }, { purpose: `${'a'.repeat(139)}…` }],
    })
    expect(paths(warnings)).toEqual([
      'AgentRoster.agents.0.human_interaction',
      'AgentRoster.agents.0.objective',
      'ToolPlanning.agent_tools.0.name',
      'ToolPlanning.agent_tools.0.purpose',
      'ToolPlanning.agent_tools.1.purpose',
    ])
  })

  test('a roster alone is a known section', () => {
    expect(settled({ AgentRoster }).action_plan).toEqual({ AgentRoster })
  })
})
