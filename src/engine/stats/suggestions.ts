// Which goals have earned a waiver of approval, and which have lost it.
import type { GoalType } from '../../../machines/vocabulary.js'
import type { Stats } from '../../contract/answers.js'
import type { Settings } from '../../contract/settings.js'

const WAIVE = { minDecisions: 20, minUnchangedPercent: 95 }
const WITHDRAW = { minChecks: 5, belowUnchangedPercent: 80 }
export const LATEST_SPOT_CHECKS = 20

/** For each goal's latest spot checks that an operator decided, whether the draft was left unchanged. */
export type SpotChecks = Map<GoalType | null, boolean[]>

function areFailing(checks: boolean[]): boolean {
  const [decided, unchanged] = [checks.length, checks.filter(Boolean).length]
  return decided >= WITHDRAW.minChecks && unchanged * 100 < decided * WITHDRAW.belowUnchangedPercent
}

function hasEarnedWaiver({ approved, edited, rejected }: Stats['drafts'][number]): boolean {
  const decisions = approved + edited + rejected
  return decisions >= WAIVE.minDecisions && approved * 100 >= decisions * WAIVE.minUnchangedPercent
}

export function suggestionsFrom(
  drafts: Stats['drafts'],
  spotChecks: SpotChecks,
  { required_for: required, waived_for: waived }: Settings['approval'],
): Stats['suggestions'] {
  const failing = [...spotChecks].filter(([, checks]) => areFailing(checks)).map(([goal]) => goal)
  return drafts.flatMap((counts): Stats['suggestions'] => {
    const { goal } = counts
    if (goal === null) return []
    if (waived.goals.includes(goal)) return failing.includes(goal) ? [{ goal, suggest: 'withdraw' }] : []
    // The approvals that earned a waiver would otherwise suggest it again as soon as it was withdrawn.
    if (failing.includes(goal) || required.goals.includes(goal)) return []
    return hasEarnedWaiver(counts) ? [{ goal, suggest: 'waive' }] : []
  })
}
