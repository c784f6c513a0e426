import fc from 'fast-check'
import mermaid from 'mermaid'
import { expect, test } from 'vitest'
import { MERMAID_MAX_CHARACTERS } from '../../src/action-plans/diagram.js'
import { PATTERN_NAMES } from '../../src/action-plans/patterns.js'
import { AWKWARD_NAMES, checked, documentOf, example, PACK, PRINT_SHOP, rule } from './documents.js'

const ENTITIES = { '&quot;': '"', '&lt;': '<', '&gt;': '>', '&amp;': '&', '&#39;': "'" }

/** The lines of text that Mermaid itself draws. */
async function drawnTexts(diagram) {
  const { svg } = await mermaid.render('plan', diagram)
  expect(svg).not.toMatch(/<(?:script|b|br)[ />]/)
  return [...svg.matchAll(/<(?:text|tspan)[^>]*>([^<]+)/g)].map(([, text]) =>
    text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity),
  )
}

test('the example shows its agents in order, its modules, and where a person acts', async () => {
  const diagram = checked(example()).mermaid
  expect([...diagram.matchAll(/participant (?:A\d+ as )?(.*)/g)].map(([, name]) => name).join(' ')).toBe(
    'User Reception ScreenExpert BatteryExpert Estimator QuoteReviewer Scheduler SeniorScheduler SummaryWriter ToolExecutor',
  )
  expect(diagram).toContain('Note over A5: An operator approves')
  expect(diagram).toContain('Note over A7: An operator gives feedback')
  expect(diagram).toContain('Note over A7: May hand to an operator')
  expect(await drawnTexts(diagram)).toEqual(
    expect.arrayContaining(['M2: Quote (Feedback Loop)', 'M2: Quote', 'find_part()']),
  )
})

test.each([
  ['Context-Aware Routing', '12 13 21 31'],
  ['Escalation', '12 23'],
  ['Feedback Loop', '12 23 31 32'],
  ['Hierarchical', '12 13 21 31'],
  ['Organic', '12 13 21 23 31 32'],
  ['Pipeline', '12 23'],
  ['Redundant', '12 13 23'],
  ['Star', '12 13 21 31'],
  ['Triage with Tasks', '12 23 32'],
])('%s draws the handoffs %s', async (pattern, arrows) => {
  const diagram = checked(documentOf({ pattern, agents: ['X', 'Y', 'Z'] })).mermaid
  expect([...diagram.matchAll(/A(\d)-+>>A(\d): hands/g)].map(([, from, to]) => from + to).join(' ')).toBe(arrows)
  expect(await mermaid.parse(diagram)).toMatchObject({ diagramType: 'sequence' })
})

test.each(AWKWARD_NAMES)('the name %j stays text', async (name) => {
  const document = documentOf({ name, pattern: 'Star', agents: [name, 'Other'] })
  const diagram = checked(document).mermaid
  const shown = name.replace(/\s+/g, ' ')
  expect(await mermaid.parse(diagram)).toEqual({ diagramType: 'sequence', config: {}, warnings: [] })
  expect(await drawnTexts(diagram)).toEqual(
    expect.arrayContaining([shown, `M1: ${shown} (Star)`, `M1: ${shown}`, 'Other']),
  )
  expect(checked({ ...document, MermaidSequenceDiagram: { mermaid_diagram: diagram } }).warnings).toEqual([])
})

test('Mermaid parses the diagram of any name', async () => {
  const name = fc.string({
    unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.string({ unit: 'binary-ascii', maxLength: 2 })),
  })
  const property = fc.asyncProperty(
    name.filter((text) => text.trim() !== ''),
    fc.constantFrom(...PATTERN_NAMES),
    async (text, pattern) => {
      const diagram = checked(documentOf({ name: text, pattern, agents: [text, 'Other'] })).mermaid
      expect(await mermaid.parse(diagram)).toMatchObject({ diagramType: 'sequence', config: {} })
    },
  )
  await fc.assert(property, { seed: 5, numRuns: 150 })
})

