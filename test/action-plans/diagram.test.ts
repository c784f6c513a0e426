import fc from 'fast-check'
import mermaid from 'mermaid'
import { expect, test } from 'vitest'
import { MERMAID_MAX_CHARACTERS } from '../../src/action-plans/diagram.js'
import { PATTERN_NAMES } from '../../src/action-plans/patterns.js'
import { AWKWARD_NAMES, checked, documentOf, example } from './documents.js'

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
