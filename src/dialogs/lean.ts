// A history row leaves out what most rows would repeat, which is two fifths of its record.
// These defaults are part of the stored format: they must not follow a change to the planner's own.
import type { StateValue, StateValueMap } from 'xstate'
import type { Goal, Plan, PlannedAction } from '../../machines/vocabulary.js'

type Lean<Whole, Kept extends keyof Whole> = Pick<Whole, Kept> & {
  [Key in Exclude<keyof Whole, Kept>]: Whole[Key] | undefined
}
type LeanGoal = Lean<Goal, 'type' | 'tone'>
type LeanAction = Lean<PlannedAction, 'action_type' | 'action_config' | 'priority'>

export type LeanPlan = Lean<
  Omit<Plan, 'response_goal' | 'actions_to_execute' | 'skip_response'>,
  'plan_id' | 'should_respond' | 'operator_mode' | 'reason' | 'reason_code' | 'reason_params'
> & { response_goal: LeanGoal | null; actions_to_execute: LeanAction[] }

const RESTING: StateValueMap = { operator: 'idle', payment: 'idle', callback: 'idle', answer: 'idle', schedule: 'idle' }

export function leanState(value: StateValue): StateValue {
  if (typeof value === 'string') return value
  const regions = value.open as StateValueMap
  const open: StateValueMap = {}
  for (const name in regions) if (regions[name] !== RESTING[name]) open[name] = regions[name]
  return { open }
}

export function wholeState(value: StateValue): StateValue {
  return typeof value === 'string' ? value : { open: { mode: undefined, ...RESTING, ...(value.open as StateValueMap) } }
}

export function leanPlan(plan: Plan): LeanPlan {
  const goal = plan.response_goal
  return {
    plan_id: plan.plan_id,
    should_respond: plan.should_respond,
    response_goal: goal && {
      type: goal.type,
      field_to_ask: goal.field_to_ask ?? undefined,
      template_id: goal.template_id ?? undefined,
      prompt_override: goal.prompt_override ?? undefined,
      tone: goal.tone,
      include_price: goal.include_price || undefined,
      include_cta: goal.include_cta || undefined,
    },
    actions_to_execute: plan.actions_to_execute.map((action) =>
      action.client_facing ? action : { ...action, client_facing: undefined },
    ),
    operator_mode: plan.operator_mode,
    wait_for_event: plan.wait_for_event ?? undefined,
    approved_text: plan.approved_text ?? undefined,
    also_answers: plan.also_answers.length > 0 ? plan.also_answers : undefined,
    feedback: plan.feedback ?? undefined,
    reason: plan.reason,
    reason_code: plan.reason_code,
    reason_params: plan.reason_params,
    agent: plan.agent ?? undefined,
  }
}

export function wholePlan(plan: LeanPlan): Plan {
  const goal = plan.response_goal
  return {
    plan_id: plan.plan_id,
    should_respond: plan.should_respond,
    response_goal: goal && {
      type: goal.type,
      field_to_ask: goal.field_to_ask ?? null,
      template_id: goal.template_id ?? null,
      prompt_override: goal.prompt_override ?? null,
      tone: goal.tone,
      include_price: goal.include_price ?? false,
      include_cta: goal.include_cta ?? false,
    },
    actions_to_execute: plan.actions_to_execute.map((action) => ({
      ...action,
      client_facing: action.client_facing ?? false,
    })),
    operator_mode: plan.operator_mode,
    wait_for_event: plan.wait_for_event ?? null,
    skip_response: !plan.should_respond,
    approved_text: plan.approved_text ?? null,
    also_answers: plan.also_answers ?? [],
    feedback: plan.feedback ?? null,
    reason: plan.reason,
    reason_code: plan.reason_code,
    reason_params: plan.reason_params,
    agent: plan.agent ?? null,
  }
}
