// Checks another agent's loop, from the two logs that it keeps.

import type { EscalationEntry } from '../contract/escalation-entry.js'
import { canonicalId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import { detectEscalation, type PlanRejection } from './detector.js'
import type { Comparison, Rejection } from './loop-logs.js'
import { adjustWeights, type WeightName, type Weights, weightsThatRejected } from './weights.js'

export interface LoopCheckRequest {
  loopId: string
  comparisons: readonly Comparison[]
  rejections: readonly Rejection[]
}

/** All that the check needs of a logged entry, which another program may have written. */
export type LoggedSet = Pick<EscalationEntry, 'comparison_set_id' | 'fallback_triggered'>

export interface LoopCheckEnv<Logged extends LoggedSet = EscalationEntry> {
  /** This loop's entries that are already in the log. */
  logged: readonly Logged[]
  fallback: { enabled: boolean; max_attempts: number }
  entryId: string
  nowMs: number
}

export interface LoopCheck<Logged extends LoggedSet = EscalationEntry> {
  result: { escalated: boolean; entry: EscalationEntry | Logged | null; adjusted_weights: Weights | null }
  /** The entry must be appended to the log. */
  isNew: boolean
}

/** Rejections by set and then by plan. Those that name no set are under `ANY_SET`. */
type RejectionIndex = Map<string, Map<string, PlanRejection[]>>

/** No id is empty. */
const ANY_SET = ''

function indexRejections(rejections: readonly Rejection[], loopId: string): RejectionIndex {
  const index: RejectionIndex = new Map()
  for (const rejection of rejections) {
    if (rejection.loop_id !== loopId) continue
    const setId = rejection.comparison_set_id ?? ANY_SET
    const ofSet = index.get(setId) ?? new Map<string, PlanRejection[]>()
    const ofPlan = ofSet.get(rejection.plan_id) ?? []
    ofPlan.push({ planId: rejection.plan_id, metric: rejection.triggering_metric, reason: rejection.rejection_reason })
    index.set(setId, ofSet.set(rejection.plan_id, ofPlan))
  }
  return index
}

function planIdsOf(set: Comparison): string[] {
  return [...new Set(set.candidate_plans.map((plan) => plan.plan_id))]
}

/** The rejections that apply to a set, at most `limit` of each plan's own and as many that name no set. */
function rejectionsOf(set: Comparison, index: RejectionIndex, limit?: number): PlanRejection[] {
  const sources = [index.get(set.comparison_set_id), index.get(ANY_SET)]
  return planIdsOf(set).flatMap((planId) => sources.flatMap((byPlan) => byPlan?.get(planId)?.slice(0, limit) ?? []))
}

/** A set with no timestamp counts as later than those above it, and position settles a tie. */
function oldestFirst(sets: readonly Comparison[]): Comparison[] {
  let latestMs = -1
  const dated = sets.map((set) => {
    const atMs = set.timestamp ?? latestMs
    latestMs = Math.max(latestMs, atMs)
    return { set, atMs }
  })
  return dated.sort((a, b) => a.atMs - b.atMs).map(({ set }) => set)
}

function describeFallback(attempt: number, maxAttempts: number, raised: readonly WeightName[]): string {
  const advice = raised.length > 0 ? `, which favour ${raised.join(', ')}` : '; no rejection names a weight to raise'
  return `Fallback ${attempt} of ${maxAttempts}: regenerate the plans with the adjusted weights${advice}.`
}

/** Oldest first, so the last is the one that is checked. */
export function setsOf({ comparisons, loopId }: LoopCheckRequest): Comparison[] {
  const wanted = canonicalId(loopId)
  return oldestFirst(comparisons.filter((set) => set.loop_id === wanted))
}

export function checkLoop<Logged extends LoggedSet = EscalationEntry>(
  request: LoopCheckRequest,
  env: LoopCheckEnv<Logged>,
): LoopCheck<Logged> {
  const loopId = canonicalId(request.loopId)
  const sets = setsOf(request)
  const current = sets.at(-1)
  if (!current) throw new Problem(422, 'unknown_loop', `No comparison set has the loop_id ${JSON.stringify(loopId)}.`)

  const index = indexRejections(request.rejections, loopId)
  const detect = (set: Comparison, rejections: PlanRejection[], details: string | null): EscalationEntry | null =>
    detectEscalation({ loopId, setId: set.comparison_set_id, dialogId: null, planIds: planIdsOf(set) }, rejections, {
      entryId: env.entryId,
      nowMs: env.nowMs,
      fallbackTriggered: details !== null,
      fallbackDetails: details,
    })

  // The log knows the sets that a caller no longer sends, and the request knows those that were never checked.
  const escalatedEarlier = new Set(env.logged.map((entry) => entry.comparison_set_id))
  for (const [setId, set] of new Map(sets.map((set) => [set.comparison_set_id, set]))) {
    if (set === current) continue
    // One rejection a plan decides it, and keeps the time linear when many sets share their plans.
    if (detect(set, rejectionsOf(set, index, 1), null)) escalatedEarlier.add(setId)
  }
  escalatedEarlier.delete(current.comparison_set_id)

  const rejections = rejectionsOf(current, index)
  const raised = weightsThatRejected(rejections)
  const attempt = escalatedEarlier.size + 1
  const { enabled, max_attempts: maxAttempts } = env.fallback
  const details = enabled && attempt <= maxAttempts ? describeFallback(attempt, maxAttempts, raised) : null
  const detected = detect(current, rejections, details)
  if (!detected) return { result: { escalated: false, entry: null, adjusted_weights: null }, isNew: false }

  const entry = env.logged.find((logged) => logged.comparison_set_id === current.comparison_set_id) ?? detected
  const weights = entry.fallback_triggered ? adjustWeights(current.evaluation_parameters, raised) : null
  return { result: { escalated: true, entry, adjusted_weights: weights }, isNew: entry === detected }
}
