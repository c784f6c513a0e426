import { expect, test } from 'vitest'
import { createMachine } from 'xstate'
import { authoringMachine } from '../../machines/authoring.js'
import { UnreadableStateError } from '../../machines/durable.js'
import {
  authoringChart,
  authoringEventSchema,
  authoringView,
  readAuthoringState,
  stepAuthoring,
} from '../../src/action-plans/authoring.js'
import { stringifyJson } from '../../src/contract/json.js'
import { checked, edited, example, paths, thrownBy, VERSION_1 } from './documents.js'

const interview = { type: 'interview.done', requirements: 'Repairs' }
const put = (document = example()) => ({ type: 'document.put', document })
const submit = (name, document = example()) => ({ type: 'section.submitted', output: { [name]: document[name] } })
const review = (version, message) => ({ type: 'review', version, message })
const UP_TO_DETAILS = [interview, submit('PatternSelection'), submit('WorkflowStrategy')]

/** The state passes through storage between inputs. */
const after = (...inputs) =>
  inputs.reduce((state, input) => readAuthoringState(stringifyJson(stepAuthoring(state, input).state)), null)
const refusal = (...inputs) => thrownBy(() => after(...inputs))
const open = (...inputs) => authoringView(after(...inputs)).next.map(({ agent, schema }) => `${agent} ${schema}`)

test('the steps open in order', () => {
  const [agents, blueprint] = ['WorkflowImplementationAgent ModuleAgents', 'WorkflowArchitectAgent TechnicalBlueprint']
  expect(authoringView(after(interview))).toEqual({
    status: 'drafting',
    version: 1,
    approved_version: null,
    next: [{ agent: 'PatternAgent', schema: 'PatternSelection', feedback: null }],
    action_plan: {},
    warnings: [],
    mermaid: null,
  })
  expect(open(interview, submit('PatternSelection'))).toEqual(['WorkflowStrategyAgent WorkflowStrategy'])
  expect(open(...UP_TO_DETAILS)).toEqual([agents, blueprint])
  expect(open(...UP_TO_DETAILS, submit('ModuleAgents'))).toEqual([blueprint])
  expect(open(...UP_TO_DETAILS, submit('TechnicalBlueprint'))).toEqual([agents])
})

test.each([
  ['ModuleAgents', 'TechnicalBlueprint'],
  ['TechnicalBlueprint', 'ModuleAgents'],
])('%s then %s give what a whole document gives', (first, second) => {
  const view = authoringView(after(...UP_TO_DETAILS, submit(first), submit(second)))
  expect(view).toMatchObject({ status: 'awaiting_approval', next: [] })
  expect(view).toEqual(authoringView(after(put())))
})

test('approval hands over the version once', () => {
  const { state, approved } = stepAuthoring(after(put()), review(1, ' APPROVE\n'))
  expect(approved).toEqual({ version: 1, actionPlan: checked(example()).action_plan })
  expect(authoringView(state)).toMatchObject({ status: 'approved', approved_version: 1 })
  expect(stepAuthoring(state, review(1, 'approve'))).toEqual({ state, approved: null })
})

test.each([[[]], [[review(1, 'approve')]]])('other text starts a version at the strategy (after %j)', (before) => {
  const inputs = [put(), ...before, review(1, 'approve, but add a courier')]
  const view = authoringView(after(...inputs))
  expect(view).toMatchObject({ status: 'drafting', version: 2, approved_version: before.length ? 1 : null })
  expect(view.next).toEqual([
    { agent: 'WorkflowStrategyAgent', schema: 'WorkflowStrategy', feedback: 'approve, but add a courier' },
  ])
  expect(Object.keys(view.action_plan)).toEqual(['PatternSelection'])
  expect(authoringView(after(...inputs, interview))).toMatchObject({ version: 3, next: [{ feedback: null }] })
})

