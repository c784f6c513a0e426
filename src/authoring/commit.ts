import { isDeepStrictEqual } from 'node:util'
import { type Stepped, statusOf } from '../action-plans/authoring.js'
import type { VersionSummary } from '../contract/authoring.js'
import { stringifyJson } from '../contract/json.js'
import { overloaded } from '../contract/problem.js'
import type { Db } from '../store/store.js'
import {
  type ActionPlanKey,
  type AuthoringWrite,
  commitAuthoring,
  readAuthoring,
} from '../store/tenants/action-plans.js'
import { dueMsOf, type PlanState, readPlanState } from './state.js'
import { type PlanInput, stepPlan } from './step.js'

const MAX_WRITE_ATTEMPTS = 20

export type Outcome = Omit<VersionSummary, 'version'>

/** The chart holds only the latest version, so the one before is put aside as the next begins. */
function putAside(before: PlanState | null, after: PlanState): AuthoringWrite['earlier'] {
  if (!before || [0, after.context.version].includes(before.context.version)) return null
  const { version, document, warnings } = before.context
  const { feedback } = after.context
  const unapproved = feedback === null ? 'replaced' : 'sent_back'
  const outcome: Outcome = { status: statusOf(before) === 'approved' ? 'approved' : unapproved, feedback }
  return { version, outcome: stringifyJson(outcome), content: stringifyJson({ document, warnings }) }
}

export function writeOf(
  before: PlanState | null,
  { state, approved }: Stepped<PlanState>,
  nowMs: number,
): AuthoringWrite {
  return {
    state: stringifyJson(state),
    dueMs: dueMsOf(state, nowMs),
    approved: approved && { version: approved.version, document: stringifyJson(approved.actionPlan) },
    earlier: putAside(before, state),
  }
}

/** Like a dialog's: read, step, and write unless someone else has written meanwhile. */
export async function applyToPlan(db: Db, key: ActionPlanKey, input: PlanInput, nowMs: number): Promise<PlanState> {
  for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
    const row = await readAuthoring(db, key)
    const before = row ? readPlanState(row.state) : null
    const stepped = stepPlan(before, input, nowMs)
    // A repeat writes nothing, so the call in flight keeps its lease.
    if (isDeepStrictEqual(stepped.state, before)) return stepped.state
    if (await commitAuthoring(db, key, row?.revision ?? 0, writeOf(before, stepped, nowMs))) return stepped.state
  }
  throw overloaded()
}
