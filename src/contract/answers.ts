// The shapes that the service answers with. They document the API and type its client; nothing is parsed with them.
import { z } from 'zod'
import { EXTERNAL_WAITS, GOAL_TYPES, MODES, NEEDS, WAITS } from '../../machines/vocabulary.js'
import { LANES } from './connections.js'
import { clientSchema } from './conversation.js'
import { faultCodeSchema } from './health.js'
import {
  actionSchema,
  agentSchema,
  goalSchema,
  object,
  plannedActionSchema,
  planSchema,
  reason,
  unansweredSchema,
} from './plan-schema.js'

export { goalSchema, plannedActionSchema, planSchema }

const time = z.iso.datetime()
const stateValue = z.union([z.string(), object]).meta({ description: 'An XState state value' })

/** `unanswered` is a client in manual mode whom no operator has answered. */
export const WAITING_KINDS = [...WAITS, 'unanswered'] as const
export type WaitingKind = (typeof WAITING_KINDS)[number]

export const SCHEDULED_KINDS = ['burst', 'follow_up', 'payment_reminder', 'close'] as const
export type ScheduledKind = (typeof SCHEDULED_KINDS)[number]

export const dialogViewSchema = z.object({
  tenant_id: z.string(),
  dialog_id: z.string(),
  client: clientSchema,
  channel: z.string().nullable(),
  status: z.enum(['open', 'closed']),
  needs: z
    .array(z.object({ kind: z.enum(NEEDS), since: time, ...reason }))
    .meta({ description: 'Why a person must act, the oldest first' }),
  operator_mode: z.enum(MODES),
  mode_override: z.enum(MODES).nullable(),
  is_vip: z.boolean(),
  wait_for_event: z.enum(WAITS).nullable(),
  waiting: z
    .object({ for: z.enum(WAITING_KINDS), since: time, deadline: time.nullable() })
    .nullable()
    .meta({ description: 'The first wait, and when the timer of that wait fires' }),
  unanswered_since: time.nullable(),
  assignee: z.string().nullable(),
  pending: z
    .object({
      plan_id: z.string(),
      should_respond: z.boolean(),
      draft: z.string().nullable(),
      response_goal: goalSchema.nullable(),
      held_actions: z.array(actionSchema),
      answers: unansweredSchema,
      also_answers: planSchema.shape.also_answers,
      deadline: time.nullable(),
      ...reason,
    })
    .nullable(),
  payment: z
    .object({ payment_id: z.string().nullable(), amount: z.string().nullable(), currency: z.string().nullable() })
    .nullable(),
  scheduled: z
    .array(z.object({ kind: z.enum(SCHEDULED_KINDS), at: time }))
    .meta({ description: 'What the bot will do by itself unless something comes first, the soonest first' }),
  last_message: z
    .object({
      text: z.string().nullable(),
      media: z.object({ type: z.string().nullable(), caption: z.string().nullable() }).nullable(),
      at: time,
    })
    .nullable(),
  agent: agentSchema.nullable(),
  state: stateValue,
  updated_at: time,
  version: z.int(),
})

export const historyEntrySchema = z.object({
  seq: z.int(),
  type: z.string(),
  at: time,
  actor: z.string(),
  trace_id: z.string(),
  input: object.nullable(),
  plan: planSchema.nullable(),
  rules: z.array(z.string()),
  state_before: stateValue,
  state_after: stateValue,
  withheld_actions: z.array(actionSchema).optional(),
  governance: z
    .object({
      candidates: z.array(
        z.object({ plan_id: z.string(), strategy: z.string(), response_goal: goalSchema.optional() }),
      ),
      rejections: z.array(
        z.object({ plan_id: z.string(), metric: z.string(), value: z.number(), threshold: z.number() }),
      ),
      chosen: z.string().nullable(),
      removed_actions: z.array(actionSchema).optional(),
    })
    .optional(),
  action_plan: z.object({ name: z.string(), version: z.int() }).optional(),
  kept_event: object.optional(),
  answers: unansweredSchema
    .optional()
    .meta({ description: 'The input that the reply answers, where a later check needs it' }),
  edit_of: z.int().optional().meta({ description: "For an edit, the seq of the message's first version" }),
  late_ms: z.number().optional().meta({ description: 'How long after its time a follow-up was noticed' }),
  added_fields: z
    .object({ link: z.string().optional(), notifies: z.boolean().optional() })
    .optional()
    .meta({ description: "What the service added to a payment provider's event" }),
})

export const messageAnswerSchema = z.looseObject({
  plan: planSchema,
  planner: z.object({
    status: z.enum(['planned', 'duplicate', 'dry_run']),
    rules: z.array(z.string()),
    dialog: dialogViewSchema,
  }),
  trace_id: z.string(),
  block3_duration_ms: z.int(),
})

