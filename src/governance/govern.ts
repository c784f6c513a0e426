import type { Counts } from '../../machines/dialog/memory.js'
import { because } from '../../machines/reasons.js'
import { type Action, type Goal, makeGoal, type Proposal } from '../../machines/vocabulary.js'
import type { Settings } from '../contract/settings.js'
import type { Signals } from '../contract/signals.js'
import { withoutPricing } from '../planning/action-planner.js'
import { withPrompt } from '../planning/response-planner.js'
import { type Candidate, candidatesFor } from './candidates.js'
import { type Breach, CHECKS, type Check, type Situation } from './checks.js'
import { holdingReply } from './fallback.js'

interface Rejection extends Breach {
  plan_id: string
  metric: string
}

/** The history's account of one loop. */
export interface GovernanceRecord {
  candidates: { plan_id: string; strategy: string; response_goal?: Goal }[]
  rejections: Rejection[]
  /** The strategy that won, or null when none did. */
  chosen: string | null
  removed_actions?: Action[]
}

export interface Verdict {
  proposal: Proposal
  record: GovernanceRecord
  rules: string[]
  allRejected: { fallbackTriggered: boolean; fallbackDetails: string | null } | null
}

export interface Loop {
  planId: string
  signals: Signals
  settings: Settings
  counts: Counts
}

/** Picks the first candidate that passes every check; failing that the fallback; failing that a person. */
export function govern(proposal: Proposal & { goal: Goal }, { planId, signals, settings, counts }: Loop): Verdict {
  const situation: Situation = { signals, limits: settings.governance, counts }
  const record: GovernanceRecord = { candidates: [], rejections: [], chosen: null }
  const failed = new Set<Check>()

  const passes = ({ strategy, goal }: Candidate): boolean => {
    const id = `${planId}:${strategy}`
    const before = record.rejections.length
    for (const check of CHECKS) {
      const breach = strategy === 'fallback' && !check.isInvariant ? null : check.breach(goal, situation)
      if (!breach) continue
      record.rejections.push({ plan_id: id, metric: check.metric, ...breach })
      failed.add(check)
    }
    const passed = record.rejections.length === before
    // The winner's goal is in the plan.
    record.candidates.push(passed ? { plan_id: id, strategy } : { plan_id: id, strategy, response_goal: goal })
    if (passed) record.chosen = strategy
    return passed
  }
  const verdict = (chosen: Proposal, allRejected: Verdict['allRejected']): Verdict => ({
    proposal: chosen,
    record,
    rules: [...[...failed].map((check) => check.metric), `governance.${record.chosen ?? 'all_rejected'}`],
    allRejected,
  })

  const proposed: Candidate = {
    strategy: 'proposal',
    goal: proposal.goal,
    actions: proposal.actions,
    why: proposal.why,
  }
  const winner = candidatesFor(proposed, signals, settings).find(passes)
  if (winner === proposed) return verdict(proposal, null)
  if (winner) return verdict(asProposal(winner, 'candidate'), null)

  const mayFallBack = settings.fallback.enabled && counts.fallbacks < settings.fallback.max_attempts
  const holding = mayFallBack && holdingReply(proposed, [...failed][0] as Check, settings)
  if (holding && passes(holding)) {
    const attempt = `attempt ${counts.fallbacks + 1} of ${settings.fallback.max_attempts}`
    const fallbackDetails = `A holding reply waits for an operator's approval (${attempt}).`
    return verdict(asProposal(holding, 'fallback'), { fallbackTriggered: true, fallbackDetails })
  }
  const escalation: Proposal = {
    reply: false,
    goal: withPrompt(makeGoal('escalate', settings.tone), settings),
    actions: withoutPricing(proposal.actions, settings),
    why: because('all_rejected', { checks: [...failed].map((check) => check.metric).join(', ') }),
    replacedBy: 'candidate',
  }
  return verdict(escalation, { fallbackTriggered: false, fallbackDetails: null })
}

function asProposal({ goal, actions, why }: Candidate, replacedBy: Proposal['replacedBy']): Proposal {
  return { reply: true, goal, actions, why, replacedBy }
}
