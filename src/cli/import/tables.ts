// The pipeline's tables. Every column is read as text, since installations differ in their types.
import { z } from 'zod'
import { MODES } from '../../../machines/vocabulary.js'
import { MAX_DEPTH, parseJson } from '../../contract/json.js'
import { boolean, id, number, oneOf, optional, optionalStructured, text } from '../../contract/lenient.js'
import { fitsInUrl } from '../service-call.js'

export interface Table<Shape extends z.ZodRawShape = z.ZodRawShape> {
  name: string
  columns: Shape
  /** Without these, the table says nothing. */
  needed: string[]
  /** These choose among the rows, so if one exists and the role may not read it, the wrong row could win. */
  deciding?: string[]
  /** These are not worth a note when they do not exist. */
  extra?: string[]
  tenantColumn?: string
}

export type RowOf<Of extends Table> = z.output<z.ZodObject<Of['columns']>>

/** An id or code that can be a key of the settings, and part of a URL. */
export const key = z
  .preprocess((value) => (typeof value === 'string' ? value.trim() : value), id)
  .refine((value) => fitsInUrl(value) && value !== '__proto__', 'cannot be used as a name')

/** Text that is not JSON is left for the setting's own schema to judge. */
const json = optional(
  text.transform((written): unknown => {
    try {
      return parseJson(written, MAX_DEPTH)
    } catch {
      return written
    }
  }),
)
const flag = optional(boolean)
const mode = optional(oneOf(MODES))
const object = <Shape extends z.ZodRawShape>(shape: Shape): ReturnType<typeof optionalStructured<z.ZodObject<Shape>>> =>
  optionalStructured(z.object(shape, 'must be a JSON object'))
const scope = { vertical_id: optional(key), tenant_id: optional(key), is_active: flag }

/** Both run from the widest to the narrowest. */
export const STAGE_TYPES = ['system', 'vertical', 'tenant'] as const
export const PROMPT_LEVELS = ['global', 'domain', 'vertical', 'tenant'] as const

export const tenantSettings = z.object({ settings: object({ ai_mode: mode }) })
export const behaviorConfig = z.object({
  behavior_config: object({ template_id: z.unknown().optional(), reminder_intervals: z.unknown().optional() }),
})

export const TENANTS = {
  name: 'elo_t_tenants',
  columns: { id: key, settings: json },
  needed: ['id'],
  tenantColumn: 'id',
} satisfies Table

export const ACCOUNTS = {
  name: 'elo_t_channel_accounts',
  columns: { id: key, tenant_id: key, operator_mode: mode },
  needed: ['id', 'tenant_id'],
} satisfies Table

export const DIALOGS = {
  name: 'elo_t_dialogs',
  columns: { id: key, tenant_id: key, operator_mode_override: mode, is_vip: flag },
  needed: ['id', 'tenant_id'],
} satisfies Table

export const STAGES = {
  name: 'elo_funnel_stages',
  columns: {
    id: optional(key),
    code: key,
    stage_type: optional(oneOf(STAGE_TYPES)),
    ...scope,
    behavior_type: optional(text),
    behavior_config: json,
    on_enter_actions: json,
    on_exit_actions: json,
  },
  needed: ['code'],
  deciding: ['stage_type', ...Object.keys(scope)],
} satisfies Table

export const OVERRIDES = {
  name: 'elo_t_funnel_stage_overrides',
  columns: { tenant_id: key, stage_id: key, is_disabled: flag, is_active: flag },
  needed: ['tenant_id', 'stage_id', 'is_disabled'],
  extra: ['is_active'],
} satisfies Table

export const FIELDS = {
  name: 'elo_stage_fields',
  columns: {
    id: optional(key),
    stage_id: key,
    field_path: key,
    is_required: flag,
    sort_order: optional(number()),
    ask_prompt: optional(text),
  },
  needed: ['stage_id', 'field_path'],
  deciding: ['sort_order'],
  extra: ['id'],
} satisfies Table

export const PROMPTS = {
  name: 'elo_prompts',
  columns: {
    id: optional(key),
    code: key,
    level: optional(oneOf(PROMPT_LEVELS)),
    ...scope,
    version: optional(number()),
    system_prompt: optional(text),
  },
  needed: ['code', 'system_prompt'],
  deciding: ['level', 'version', ...Object.keys(scope)],
  extra: ['id'],
} satisfies Table
