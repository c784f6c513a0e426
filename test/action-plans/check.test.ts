import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { checkActionPlan } from '../../src/action-plans/check.js'
import { sectionJsonSchemas } from '../../src/action-plans/json-schemas.js'
import { parseJson, RawJson, stringifyJson } from '../../src/contract/json.js'
import { checked, documentOf, edited, example, member, paths, VERSION_1 } from './documents.js'

const MODULE = 'WorkflowStrategy.modules.0'
const AGENT = 'ModuleAgents.0.agents.1'
const TOOL = `${AGENT}.agent_tools.0`
const UI = 'TechnicalBlueprint.ui_components.0'
const DIAGRAM = 'MermaidSequenceDiagram.mermaid_diagram'

test('the example is clean, and so is each of its sections alone', () => {
  expect(checked(example()).warnings).toEqual([])
  for (const [name, section] of Object.entries(example())) expect(checked({ [name]: section }).warnings).toEqual([])
})

describe('errors', () => {
  test.each([
    ['WorkflowStrategy', []],
    ['WorkflowStrategy.trigger', 'email'],
    ['WorkflowStrategy.initiated_by', 'bot'],
    ['WorkflowStrategy.human_in_loop', 'maybe'],
    ['PatternSelection.workflows.0.pattern_id', 2],
    [`${MODULE}.pattern_id`, 0],
    [`${MODULE}.pattern_id`, 10],
    [`${MODULE}.pattern_id`, 8],
    [`${MODULE}.pattern_id`, new RawJson('1e999')],
    [`${MODULE}.pattern_name`, 'Ring'],
    [`${MODULE}.module_index`, 1],
    [`${MODULE}.agents_needed`, 'Reception'],
    ['ModuleAgents.1.module_index', 0],
    [`${AGENT}.agent_name`, 'Reception'],
    [`${AGENT}.agent_name`, ' '],
    [`${AGENT}.agent_type`, 'boss'],
    [`${AGENT}.objective`, undefined],
    [`${AGENT}.generation_mode`, 'text'],
    [`${AGENT}.max_consecutive_auto_reply`, 1.5],
    [`${TOOL}.name`, 'findPart'],
    [`${TOOL}.purpose`, 'x'.repeat(141)],
    [`${UI}.display`, 'popup'],
    [`${UI}.ui_pattern`, 'wizard'],
    ['TechnicalBlueprint.global_context_variables.0.type', ['state']],
  ])('%s: %j', (path, value) => {
    const result = checkActionPlan(edited({ [path]: value }))
    expect(result).toMatchObject({ valid: false, action_plan: null, mermaid: null })
    expect(paths(result.errors)).toEqual([path])
  })

  test('agents for a module that does not exist', () => {
    const { errors } = checkActionPlan(edited({ 'ModuleAgents.4': { module_index: 4, agents: [member('Extra')] } }))
    expect(errors).toEqual([{ path: 'ModuleAgents.4.module_index', message: 'WorkflowStrategy has no module 4' }])
  })

  test('several workflows need is_multi_workflow', () => {
    const second = { 'PatternSelection.workflows.1': { name: 'Second', pattern_id: 5 } }
    expect(paths(checkActionPlan(edited(second)).errors)).toEqual(['PatternSelection.is_multi_workflow'])
    checked(edited({ ...second, 'PatternSelection.is_multi_workflow': true }))
  })

  test('a purpose is measured in characters', () => {
    checked(edited({ [`${TOOL}.purpose`]: '🙂'.repeat(140) }))
  })

  test('a wrong type does not hide the cross-checks beside it', () => {
    const faults = {
      [`${TOOL}.name`]: 'Bad',
      [`${AGENT}.agent_name`]: 'Reception',
      [`${AGENT}.generation_mode`]: 'image',
    }
    expect(paths(checkActionPlan(edited(faults)).errors)).toEqual(Object.keys(faults))
  })
})

