import { isRecord } from '../contract/json.js'
import type { FieldError } from '../contract/problem.js'
import { assemble } from './assemble.js'
import { checkSuppliedDiagram } from './check-diagram.js'
import { crossCheck } from './cross-checks.js'
import { fillAgentTypes, fillDefaults } from './defaults.js'
import { drawDiagram } from './diagram.js'
import { LIMITS, packSizeErrors, sizeErrors, teamSizeErrors } from './limits.js'
import { gapsIn } from './modules.js'
import { unfollowedRules, unreachedAgents, workflowOf } from './moves.js'
import { type Part, type Parts, relocated, splitPack } from './pack.js'
import { type Findings, readSections } from './read-sections.js'
import { type ActionPlan, type Draft, OTHERS_KEY, SEMANTICS, SEMANTICS_KEY } from './schemas.js'
import { settleRepeats } from './stream.js'
import { upgrade } from './upgrade.js'

export type CheckResult = Findings &
  ({ valid: true; action_plan: ActionPlan; mermaid: string } | { valid: false; action_plan: null; mermaid: null })

/** An agent that is in several modules is written once, so what is found in it is told once. */
function listed(all: FieldError[]): FieldError[] {
  const findings = [...new Map(all.map((finding) => [`${finding.path}\n${finding.message}`, finding])).values()]
  const shown = findings.slice(0, LIMITS.listedFindings)
  const more = findings.length - shown.length
  return more > 0 ? [...shown, { path: '', message: `and ${more} more` }] : shown
}

function invalid(errors: FieldError[], warnings: FieldError[] = []): CheckResult {
  return { valid: false, errors: listed(errors), warnings: listed(warnings), action_plan: null, mermaid: null }
}

/** Runs a step on one workflow, and adds what it finds at the places where the author wrote it. */
function within<Result>(part: Part, all: Findings, step: (found: Findings) => Result): Result {
  const found: Findings = { errors: [], warnings: [] }
  const result = step(found)
  for (const error of found.errors) all.errors.push(relocated(part, error))
  for (const warning of found.warnings) all.warnings.push(relocated(part, warning))
  return result
}

function checkSize(parts: Parts, all: Findings): void {
  for (const part of parts) within(part, all, ({ errors }) => errors.push(...teamSizeErrors(part.document)))
  if (all.errors.length === 0 && parts.length > 1)
    all.errors.push(...packSizeErrors(parts.map((part) => part.document)))
}

/** A version 2 document for each workflow, within the limits unless there are errors. */
function readParts(input: Record<string, unknown>, all: Findings): Parts {
  const parts = splitPack(settleRepeats(input, all.warnings), all)
  if (all.errors.length > 0) return parts
  for (const part of parts) {
    const { document, warnings } = upgrade(part.document)
    part.document = document
    all.warnings.push(...warnings.map((warning) => relocated(part, warning)))
  }
  checkSize(parts, all)
  if (all.errors.length > 0) return parts
  assemble(parts, all.warnings)
  // An agent of a roster is copied into each of its modules.
  checkSize(parts, all)
  for (const { document } of parts) all.errors.push(...sizeErrors(document))
  return parts
}

function readDrafts(parts: Parts, all: Findings): Draft[] {
  const drafts: Draft[] = []
  const untyped = new Set<string>()
  for (const part of parts) {
    within(part, all, (found) => {
      const draft = readSections(part.document, found)
      for (const path of fillAgentTypes(draft, part.document)) untyped.add(relocated(part, { path, message: '' }).path)
      fillDefaults(draft, part.document, draft.PatternSelection ?? drafts[0]?.PatternSelection, found.warnings)
      crossCheck(draft, found)
      checkSuppliedDiagram(draft, found)
      drafts.push(draft)
    })
  }
  const [path] = untyped
  const who = untyped.size > 1 ? `this agent and ${untyped.size - 1} more have` : 'has'
  const message = `${who} no agent_type, which is read as worker, or as generator beside a generation_mode`
  if (path) all.warnings.push({ path, message })
  return drafts
}

function marked(draft: Draft): ActionPlan {
  const plan = draft as ActionPlan
  return plan.WorkflowStrategy || plan.ModuleAgents ? { [SEMANTICS_KEY]: SEMANTICS, ...plan } : plan
}

/** Upgrades, checks and draws any JSON value. Paths are in version 2's terms. The input is not changed. */
export function checkActionPlan(input: unknown): CheckResult {
  if (!isRecord(input))
    return invalid([{ path: '', message: 'the document must be an object, with a key per section' }])
  const errors = sizeErrors(input)
  if (errors.length > 0) return invalid(errors)

  const warnings: FieldError[] = []
  const all = { errors, warnings }
  const parts = readParts(input, all)
  if (errors.length > 0) return invalid(errors, warnings)

  const workflows = readDrafts(parts, all).map(marked)
  const [primary, ...others] = workflows
  const plan: ActionPlan = { ...primary, ...(others.length > 0 && { [OTHERS_KEY]: others }) }
  // Defaults count towards the limits, so that the result of a check always passes the next one.
  errors.push(...sizeErrors(plan))
  if (errors.length > 0) return invalid(errors, warnings)

  // With no errors, a draft has no holes.
  for (const [at, workflow] of workflows.entries()) {
    within(parts[at] as Part, all, (found) => {
      const moves = workflowOf(workflow, found)
      found.warnings.push(...unreachedAgents(moves), ...unfollowedRules(moves), ...gapsIn(workflow))
    })
  }
  if (errors.length > 0) return invalid(errors, warnings)
  return { valid: true, errors, warnings: listed(warnings), action_plan: plan, mermaid: drawDiagram(plan) }
}
