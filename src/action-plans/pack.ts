// Splits a pack into a document for each workflow, so that each is checked as a plan of its own.
import { isRecord } from '../contract/json.js'
import { isBlank } from '../contract/lenient.js'
import type { FieldError } from '../contract/problem.js'
import { LIMITS, overLimit } from './limits.js'
import { finder, listAt, looseName, nameAt } from './names.js'
import type { Findings } from './read-sections.js'
import { OTHERS_KEY } from './schemas.js'

export interface Part {
  document: Record<string, unknown>
  /** For each path whose value was moved there, where the author wrote it. `''` stands for the whole document. */
  origins: Map<string, string>
}

/** The workflow that runs comes first, and its document has all that the workflows share. */
export type Parts = [Part, ...Part[]]

export function workflowName({ document }: Part): string {
  return nameAt(document.WorkflowStrategy, 'workflow_name')
}

/** Points a finding at the place where its value was written. */
export function relocated({ origins }: Part, { path, message }: FieldError): FieldError {
  for (let end = path.length; end > 0; end = path.lastIndexOf('.', end - 1)) {
    const origin = origins.get(path.slice(0, end))
    if (origin !== undefined) return { path: origin + path.slice(end), message }
  }
  return { path: [origins.get(''), path].filter(Boolean).join('.'), message }
}

function primaryOf(parts: Parts, selection: unknown, warnings: FieldError[]): Part {
  const primary = listAt(selection, 'workflows').find((workflow) => looseName(nameAt(workflow, 'role')) === 'primary')
  const found = finder(parts, workflowName)(nameAt(primary, 'name'))
  if (!found && parts.length > 1) {
    const message = `PatternSelection gives none of these the role primary, so ${JSON.stringify(workflowName(parts[0]))} runs`
    warnings.push({ path: 'WorkflowStrategy', message })
  }
  return found ?? parts[0]
}

function splitStrategies(document: Record<string, unknown>, warnings: FieldError[]): Parts {
  const [first, ...rest] = listAt(document, 'WorkflowStrategy').flatMap((strategy, at): Part[] => {
    const origins = new Map([['WorkflowStrategy', `WorkflowStrategy.${at}`]])
    return isBlank(strategy) ? [] : [{ document: { WorkflowStrategy: strategy }, origins }]
  })
  if (!first) return [{ document, origins: new Map() }]
  const primary = primaryOf([first, ...rest], document.PatternSelection, warnings)
  const others = [first, ...rest].filter((part) => part !== primary)
  return [{ ...primary, document: { ...document, ...primary.document } }, ...others]
}

export function splitPack(input: Record<string, unknown>, { errors, warnings }: Findings): Parts {
  const { [OTHERS_KEY]: others, ...document } = input
  const parts = splitStrategies(document, warnings)
  if (!isBlank(others) && !Array.isArray(others)) errors.push({ path: OTHERS_KEY, message: 'must be a list' })
  for (const [at, other] of listAt(input, OTHERS_KEY).entries()) {
    const path = `${OTHERS_KEY}.${at}`
    if (isRecord(other) && isRecord(other.WorkflowStrategy)) {
      parts.push({ document: other, origins: new Map([['', path]]) })
    } else errors.push({ path, message: 'must be an object with a WorkflowStrategy' })
  }
  errors.push(...overLimit('WorkflowStrategy', parts.length, LIMITS.workflows, 'workflows'))
  const names = new Set<string>()
  for (const part of parts) {
    const name = workflowName(part)
    const message = `another workflow is also called ${JSON.stringify(name)}`
    if (name && names.has(name)) errors.push(relocated(part, { path: 'WorkflowStrategy.workflow_name', message }))
    names.add(name)
  }
  return parts
}