describe('warnings', () => {
  test.each([
    [`${MODULE}.agents_needed.3`, 'Ghost'],
    [`${UI}.module_name`, 'Nowhere'],
    [`${UI}.agent`, 'Ghost'],
    [`${UI}.tool`, 'price_repair'],
    [`${AGENT}.max_consecutive_auto_reply`, 9],
    [`${AGENT}.max_consecutive_auto_reply`, 31],
    [`${TOOL}.colour`, 'red'],
    ['TechnicalBlueprint.global_context_variables.0.type', 'index'],
    ['Notes', { phases: 1 }],
  ])('%s: %j', (path, value) => {
    expect(paths(checked(edited({ [path]: value })).warnings)).toEqual([path])
  })

  test('an agent that agents_needed leaves out', () => {
    const { warnings } = checked(edited({ [`${MODULE}.agents_needed`]: ['Reception', 'BatteryExpert'] }))
    expect(paths(warnings)).toEqual([`${AGENT}.agent_name`])
  })

  test('an approval agent with no UI tool', () => {
    expect(paths(checked(edited({ [`${AGENT}.human_interaction`]: 'approval' })).warnings)).toEqual([
      `${AGENT}.agent_tools`,
    ])
  })

  test('unknown keys are kept exactly, whatever they are called', () => {
    const extras = '"__proto__":{"a":1},"constructor":12345678901234567890123'
    const result = checked(parseJson(`{"WorkflowStrategy":{"workflow_name":"W",${extras}},${extras}}`))
    expect(stringifyJson(result.action_plan)).toContain(`${extras}},${extras}}`)
    expect(paths(result.warnings)).toEqual(expect.arrayContaining(['WorkflowStrategy.__proto__', 'constructor']))
  })
})

describe('a supplied diagram', () => {
  const withDiagram = (lines) =>
    checkActionPlan({
      ...documentOf({ pattern: 'Pipeline', name: 'Intake', agents: ['Clerk'] }),
      MermaidSequenceDiagram: { mermaid_diagram: `sequenceDiagram\n${lines}` },
    })

  test.each([
    ['actor U as User\nparticipant Clerk\nparticipant ToolExecutor\nNote over U: Intake', 0, 0],
    ['User->>+Clerk: hi; Clerk-->>ToolExecutor: run(); note over Clerk: Module 1', 0, 0],
    ['User->>Clerk: hi\nNote over User: M1', 0, 1],
    ['participant Clerk\nparticipant User\nparticipant ToolExecutor\nNote over User: M1', 1, 0],
    ['participant User\nparticipant ToolExecutor\nUser->>Clerk: hi\nNote over User: M1', 1, 0],
    ['participant User\n%% x; participant Clerk\nparticipant ToolExecutor\nNote over User: M12', 0, 2],
  ])('%j has %i errors and %i warnings', (lines, errors, warnings) => {
    const result = withDiagram(lines)
    expect(paths(result.errors)).toEqual(Array(errors).fill(DIAGRAM))
    expect(paths(result.warnings)).toEqual(Array(warnings).fill(DIAGRAM))
  })
})

describe('defaults and variants', () => {
  test('each mode has its reply limit, and a generator writes text', () => {
    const modes = ['none', 'context', 'approval', 'feedback', 'single']
    const agents = modes.map((mode) => member(mode, { human_interaction: mode, agent_type: 'generator' }))
    const plan = checked(documentOf({ pattern: 'Star', agents })).action_plan
    expect(plan.WorkflowStrategy).toMatchObject({ trigger: 'chat', initiated_by: 'user' })
    expect(plan.ModuleAgents[0].agents.map((agent) => agent.max_consecutive_auto_reply)).toEqual([30, 20, 5, 5, 1])
    expect(plan.ModuleAgents[0].agents[0]).toMatchObject({ generation_mode: 'text', agent_tools: [], system_hooks: [] })
  })

  test.each([
    [`${MODULE}.pattern_name`, ' context_aware ROUTING'],
    [`${MODULE}.pattern_name`, undefined],
    [`${MODULE}.pattern_id`, '1'],
    [`${MODULE}.pattern_id`, null],
    [`${MODULE}.agents_needed`, undefined],
    [`${AGENT}.agent_type`, 'Worker'],
    [`${AGENT}.agent_name`, 'ScreenExpert '],
    [`${AGENT}.lifecycle_tools`, null],
    [`${AGENT}.max_consecutive_auto_reply`, '30'],
    ['WorkflowStrategy.trigger', null],
    ['WorkflowStrategy.human_in_loop', 'True'],
    ['MermaidSequenceDiagram', null],
  ])('%s: %j reads as the clean form', (path, value) => {
    expect(checkActionPlan(edited({ [path]: value }))).toEqual(checkActionPlan(example()))
  })
})