export const eventAnswerSchema = z.object({
  status: z.enum(['applied', 'duplicate']),
  plan: planSchema.nullable(),
  dialog: dialogViewSchema,
  send: z.boolean().optional().meta({ description: 'For reply.ready: act toward the client only if this is true' }),
  text: z.string().nullable().optional().meta({ description: 'For reply.ready: the words to send' }),
  actions: z
    .array(plannedActionSchema)
    .optional()
    .meta({ description: 'For reply.ready: the client-facing actions that may still run' }),
})

export const planStatusSchema = z.object({ plan: planSchema, may_send: z.boolean() })

export const inboxSchema = z.object({
  counts: z.record(z.enum(WAITING_KINDS), z.int()),
  needs: z.record(z.enum(['any', ...NEEDS]), z.int()),
  awaiting: z.record(z.enum(EXTERNAL_WAITS), z.int()).meta({ description: 'Whatever else the dialogs wait for' }),
  count_limit: z.int().meta({ description: 'Each count stops here' }),
})

export const deliverySchema = z.object({
  plan_id: z.string(),
  dialog_id: z.string(),
  seq: z.int(),
  lane: z.enum(LANES),
  status: z.enum(['pending', 'dead']),
  attempts: z.int(),
  last_error: z.string().nullable(),
  error_code: faultCodeSchema.nullable(),
  queued_at: time,
})

export const statsSchema = z.object({
  since: time,
  drafts: z.array(
    z.object({
      goal: z.enum(GOAL_TYPES).nullable(),
      approved: z.int(),
      edited: z.int(),
      rejected: z.int(),
      timed_out: z.int(),
    }),
  ),
  suggestions: z
    .array(z.object({ goal: z.enum(GOAL_TYPES), suggest: z.enum(['waive', 'withdraw']) }))
    .meta({ description: 'Goals to add to approval.waived_for.goals, or to take out of it' }),
  messages: z.object({ total: z.int(), answered_alone: z.int(), answered_alone_share: z.number().nullable() }),
  bot_replies: z
    .object({ planned: z.int(), unsent: z.int() })
    .meta({ description: "The bot's own replies to messages. Unsent ones failed, were stopped or are still queued" }),
  escalations: z.array(z.object({ cause: z.string(), count: z.int() })),
  operator_wait: z.object({
    count: z.int(),
    median_seconds: z.number().nullable(),
    p90_seconds: z.number().nullable(),
  }),
  waits: z
    .object({
      count: z.int(),
      running: z.int(),
      median_seconds: z.number().nullable(),
      p90_seconds: z.number().nullable(),
      longest_running_seconds: z.number().nullable(),
    })
    .meta({ description: 'The waits of operator_wait, and those still running at their length so far' }),
})

const changeSchema = z.object({
  dialog_id: z.string(),
  seq: z.int(),
  type: z.string(),
  before: planSchema.nullable(),
  after: planSchema.nullable(),
})

export const replayReportSchema = z.object({
  dialogs: z.int(),
  inputs: z.int(),
  changed: z.int(),
  skipped: z.int(),
  truncated: z
    .boolean()
    .meta({ description: 'More dialogs were active than max_dialogs, or more plans changed than are listed' }),
  changes: z.array(changeSchema),
  groups: z
    .array(z.object({ count: z.int(), goals: z.record(z.string(), z.int()), examples: z.array(changeSchema) }))
    .optional()
    .meta({ description: 'With a baseline: every change, counted by kind, the commonest first' }),
  has_more_dialogs: z.boolean().optional().meta({ description: 'With a baseline: max_dialogs cut the replay short' }),
})

export const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  errors: z
    .array(
      z.object({
        path: z.string(),
        message: z.string(),
        code: z.string().meta({ description: 'Stable. Later releases add codes' }),
        params: z.record(z.string(), z.union([z.string(), z.number()])),
      }),
    )
    .optional(),
  more_errors: z.int().optional().meta({ description: 'At least this many more errors are not listed' }),
  dialog: dialogViewSchema.optional(),
  allowed: z.array(z.string()).optional(),
})

export function pageSchema(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() })
}

export interface Page<Item> {
  items: Item[]
  next_cursor: string | null
}

export type DialogView = z.output<typeof dialogViewSchema>
export type HistoryEntry = z.output<typeof historyEntrySchema>
export type MessageAnswer = z.output<typeof messageAnswerSchema>
export type EventAnswer = z.output<typeof eventAnswerSchema>
export type PlanStatus = z.output<typeof planStatusSchema>
export type Inbox = z.output<typeof inboxSchema>
export type Delivery = z.output<typeof deliverySchema>
export type Stats = z.output<typeof statsSchema>
export type ReplayReport = z.output<typeof replayReportSchema>
export type ProblemDocument = z.output<typeof problemSchema>
