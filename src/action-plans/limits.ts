// What an action plan may hold. These are checked first, so that the cost of everything after is bounded.
import { isRecord, RawJson } from '../contract/json.js'
import type { FieldError } from '../contract/problem.js'
import { listAt } from './names.js'

export const LIMITS = {
  fileBytes: 1024 * 1024,
  /** Keys and text together. */
  contentBytes: 512 * 1024,
  values: 30_000,
  depth: 32,
  yamlTokens: 250_000,
  yamlAliases: 200,
  yamlDocuments: 100,
  workflows: 20,
  /** This and `agents` are for all the workflows of a pack together. */
  modules: 50,
  agentsPerModule: 50,
  agents: 200,
  nameCharacters: 200,
  /** In one workflow, with wildcards and agents that are in several modules counted out. */
  ruledHandoffs: 2000,
  conditionCharacters: 1000,
  listedFindings: 200,
  pathCharacters: 500,
} as const

export const TOO_DEEP = `nests deeper than the limit of ${LIMITS.depth} levels`
export const TOO_MANY_VALUES = `holds more than the limit of ${LIMITS.values} values`

/** Stops at the first limit passed, so a huge or circular value costs no more than a legal one. */
export function sizeErrors(document: unknown): FieldError[] {
  let values = 0
  let bytes = 0
  function excess(value: unknown, depth: number): string | null {
    if (++values > LIMITS.values) return TOO_MANY_VALUES
    const text = value instanceof RawJson ? value.text : value
    if (typeof text === 'string') bytes += Buffer.byteLength(text)
    if (bytes > LIMITS.contentBytes) return `holds more than the limit of ${LIMITS.contentBytes / 1024} KiB of text`
    if (!Array.isArray(value) && !isRecord(value)) return null
    if (depth === LIMITS.depth) return TOO_DEEP
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (typeof key === 'string') bytes += Buffer.byteLength(key)
      const found = excess(child, depth + 1)
      if (found) return found
    }
    return null
  }
  const found = excess(document, 0)
  return found ? [{ path: '', message: `the document ${found}` }] : []
}

export function overLimit(path: string, count: number, limit: number, what: string): FieldError[] {
  return count > limit ? [{ path, message: `has ${count} ${what}, and the limit is ${limit}` }] : []
}

function crowdErrors(path: string, modules: unknown[], agentsKey: string): FieldError[] {
  if (modules.length > LIMITS.modules) return overLimit(path, modules.length, LIMITS.modules, 'modules')
  const counts = modules.map((module) => listAt(module, agentsKey).length)
  const total = counts.reduce((sum, count) => sum + count, 0)
  return [
    ...counts.flatMap((count, at) => overLimit(`${path}.${at}.${agentsKey}`, count, LIMITS.agentsPerModule, 'agents')),
    ...overLimit(path, total, LIMITS.agents, 'agents in all'),
  ]
}

export function teamSizeErrors(document: Record<string, unknown>): FieldError[] {
  return [
    ...crowdErrors('WorkflowStrategy.modules', listAt(document.WorkflowStrategy, 'modules'), 'agents_needed'),
    ...crowdErrors('ModuleAgents', listAt(document, 'ModuleAgents'), 'agents'),
  ]
}

/** One diagram draws a whole pack, so its workflows share the limits of one. */
export function packSizeErrors(documents: Record<string, unknown>[]): FieldError[] {
  const sizes = documents.flatMap((document) => {
    const [described, staffed] = [listAt(document.WorkflowStrategy, 'modules'), listAt(document, 'ModuleAgents')]
    return described.map((module, at) => listAt(staffed[at], 'agents').length || listAt(module, 'agents_needed').length)
  })
  const agents = sizes.reduce((sum, size) => sum + size, 0)
  return [
    ...overLimit('WorkflowStrategy', sizes.length, LIMITS.modules, 'modules in all'),
    ...overLimit('WorkflowStrategy', agents, LIMITS.agents, 'agents in all'),
  ]
}
