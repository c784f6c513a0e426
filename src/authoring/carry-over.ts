// A model writes only the steps' sections. This keeps the last version's rules and other workflows beside them.
import { checkActionPlan } from '../action-plans/check.js'
import { LIMITS } from '../action-plans/limits.js'
import { finder, listAt, nameAt } from '../action-plans/names.js'
import { endsOf } from '../action-plans/rules.js'
import { OTHERS_KEY, REMARK_KEY, RULES_KEY, SECTION_NAMES, SEMANTICS_KEY } from '../action-plans/schemas.js'
import { stringifyJson } from '../contract/json.js'
import type { FieldError } from '../contract/problem.js'

type Document = Record<string, unknown>

/** The steps, the diagram and the check make these anew. */
const REWRITTEN: string[] = [...SECTION_NAMES, REMARK_KEY, SEMANTICS_KEY]
const DROPPED = 'was in the last version, and is not in this one'

function agentFinder(document: Document): (name: string) => unknown {
  const agents = listAt(document, 'ModuleAgents').flatMap((module) => listAt(module, 'agents'))
  return finder(agents, (agent) => nameAt(agent, 'agent_name'))
}

function nameOfWorkflow(document: unknown): string {
  return nameAt((document as Document | null)?.WorkflowStrategy, 'workflow_name')
}

/** What to add to `next`, which has just been given its agents. */
export function keptFrom(last: Document, next: Document): Document {
  const [wasAgent, isAgent] = [agentFinder(last), agentFinder(next)]
  const lists = {
    [RULES_KEY]: listAt(last, RULES_KEY).filter((rule) =>
      Object.values(endsOf(rule)).every((name) => isAgent(name) || !wasAgent(name)),
    ),
    [OTHERS_KEY]: listAt(last, OTHERS_KEY).filter((other) => nameOfWorkflow(other) !== nameOfWorkflow(next)),
  }
  const kept: Document = {}
  for (const [key, list] of Object.entries(lists)) {
    // The model could not mend an error in what it did not write.
    if (list.length > 0 && !(key in next) && checkActionPlan({ ...next, ...kept, [key]: list }).valid) kept[key] = list
  }
  return kept
}

function lostItems(key: string, [last, next]: [Document, Document], describe: (item: unknown) => string): FieldError[] {
  const present = new Set(listAt(next, key).map(describe))
  const lost = [...new Set(listAt(last, key).map(describe))].filter((item) => !present.has(item))
  return lost.slice(0, LIMITS.listedFindings).map((item) => ({ path: key, message: `${item} ${DROPPED}` }))
}

function describeRule(rule: unknown): string {
  const { source, target } = endsOf(rule)
  return `the rule from ${stringifyJson(source)} to ${stringifyJson(target)}`
}

/** What the owner must not lose unawares. Until `next` has its agents, that is not known. */
export function droppedFrom(last: Document, next: Document): FieldError[] {
  if (!next.ModuleAgents) return []
  return Object.keys(last).flatMap((key) => {
    if (key === RULES_KEY && Array.isArray(last[key])) return lostItems(key, [last, next], describeRule)
    if (key === OTHERS_KEY && Array.isArray(last[key]))
      return lostItems(key, [last, next], (other) => `the workflow ${stringifyJson(nameOfWorkflow(other))}`)
    if (REWRITTEN.includes(key) || Object.hasOwn(next, key)) return []
    return { path: key, message: `${DROPPED}: a model does not write it` }
  })
}
