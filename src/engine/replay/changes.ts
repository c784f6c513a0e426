import { isDeepStrictEqual } from 'node:util'
import type { Plan } from '../../../machines/vocabulary.js'
import type { ReplayReport } from '../../contract/answers.js'
import {
  type Change,
  type ChangeGroup,
  differences,
  hasAction,
  outcomeOf,
  planRuledBySetting,
} from '../../contract/plan-changes.js'
import { weightOf } from '../../contract/weight.js'

const MAX_LISTED_CHANGES = 200
const MAX_KEPT_WEIGHT = 8 * 1024 * 1024
const MAX_EXAMPLES = 5

function isSamePlan(before: Plan | null, after: Plan | null): boolean {
  if (!before || !after) return before === after
  // The quick way for the usual case.
  return (
    isDeepStrictEqual({ ...before, plan_id: null }, { ...after, plan_id: null }) ||
    differences(before, after).length === 0
  )
}

function standingOf(plan: Plan | null): unknown[] {
  return [
    outcomeOf(plan),
    plan?.wait_for_event === 'operator_response',
    plan !== null && hasAction(plan, 'notify_operator'),
  ]
}

/** Made of codes alone, so that the kinds are few, and fine enough for any one example to describe its group. */
function kindOf(change: Change): string {
  const { type, before, after } = change
  const fields = before && after ? differences(before, after).map(({ field }) => field) : []
  return JSON.stringify([type, standingOf(before), standingOf(after), planRuledBySetting(change)?.reason_code, fields])
}

/** A report as it grows. Every change is counted, and only the first few are kept. */
export class Changes {
  readonly report: ReplayReport = { dialogs: 0, inputs: 0, changed: 0, skipped: 0, truncated: false, changes: [] }
  readonly #groups = new Map<string, ChangeGroup>()
  #keptWeight = 0

  addIfDifferent(change: Change): void {
    const { dialog_id: dialogId, before, after } = change
    if (isSamePlan(before, after)) return
    const hasRoom = this.#keptWeight < MAX_KEPT_WEIGHT
    const isListed = ++this.report.changed <= MAX_LISTED_CHANGES && hasRoom
    if (isListed) this.report.changes.push(change)
    else this.report.truncated = true
    const kind = kindOf(change)
    const group = this.#groups.get(kind) ?? { count: 0, goals: {}, examples: [] }
    const goal = (after ?? before)?.response_goal?.type ?? 'none'
    group.count++
    group.goals[goal] = (group.goals[goal] ?? 0) + 1
    const isExample =
      group.examples.length < (hasRoom ? MAX_EXAMPLES : 1) && group.examples.at(-1)?.dialog_id !== dialogId
    if (isExample) group.examples.push(change)
    if (isListed || isExample) this.#keptWeight += weightOf([before, after])
    this.#groups.set(kind, group)
  }

  groups(): ChangeGroup[] {
    return [...this.#groups.values()].sort((a, b) => b.count - a.count)
  }
}
