// The words that plans are made of.
import type { Reason } from './reasons.js'
import type { Agent } from './team.js'

/** From loosest to strictest. */
export const MODES = ['auto', 'semi_auto', 'manual'] as const
export const TONES = ['friendly', 'formal', 'urgent', 'casual'] as const
export const GOAL_TYPES = ['greeting', 'ask_field', 'inform', 'confirm', 'escalate', 'waiting', 'closing'] as const
export const EXTERNAL_WAITS = ['payment_confirmation', 'external_callback'] as const
export const ACTION_KINDS = ['internal', 'client_facing', 'closes', 'escalates'] as const
/** In order of precedence. */
export const WAITS = ['operator_response', 'operator_approval', ...EXTERNAL_WAITS] as const

/** Of a reply, a note or a template. */
export const MAX_PROSE_LENGTH = 20_000

/** Why a person must act. */
export const NEEDS = ['approval', 'answer', 'notice', 'delivery'] as const

export type NeedKind = (typeof NEEDS)[number]
export type Mode = (typeof MODES)[number]
export type Tone = (typeof TONES)[number]
export type GoalType = (typeof GOAL_TYPES)[number]
export type ActionKind = (typeof ACTION_KINDS)[number]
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

export interface PlannedAction extends Action {
  /** Run it only when the reply may be sent. */
  client_facing: boolean
}

/** The config of a `request_payment`. The amount is a decimal with no padding zeros, and the currency is in upper case. */
export interface PaymentRequest {
  amount: string
  currency: string
  description: string
}

/** An input that the client has had no answer to. */
export interface Unanswered {
  seq: number
  type: string
  text: string | null
}

export interface Plan extends Reason {
  plan_id: string
  should_respond: boolean
  response_goal: Goal | null
  actions_to_execute: PlannedAction[]
  operator_mode: Mode
  wait_for_event: Wait | null
  skip_response: boolean
  approved_text: string | null
  also_answers: Unanswered[]
  feedback: string | null
  agent: Agent | null
}

/** What the planners would do if no mode, wait or person stood in the way. */
export interface Proposal {
  reply: boolean
  goal: Goal | null
  actions: Action[]
  why: Reason
  /** Set when governance put another candidate, or its holding reply, in place of the planners' own. */
  replacedBy?: 'candidate' | 'fallback'
}

/** The form in which enum values and codes are compared: lower case, trimmed, `_` for `-`. */
export function enumForm(value: string): string {
  return value.trim().toLowerCase().replaceAll('-', '_')
}

const UUID_SHAPE = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i

/** Letter case means nothing in a UUID. Any other id is opaque. */
export function canonicalId(value: string): string {
  return value.length === 36 && UUID_SHAPE.test(value) ? value.toLowerCase() : value
}

/** At most `length` UTF-16 units, and never half of an emoji. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '')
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

/** Finds a stage or CTA setting. Like enum values, their codes match in any letter case. */
export function byCode<T>(entries: Readonly<Record<string, T>>, code: string | undefined): T | undefined {
  if (code === undefined) return undefined
  if (Object.hasOwn(entries, code)) return entries[code]
  const wanted = enumForm(code)
  const key = Object.keys(entries).find((known) => enumForm(known) === wanted)
  return key === undefined ? undefined : entries[key]
}

/** FNV-1a with a final mix. Unlike `node:crypto`, it runs wherever the exported chart does. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return (hash ^ (hash >>> 16)) >>> 0
}