describe('version 1', () => {
  test('is upgraded once, and the input is left alone', () => {
    const input = example(VERSION_1)
    const { action_plan: plan, warnings } = checked(input)
    expect(input).toEqual(example(VERSION_1))
    expect(warnings[0].message).toMatch(/^upgraded from version 1/)
    expect(plan.WorkflowStrategy.modules[0]).toMatchObject({
      module_name: 'Claim',
      pattern_id: 6,
      agents_needed: ['ClaimTaker', 'CoverChecker'],
    })
    expect(plan.ModuleAgents[0].agents[0].objective).toBe('Ask for the receipt and the fault.')
    expect(plan.TechnicalBlueprint.workflow_dependencies).toEqual({ required_workflows: [] })
    expect(checked(plan)).toMatchObject({ warnings: [], action_plan: plan })
  })

  test("a module takes the first workflow's pattern", () => {
    const document = { ...example(VERSION_1), PatternSelection: { workflows: [{ name: 'W', pattern_id: 8 }] } }
    expect(checked(document).action_plan.WorkflowStrategy.modules[0].pattern_name).toBe('Star')
  })

  test('old terms are renamed, but chosen names and doubled keys are kept', () => {
    const agent = member('per_phase', { description: 'Old', system_hooks: [{ trigger: 'on_phase_transition' }] })
    expect(
      checked({ PhaseAgents: [{ phase_index: 0, agents: [agent] }] }).action_plan.ModuleAgents[0].agents,
    ).toMatchObject([
      {
        agent_name: 'per_phase',
        objective: 'Answer',
        description: 'Old',
        system_hooks: [{ trigger: 'on_module_transition' }],
      },
    ])
  })
})

describe('limits', () => {
  const team = (modules, agents) =>
    documentOf(...Array(modules).fill({ pattern: 'Star', agents: Array.from({ length: agents }, (_, at) => `A${at}`) }))
  const circular = {}
  circular.self = circular

  test('a team at the limits is valid', () => {
    checked(team(50, 4))
    checked(team(4, 50))
  })

  test.each([
    [/51 modules/, team(51, 1)],
    [/51 agents/, team(1, 51)],
    [/201 agents in all/, { ModuleAgents: [...team(4, 50).ModuleAgents, { module_index: 4, agents: [member('A')] }] }],
    [/512 KiB/, { notes: 'я'.repeat(262_145) }],
    [/30000 values/, { notes: Array(30_000).fill(0) }],
    [/32 levels/, circular],
  ])('refuses %s', (message, document) => {
    expect(checkActionPlan(document).errors[0].message).toMatch(message)
  })

  test('findings are cut short', () => {
    const { errors } = checkActionPlan({ PatternSelection: { is_multi_workflow: true, workflows: Array(250).fill(1) } })
    expect(errors.slice(200)).toEqual([{ path: '', message: 'and 50 more' }])
  })
})

test('any value anywhere gets an answer, and a valid result is a fixed point', () => {
  const places = (node, path) =>
    Object.entries(typeof node === 'object' ? node : {}).flatMap(([key, child]) => [
      path + key,
      ...places(child, `${path}${key}.`),
    ])
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(new RawJson('1e999')))
  const property = fc.property(fc.constantFrom(...places(example(), '')), value, (path, replacement) => {
    expect(checkActionPlan(replacement).valid).toBeTypeOf('boolean')
    const result = checkActionPlan(edited({ [path]: replacement }))
    expect(result.valid).toBe(result.errors.length === 0)
    if (result.valid) expect(checked(result.action_plan).action_plan).toEqual(result.action_plan)
  })
  fc.assert(property, { seed: 5, numRuns: 400 })
})

describe('JSON Schemas', () => {
  const { action_plan: plan, mermaid } = checked(example())
  const diagram = { workflow_name: 'Repair desk', mermaid_diagram: mermaid, legend: [] }

  test.each(Object.entries(sectionJsonSchemas()))('%s is strict, and takes a complete section', (name, schema) => {
    const validate = new Ajv2020({ strict: true, allowUnionTypes: true }).compile(schema)
    const output = plan[name] ? { [name]: plan[name] } : { [name]: diagram, agent_message: null }
    expect(validate(output) || validate.errors).toBe(true)
    expect(validate({ ...output, [name]: {} })).toBe(false)
    JSON.stringify(schema, (key, node) => {
      expect(['default', 'allOf', 'oneOf', '$ref']).not.toContain(key)
      if (node?.type === 'object') {
        expect(node).toMatchObject({ additionalProperties: false, required: Object.keys(node.properties) })
      }
      return node
    })
  })
})