test.each([
  [4, 50],
  [50, 4],
])("%i modules of %i agents with the longest names fit Mermaid's default size", async (modules, agents) => {
  const name = (...numbers) => `${'🙂'.repeat(190)}${numbers.join('-')}`
  const document = documentOf(
    ...Array.from({ length: modules }, (_, module) => ({
      name: name(module),
      pattern: 'Organic',
      agents: Array.from({ length: agents }, (_, agent) => name(module, agent)),
    })),
  )
  for (const { agents } of document.ModuleAgents) for (const agent of agents) agent.human_interaction = 'feedback'
  const diagram = checked(document).mermaid
  expect(diagram.length).toBeLessThanOrEqual(MERMAID_MAX_CHARACTERS)
  expect(diagram).toContain('Any agent hands to any other.')
  expect(await mermaid.parse(diagram)).toMatchObject({ diagramType: 'sequence' })
})

test('rules are drawn in place of the patterns, with their conditions', async () => {
  const diagram = checked(example(PRINT_SHOP)).mermaid
  expect(diagram.split('\n  ').filter((line) => /hands|waits/.test(line))).toEqual([
    'A1->>A2: hands off [The client needs a text written]',
    'A1->>A3: hands off [The client has a text already]',
    'A2->>A3: hands off',
    'A3-->>A2: hands back [The client asks for changes]',
    'A3->>A4: hands off [The client accepts the proof]',
    'A4-->>User: waits for the client',
  ])
  expect(await drawnTexts(diagram)).toContain('hands back [The client asks for changes]')
})

test('each workflow of a pack is drawn, and the one that runs says so', async () => {
  expect(await drawnTexts(checked(example(PACK)).mermaid)).toEqual(
    expect.arrayContaining(['Workflow Hire (runs)', 'Workflow Breakdown (does not run)', 'Mechanic', 'locate_bike()']),
  )
})

test.each([...AWKWARD_NAMES, '$x >= 2 && y != "z"'])('the condition and workflow %j stay text', async (text) => {
  const document = documentOf({ pattern: 'Star', agents: ['X', 'Y'] })
  const { mermaid: diagram } = checked({
    ...document,
    handoff_rules: ['Y', 'User', 'terminate', 'operator'].map((to) => rule('X', to, text)),
    other_workflows: [{ WorkflowStrategy: { workflow_name: text } }],
  })
  const shown = text.replace(/\s+/g, ' ')
  expect(await mermaid.parse(diagram)).toEqual({ diagramType: 'sequence', config: {}, warnings: [] })
  const drawn = (await drawnTexts(diagram)).join(' ')
  for (const move of ['hands off', 'waits for the client', 'Ends the plan when done', 'May hand to an operator'])
    expect(drawn).toContain(`${move} [${shown}]`)
  expect(drawn).toContain(`Workflow ${shown} (does not run)`)
})

test("the largest pack, and the most rules, fit Mermaid's default size", async () => {
  const name = (...numbers) => `${'🙂'.repeat(150)}${numbers.join('-')}`
  const workflow = (at, modules) => {
    const document = documentOf(
      ...Array.from({ length: modules }, (_, module) => ({
        name: name(module),
        pattern: 'Organic',
        agents: [0, 1, 2, 3].map((agent) => name(at, module, agent)),
      })),
    )
    document.WorkflowStrategy.workflow_name = name(at)
    return { ...document, handoff_rules: [rule('*', '*', '🙂'.repeat(1000))] }
  }
  const others = Array.from({ length: 19 }, (_, at) => workflow(at + 1, at === 0 ? 3 : 2))
  const diagram = checked({ ...workflow(0, 11), other_workflows: others }).mermaid
  expect(diagram.length).toBeLessThanOrEqual(MERMAID_MAX_CHARACTERS)
  expect(diagram).toContain('Too many handoff rules to draw.')
  expect(await mermaid.parse(diagram)).toMatchObject({ diagramType: 'sequence' })
})
