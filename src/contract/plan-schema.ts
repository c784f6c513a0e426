// A plan and its parts, as the service answers with them.
import { z } from 'zod'
import { REASONS, type ReasonCode } from '../../machines/reasons.js'
import type { Agent } from '../../machines/team.js'
import { GOAL_TYPES, type Goal, MODES, type Plan, TONES, WAITS } from '../../machines/vocabulary.js'

export const object = z.record(z.string(), z.unknown())

export const goalSchema = z.object({
  type: z.enum(GOAL_TYPES),
  field_to_ask: z.string().nullable(),
  template_id: z.string().nullable(),
  prompt_override: z.string().nullable(),
  tone: z.enum(TONES),
  include_price: z.boolean(),
  include_cta: z.boolean(),
}) satisfies z.ZodType<Goal>

export const actionSchema = z.object({ action_type: z.string(), action_config: object, priority: z.int() })

export const plannedActionSchema = actionSchema.extend({
  client_facing: z.boolean().meta({ description: 'Run it only when the reply may be sent' }),
})

export const agentSchema = z.object({
  agent_name: z.string(),
  agent_type: z.string(),
  objective: z.string(),
  module_index: z.int(),
  module_name: z.string(),
  human_interaction: z.enum(['none', 'context', 'approval', 'feedback', 'single']),
  generation_mode: z.string().nullable(),
  agent_tools: z.array(
    z.object({
      name: z.string(),
      integration: z.string().nullable(),
      purpose: z.string(),
      interaction_mode: z.string(),
    }),
  ),
  handoff_rules: z
    .array(
      z.object({
        action: z.enum(['handoff', 'wait', 'finish']),
        to: z.string().nullable(),
        condition: z.string().nullable(),
      }),
    )
    .optional(),
}) satisfies z.ZodType<Agent>

export const reason = {
  reason: z.string(),
  reason_code: z.enum(Object.keys(REASONS) as [ReasonCode]).meta({ description: 'Later releases add codes' }),
  reason_params: z.record(z.string(), z.union([z.string(), z.number()])),
}

export const unansweredSchema = z.object({ seq: z.int(), type: z.string(), text: z.string().nullable() })

export const planSchema = z.object({
  plan_id: z.string(),
  should_respond: z.boolean(),
  response_goal: goalSchema.nullable(),
  actions_to_execute: z.array(plannedActionSchema),
  operator_mode: z.enum(MODES),
  wait_for_event: z.enum(WAITS).nullable(),
  skip_response: z.boolean(),
  approved_text: z.string().nullable(),
  also_answers: z.array(unansweredSchema),
  feedback: z.string().nullable(),
  ...reason,
  agent: agentSchema.nullable(),
}) satisfies z.ZodType<Plan>