test.each([
  [404, 'not_found', [review(1, 'approve')]],
  [404, 'not_found', [submit('PatternSelection')]],
  [409, 'out_of_order', [interview, submit('ModuleAgents')]],
  [409, 'out_of_order', [interview, submit('ModuleAgents', { ModuleAgents: 'invalid too' })]],
  [409, 'out_of_order', [...UP_TO_DETAILS, submit('ModuleAgents'), submit('ModuleAgents')]],
  [409, 'out_of_order', [put(), review(1, 'approve'), submit('ModuleAgents')]],
  [409, 'stale_version', [put(), put(), review(1, 'approve')]],
  [409, 'stale_version', [put(), review(1, 'no'), review(1, 'no')]],
  [409, 'stale_version', [put(), review(2, 'approve')]],
  [409, 'not_allowed', [interview, review(1, 'approve')]],
])('refusal %#: %i %s', (status, code, inputs) => {
  expect(refusal(...inputs)).toMatchObject({ status, code })
})

test.each([
  ['WorkflowStrategy.trigger', [put(edited({ 'WorkflowStrategy.trigger': 'fax' }))]],
  ['ModuleAgents', [put(edited({ ModuleAgents: undefined }))]],
  ['ModuleAgents.3.agents', [put(edited({ 'ModuleAgents.3.agents': [] }))]],
  ['ModuleAgents', [...UP_TO_DETAILS, submit('ModuleAgents', { ModuleAgents: example().ModuleAgents.slice(0, 3) })]],
  [
    'WorkflowStrategy.modules',
    [...UP_TO_DETAILS.slice(0, 2), submit('WorkflowStrategy', edited({ 'WorkflowStrategy.modules': [] }))],
  ],
  ['output', [interview, { type: 'section.submitted', output: example() }]],
  ['output', [interview, { type: 'section.submitted', output: { PatternSelection: null } }]],
])('422 %#: %s', (path, inputs) => {
  const { status, extensions } = refusal(...inputs)
  expect([status, paths(extensions.errors)]).toEqual([422, [path]])
  expect(extensions.warnings).toBeInstanceOf(Array)
})

test('version 1 sections are taken, with a warning', () => {
  const old = example(VERSION_1)
  const view = authoringView(
    after(...UP_TO_DETAILS.slice(0, 2), submit('WorkflowStrategy', old), submit('PhaseAgents', old)),
  )
  expect(view.action_plan.ModuleAgents[0].agents).toHaveLength(2)
  expect(view.warnings[0].message).toContain('PhaseAgents is now ModuleAgents')
})

test('the chart exists once there are a strategy and agents', () => {
  expect(thrownBy(() => authoringChart(after(...UP_TO_DETAILS)))).toMatchObject({ status: 409 })
  expect(authoringChart(after(...UP_TO_DETAILS, submit('ModuleAgents'))).initial).toBe('M1_Diagnosis')
})

test('the state does not grow with its versions', () => {
  expect(stringifyJson(after(...Array(9).fill(put()))).length).toBe(stringifyJson(after(put())).length)
})

test.each(['{', 'null', '{"format":1}', stringifyJson({ ...after(interview), format: 2 })])(
  'stored text %# is unreadable',
  (text) => {
    expect(() => readAuthoringState(text)).toThrow(UnreadableStateError)
  },
)

test('events are read leniently', () => {
  expect(authoringEventSchema.parse({ type: 'Review', version: '2', message: 5 })).toEqual(review(2, '5'))
  expect(authoringEventSchema.parse({ type: 'section.submitted', output: '{"a":1}' }).output).toEqual({ a: 1 })
  for (const event of [put(), review(1, ' '), { type: 'section.submitted' }, { type: 'interview.done' }, null]) {
    expect(authoringEventSchema.safeParse(event).success).toBe(false)
  }
})

test("the authoring chart's config is JSON that loads back, and describes each state", () => {
  const config = JSON.parse(JSON.stringify(authoringMachine.config))
  expect(config).toEqual(authoringMachine.config)
  const nodes = (node) => [node, ...Object.values(node.states).flatMap(nodes)]
  expect(nodes(createMachine(config).root).filter((node) => !node.description)).toEqual([])
})
