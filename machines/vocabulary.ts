// The words that plans are made of.
import type { Agent } from './team.js'

/** From loosest to strictest. */
export const MODES = ['auto', 'semi_auto', 'manual'] as const
export const TONES = ['friendly', 'formal', 'urgent', 'casual'] as const
export const GOAL_TYPES = ['greeting', 'ask_field', 'inform', 'confirm', 'escalate', 'waiting', 'closing'] as const
export const EXTERNAL_WAITS = ['payment_confirmation', 'external_callback'] as const
/** In order of precedence. */
export const WAITS = ['operator_response', 'operator_approval', ...EXTERNAL_WAITS] as const

export type Mode = (typeof MODES)[number]
export type Tone = (typeof TONES)[number]
export type GoalType = (typeof GOAL_TYPES)[number]
export type ExternalWait = (typeof EXTERNAL_WAITS)[number]
export type Wait = (typeof WAITS)[number]

export interface Goal {
  type: GoalType
  field_to_ask: string | null
  template_id: string | null
  prompt_override: string | null
  tone: Tone
  include_price: boolean
  include_cta: boolean
}

export interface Action {
  action_type: string
  action_config: Record<string, unknown>
  priority: number
}

/** An input that the client has had no answer to. */
export interface Unanswered {
  seq: number
  type: string
  text: string | null
}

export interface Plan {
  plan_id: string
  should_respond: boolean
  response_goal: Goal | null
  actions_to_execute: Action[]
  operator_mode: Mode
  wait_for_event: Wait | null
  skip_response: boolean
  approved_text: string | null
  also_answers: Unanswered[]
  feedback: string | null
  reason: string
  agent: Agent | null
}

/** What the planners would do if no mode, wait or person stood in the way. */
export interface Proposal {
  reply: boolean
  goal: Goal | null
  actions: Action[]
  reason: string
  /** Set when governance put another candidate, or its holding reply, in place of the planners' own. */
  replacedBy?: 'candidate' | 'fallback'
}

/** The form in which enum values and codes are compared: lower case, trimmed, `_` for `-`. */
export function enumForm(value: string): string {
  return value.trim().toLowerCase().replaceAll('-', '_')
}

export function isStricter(mode: Mode, than: Mode): boolean {
  return MODES.indexOf(mode) > MODES.indexOf(than)
}

export function makeGoal(type: GoalType, tone: Tone, fields?: Partial<Goal>): Goal {
  return {
    type,
    field_to_ask: null,
    template_id: null,
    prompt_override: null,
    tone,
    include_price: false,
    include_cta: false,
    ...fields,
  }
}
