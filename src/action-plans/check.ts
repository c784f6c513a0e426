import { isRecord } from '../contract/json.js'
import type { FieldError } from '../contract/problem.js'
import { checkSuppliedDiagram } from './check-diagram.js'
import { crossCheck } from './cross-checks.js'
import { fillDefaults } from './defaults.js'
import { drawDiagram } from './diagram.js'
import { LIMITS, sizeErrors, teamSizeErrors } from './limits.js'
import { gapsIn } from './modules.js'
import { type Findings, readSections } from './read-sections.js'
import type { ActionPlan } from './schemas.js'
import { upgrade } from './upgrade.js'

export type CheckResult = Findings &
  ({ valid: true; action_plan: ActionPlan; mermaid: string } | { valid: false; action_plan: null; mermaid: null })

function listed(findings: FieldError[]): FieldError[] {
  const shown = findings.slice(0, LIMITS.listedFindings)
  const more = findings.length - shown.length
  return more > 0 ? [...shown, { path: '', message: `and ${more} more` }] : shown
}

function invalid(errors: FieldError[], warnings: FieldError[] = []): CheckResult {
  return { valid: false, errors: listed(errors), warnings: listed(warnings), action_plan: null, mermaid: null }
}

/** Upgrades, checks and draws any JSON value. Paths are in version 2's terms. The input is not changed. */
export function checkActionPlan(input: unknown): CheckResult {
  if (!isRecord(input))
    return invalid([{ path: '', message: 'the document must be an object, with a key per section' }])
  const tooLarge = sizeErrors(input)
  if (tooLarge.length > 0) return invalid(tooLarge)

  const { document, warnings } = upgrade(input)
  const errors = teamSizeErrors(document)
  if (errors.length > 0) return invalid(errors, warnings)

  const found = { errors, warnings }
  const draft = readSections(document, found)
  fillDefaults(draft, document, warnings)
  crossCheck(draft, found)
  checkSuppliedDiagram(draft, found)
  // Defaults count towards the limits, so that the result of a check always passes the next one.
  errors.push(...sizeErrors(draft))
  if (errors.length > 0) return invalid(errors, warnings)

  // With no errors, a draft has no holes.
  const plan = draft as ActionPlan
  warnings.push(...gapsIn(plan))
  return { valid: true, errors, warnings: listed(warnings), action_plan: plan, mermaid: drawDiagram(plan) }
}
