import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readActionPlanText } from '../../src/action-plans/read-document.js'
import { writeActionPlanText } from '../../src/action-plans/write-document.js'
import { stringifyJson } from '../../src/contract/json.js'
import { checked, example, REPAIR_DESK, thrownBy, VERSION_1 } from './documents.js'

const yaml = readFileSync(REPAIR_DESK, 'utf8')
const read = (text) => readActionPlanText(text).document
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n')

test.each([
  ['JSON with tabs', JSON.stringify(example(), null, '\t')],
  ['a byte-order mark and CRLF', `\uFEFF${yaml.replaceAll('\n', '\r\n')}`],
  ['CR alone', yaml.replaceAll('\n', '\r')],
  ['a YAML stream', `---\n${yaml.replaceAll('\n\n', '\n---\n')}---\n`],
  [
    'a stream of JSON',
    Object.entries(example())
      .map((entry) => JSON.stringify(Object.fromEntries([entry])))
      .join('\n---\n'),
  ],
  ['a Markdown fence', `\`\`\`yaml\n${yaml}\`\`\`\n`],
  ['yes and no', yaml.replace(': true', ': yes').replace(': false', ': No')],
])('%s reads as the plain file', (_name, text) => {
  expect(read(text)).toEqual(example())
})

test('anchors and merge keys', () => {
  expect(read('a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {y: 3, <<: [*a, *b]}\nd: *b')).toMatchObject({
    c: { x: 1, y: 3, z: 2 },
    d: { x: 2, z: 2 },
  })
})

test('numbers and odd keys survive reading and writing', () => {
  const document = read('a: 1.10\nb: 007\n__proto__: 12345678901234567890123\nc: "1.5"\nd: 2.5')
  const json = '{"a":1.10,"b":"007","__proto__":12345678901234567890123,"c":"1.5","d":2.5}'
  expect(stringifyJson(document)).toBe(json)
  expect(stringifyJson(read(writeActionPlanText(document, 'yaml')))).toBe(json)
  expect(checked(read('WorkflowStrategy: {workflow_name: 1.10}')).action_plan.WorkflowStrategy.workflow_name).toBe(
    '1.10',
  )
})

test.each([
  [yaml, 'ModuleAgents.0.agents.1.agent_tools.0.name', '- name: find_part'],
  [yaml, 'ModuleAgents.0.agents.2.missing.key', '- agent_name: BatteryExpert'],
  [yaml.replaceAll('\n\n', '\n---\n'), 'TechnicalBlueprint.ui_components.0.display', 'display: inline'],
  [readFileSync(VERSION_1, 'utf8'), 'WorkflowStrategy.modules.0.module_name', '"phase_name": "Claim",'],
  [
    readFileSync(VERSION_1, 'utf8'),
    'ModuleAgents.0.agents.0.objective',
    '"description": "Ask for the receipt and the fault.",',
  ],
  ['a: 1\nb:\n  c.d: 2', 'b.c.d', 'c.d: 2'],
])('locates path %#', (text, path, line) => {
  expect(text.split('\n')[readActionPlanText(text).locate(path).line - 1].trim()).toBe(line)
})

test('a path that is not in the text has no place', () => {
  expect(readActionPlanText(yaml).locate('MermaidSequenceDiagram')).toBeNull()
})

test.each([
  ['# only a comment', 1, /empty/],
  ['a: 1\nb: c: d', 2, /mapping/i],
  ['a: 1\nb:\u00A02\nc: 3', 2, /line 2 has a no-break space/],
  ['// note\n{"a": 1}', 1, /not valid JSON/],
  ['a: 1\na: 2', 2, /"a" is repeated/],
  ['ModuleAgents: []\n---\nModuleAgents: []', 3, /earlier document/],
  ['a: 1\n---\n- b', 3, /must be a mapping/],
  ['a: 1\nb: *c', 2, /no anchor/],
  ['{\n"a": 1\n"b": 2}', 3, /not valid JSON/],
  ['{\n"a": oops,\n"b": 2}', 2, /not valid JSON/],
  ['{\n"a": [1,],\n"b": 2}', 2, /not valid JSON/],
  ['{\n"a": [', 2, /not valid JSON/],
])('%j is unreadable at line %i', (text, line, message) => {
  const problem = thrownBy(() => read(text))
  expect(problem).toMatchObject({ status: 400, code: 'unreadable', extensions: { line } })
  expect(problem.message).toMatch(message)
})

test.each([
  [413, /1 MiB/, `a: ${'x'.repeat(2 ** 20)}`],
  [422, /200 YAML aliases/, `a: &a 1\n${lines(201, (at) => `k${at}: *a`)}`],
  [422, /30000 values/, `k0: &k0 [1]\n${lines(30, (at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`)}`],
  [422, /30000 values/, `k0: &k0 {a: 1}\n${lines(25, (at) => `k${at + 1}: &k${at + 1} {<<: [*k${at}, *k${at}]}`)}`],
  [422, /32 levels/, 'a: &a [*a]'],
  [422, /32 levels/, `a: ${'['.repeat(100_000)}`],
  [422, /32 levels/, `${'['.repeat(100_000)}${']'.repeat(100_000)}`],
  [422, /32 levels/, '['.repeat(100_000)],
  [422, /YAML tokens/, `a: [${'1,'.repeat(200_000)}]`],
  [422, /100 YAML documents/, '---\n'.repeat(101)],
])('limit %#: %i %s', (status, message, text) => {
  const problem = thrownBy(() => read(text))
  expect(problem.status).toBe(status)
  expect(problem.message).toMatch(message)
})

test('200 aliases are allowed', () => {
  expect(read(`a: &a 1\n${lines(200, (at) => `k${at}: *a`)}`).k199).toBe(1)
})
