import type { CheckedDocument } from '../../machines/authoring.js'
import { authoringView, diagramOf, statusOf } from '../action-plans/authoring.js'
import { checkActionPlan } from '../action-plans/check.js'
import type { ActionPlan } from '../action-plans/schemas.js'
import type { AuthoringView, VersionSummary, VersionView } from '../contract/authoring.js'
import { parseJson } from '../contract/json.js'
import type { Db } from '../store/store.js'
import {
  type ActionPlanKey,
  readApprovedDocument,
  readEarlierVersion,
  readOutcomes,
} from '../store/tenants/action-plans.js'
import type { Outcome } from './commit.js'
import { modelAuthoringOf, type PlanState } from './state.js'

const LISTED_VERSIONS = 100

function latestOf(state: PlanState): VersionSummary {
  return { version: state.context.version, status: statusOf(state), feedback: null }
}

function earlierOf(version: number, outcome: string | null): VersionSummary {
  return { version, ...(outcome === null ? { status: 'approved', feedback: null } : (parseJson(outcome) as Outcome)) }
}

async function listVersions(db: Db, key: ActionPlanKey, state: PlanState): Promise<VersionSummary[]> {
  const { version: latest, approvedVersion } = state.context
  if (latest === 0) return []
  const recent = Array.from({ length: LISTED_VERSIONS - 1 }, (_, back) => latest - 1 - back)
  const wanted = [...recent, approvedVersion ?? 0].filter((version) => version > 0 && version < latest)
  const earlier = [...(await readOutcomes(db, key, wanted))].map(([version, outcome]) => earlierOf(version, outcome))
  return [...earlier.sort((a, b) => a.version - b.version), latestOf(state)]
}

export async function planView(db: Db, key: ActionPlanKey, state: PlanState): Promise<AuthoringView<ActionPlan>> {
  return { ...authoringView(state), authoring: modelAuthoringOf(state), versions: await listVersions(db, key, state) }
}

/** A version before the latest. Of those from the first release, only the approved documents are left. */
export async function readEarlier(
  db: Db,
  key: ActionPlanKey,
  version: number,
): Promise<(VersionSummary & CheckedDocument) | null> {
  const row = await readEarlierVersion(db, key, version)
  if (row) return { ...earlierOf(version, row.outcome), ...(parseJson(row.content) as CheckedDocument) }
  const approved = await readApprovedDocument(db, key, version)
  if (approved === undefined) return null
  const document = parseJson(approved) as ActionPlan
  return { ...earlierOf(version, null), document, warnings: checkActionPlan(document).warnings }
}

export async function versionView(
  db: Db,
  key: ActionPlanKey,
  state: PlanState,
  version: number,
): Promise<VersionView<ActionPlan> | null> {
  if (version === 0 || version > state.context.version) return null
  const isLatest = version === state.context.version
  const found = isLatest ? { ...state.context, ...latestOf(state) } : await readEarlier(db, key, version)
  if (!found) return null
  const { status, feedback, document, warnings } = found
  return { version, status, feedback, action_plan: document, warnings, mermaid: diagramOf(document) }
}
