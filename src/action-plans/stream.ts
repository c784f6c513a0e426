// Joins the documents of a YAML stream into one.
import { isRecord } from '../contract/json.js'
import type { FieldError } from '../contract/problem.js'
import { TextFault } from '../contract/text-fault.js'
import { OTHERS_KEY, REMARK_KEY, RULES_KEY } from './schemas.js'
import { childPath, upgradedKey } from './upgrade.js'

/** Nothing says which workflow a second one of these would be for. */
const ONCE_ONLY = ['PatternSelection', 'ModuleAgents', 'TechnicalBlueprint', OTHERS_KEY]
const ONE_PER_WORKFLOW = ['WorkflowStrategy', 'AgentRoster', 'ToolPlanning', 'StateArchitecture', RULES_KEY]
const LAST_COUNTS = [REMARK_KEY, 'MermaidSequenceDiagram']

/** The values of a key that is in several documents. The type tells the check that nobody wrote this list. */
class Repeated extends Array<unknown> {}

export interface StreamPart {
  value: unknown
  offset: number
  /** Where each path of this document is written. */
  offsets: Map<string, number>
}

export function joinStream(parts: StreamPart[]): { document: unknown; offsets: Map<string, number> } {
  const [first] = parts
  if (!first) throw new TextFault('syntax', 0, 'the document is empty')
  if (parts.length === 1) return { document: first.value, offsets: first.offsets }
  const holders = new Map<string, StreamPart[]>()
  for (const part of parts) {
    if (!isRecord(part.value))
      throw new TextFault('syntax', part.offset, 'each document of a stream must be a mapping of sections')
    for (const key of Object.keys(part.value)) {
      const path = upgradedKey('', key)
      if (holders.has(key) && ONCE_ONLY.includes(path)) {
        const at = part.offsets.get(path) ?? part.offset
        throw new TextFault('syntax', at, `${JSON.stringify(key)} is also in an earlier document`)
      }
      holders.set(key, [...(holders.get(key) ?? []), part])
    }
  }

  const offsets = new Map<string, number>()
  for (const part of parts) {
    for (const [path, offset] of part.offsets) {
      const [key = ''] = path.split('.', 1)
      const sharing = LAST_COUNTS.includes(key) ? [] : (holders.get(key) ?? [])
      if (sharing.length < 2 || path === key) offsets.set(path, offset)
      if (sharing.length > 1) offsets.set(`${key}.${sharing.indexOf(part)}${path.slice(key.length)}`, offset)
    }
  }
  const entries = [...holders].map(([key, sharing]) => {
    const values = sharing.map(({ value }) => (value as Record<string, unknown>)[key])
    return [key, values.length > 1 ? Repeated.from(values) : values[0]]
  })
  return { document: Object.fromEntries(entries), offsets }
}

/** The document in plain values, with a warning for each key that was not expected twice. */
export function settleRepeats(document: Record<string, unknown>, warnings: FieldError[]): Record<string, unknown> {
  const entries = Object.entries(document).map(([key, value]) => {
    if (!(value instanceof Repeated)) return [key, value]
    const lastCounts = LAST_COUNTS.includes(key)
    const message = `is in ${value.length} documents, and ${lastCounts ? 'the last is kept' : 'is read as a list of them'}`
    if (!ONE_PER_WORKFLOW.includes(key)) warnings.push({ path: childPath('', key), message })
    return [key, lastCounts ? value.at(-1) : [...value]]
  })
  return Object.fromEntries(entries)
}
