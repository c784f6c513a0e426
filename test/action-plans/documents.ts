import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { checkActionPlan } from '../../src/action-plans/check.js'
import { PATTERN_NAMES } from '../../src/action-plans/patterns.js'
import { readActionPlanText } from '../../src/action-plans/read-document.js'

export const REPAIR_DESK = 'examples/action-plans/repair-desk.yaml'
export const VERSION_1 = 'examples/action-plans/warranty-claims.v1.json'
export const PRINT_SHOP = 'examples/action-plans/print-shop.yaml'
export const PACK = 'examples/action-plans/bike-hire-pack.yaml'

export const AWKWARD_NAMES = [
  'say "hi"; then `go`',
  '#1 #59; &lt;',
  '%% not a comment %%{init: {"theme": "dark"}}%%',
  '<b>bold</b><br/><script>alert(1)</script>',
  'two\nlines\r\nend',
  'Мастер по экранам 🙂',
  'end',
  'wrap: participant X as Y',
  'A->>B: $$x$$ @{ "type": "queue" }',
  'User',
  'ToolExecutor',
  'a.b',
  'a_b',
  'a{2e}b',
  '*',
  'a.*',
  'operator',
  'constructor',
  '__proto__',
]

export const example = (file = REPAIR_DESK) => readActionPlanText(readFileSync(file, 'utf8')).document

export function member(name, fields = {}) {
  return { agent_name: name, agent_type: 'worker', objective: 'Answer', human_interaction: 'none', ...fields }
}

/** Each module is `{pattern, agents, name?}`, and an agent may be just its name. */
export function documentOf(...modules) {
  const teams = modules.map(({ agents }) => agents.map((agent) => (typeof agent === 'string' ? member(agent) : agent)))
  return {
    WorkflowStrategy: {
      workflow_name: 'Test',
      modules: modules.map(({ pattern, name }, at) => ({
        module_index: at,
        module_name: name ?? `Part ${at}`,
        pattern_id: PATTERN_NAMES.indexOf(pattern) + 1,
        pattern_name: pattern,
        agents_needed: teams[at].map((agent) => agent.agent_name),
      })),
    },
    ModuleAgents: teams.map((agents, at) => ({ module_index: at, agents })),
  }
}

export const rule = (source_agent, target_agent, condition = null) => ({ source_agent, target_agent, condition })

export function checked(document) {
  const result = checkActionPlan(document)
  expect(result.errors).toEqual([])
  return result
}

/** The repair desk with values replaced at dotted paths. `undefined` removes a key. */
export function edited(changes) {
  const document = example()
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split('.')
    const last = keys.pop()
    const parent = keys.reduce((node, key) => node[key], document)
    if (value === undefined) delete parent[last]
    else parent[last] = value
  }
  return document
}

export function thrownBy(run) {
  try {
    run()
  } catch (error) {
    return error
  }
  throw new Error('nothing was thrown')
}

export const paths = (findings) => findings.map((finding) => finding.path)
