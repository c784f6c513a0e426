// How two plans differ, for the replay and for those who put its report in words.
import { fingerprint } from '../../machines/action-list.js'
import type { ReasonCode } from '../../machines/reasons.js'
import type { Goal, Plan } from '../../machines/vocabulary.js'
import type { ReplayReport } from './answers.js'
import { own } from './json.js'

export type Change = ReplayReport['changes'][number]
export type ChangeGroup = NonNullable<ReplayReport['groups']>[number]
export type Outcome = 'sent' | 'draft' | 'escalated' | 'waits' | 'notice' | 'closed' | 'silent' | 'none'

const QUIET_OUTCOMES: Partial<Record<ReasonCode, Outcome>> = {
  burst_waits: 'waits',
  handover_notice: 'notice',
  away_notice: 'notice',
  closed_by_silence: 'closed',
}

export function hasAction(plan: Plan, type: string): boolean {
  return plan.actions_to_execute.some((action) => action.action_type === type)
}

export function outcomeOf(plan: Plan | null): Outcome {
  if (!plan) return 'none'
  if (hasAction(plan, 'notify_operator_with_draft')) return 'draft'
  if (plan.should_respond) return 'sent'
  return plan.response_goal?.type === 'escalate' ? 'escalated' : (own(QUIET_OUTCOMES, plan.reason_code) ?? 'silent')
}

/** The reasons that one setting gives, and so tell an owner which setting made the change. */
const SETTING_REASON = /_needs_approval$|^(?:spot_check|asked_for_person)$/

export function planRuledBySetting({ before, after }: Change): Plan | undefined {
  return [after, before].find((plan) => plan && SETTING_REASON.test(plan.reason_code)) ?? undefined
}

/** The sentence says it all, and an older entry's code is only worked out from it. */
type Ignored = 'plan_id' | 'reason_code' | 'reason_params'
export type ComparedField = Exclude<keyof Plan, Ignored> | keyof Goal

export interface Difference {
  field: ComparedField
  before: unknown
  after: unknown
}

/** With `splitsGoal`, the goal's fields stand in its place. */
function comparable(plan: Plan, splitsGoal: boolean): Partial<Record<ComparedField, unknown>> {
  const { plan_id: _id, reason_code: code, reason_params: _params, response_goal: goal, ...rest } = plan
  return {
    ...(splitsGoal ? goal : { response_goal: goal }),
    ...rest,
    // A message that waits for more is routed when the burst ends, and a change of mode shows there.
    operator_mode: code === 'burst_waits' ? null : plan.operator_mode,
    also_answers: plan.also_answers.map(({ type, text }) => ({ type, text })),
  }
}

export function differences(before: Plan, after: Plan): Difference[] {
  const splitsGoal = before.response_goal !== null && after.response_goal !== null
  const [was, is] = [comparable(before, splitsGoal), comparable(after, splitsGoal)]
  // A recorded plan has been through JSON, which writes -0 as 0.
  return (Object.keys({ ...was, ...is }) as ComparedField[])
    .filter((field) => was[field] !== is[field] && fingerprint([was[field]]) !== fingerprint([is[field]]))
    .map((field) => ({ field, before: was[field], after: is[field] }))
}

/** Joins the groups that read the same in someone's words. The commonest come first. */
export function regrouped(groups: ChangeGroup[], kindOf: (example: Change) => string): ChangeGroup[] {
  const joined = new Map<string, ChangeGroup>()
  for (const { count, goals, examples } of groups) {
    const kind = kindOf(examples[0] as Change)
    const group = joined.get(kind) ?? { count: 0, goals: {}, examples: [] }
    group.count += count
    group.examples.push(...examples)
    for (const [goal, times] of Object.entries(goals)) group.goals[goal] = (group.goals[goal] ?? 0) + times
    joined.set(kind, group)
  }
  return [...joined.values()].sort((a, b) => b.count - a.count)
}
