import { z } from 'zod'
import { DEFAULT_POLICY } from '../../machines/dialog/policy.js'
import {
  ACTION_KINDS,
  type ActionKind,
  EXTERNAL_WAITS,
  enumForm,
  GOAL_TYPES,
  MODES,
  TONES,
} from '../../machines/vocabulary.js'
import { writtenAction, writtenActions } from './action.js'
import { hoursSchema } from './hours.js'
import { isRecord } from './json.js'
import {
  boolean,
  canonicalId,
  fromJsonString,
  id,
  isBlank,
  list,
  number,
  oneOf,
  openEnum,
  prose,
  structured,
  text,
  trimmedId,
  withDefault,
} from './lenient.js'
import { screenItems } from './many-errors.js'
import { MAX_LISTED_ERRORS, refusedAs } from './problem.js'

const MAX_KNOWLEDGE_LENGTH = 100_000
const TEN_YEARS_SECONDS = 10 * 365 * 86_400
export const MAX_FOLLOW_UPS = 5

/** Null turns the setting off, while absent or empty takes the default. */
function switchable<Schema extends z.ZodType>(
  schema: Schema,
  fallback: unknown = null,
): z.ZodType<z.output<Schema> | null> {
  return z
    .preprocess((value) => (value !== null && isBlank(value) ? fallback : value), schema.nullable())
    .prefault(fallback)
}

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return withDefault(structured(z.strictObject(shape)), {}) as never
}

/** A map whose keys the tenant chooses. They become primary keys, so they follow the rules for ids. */
function named<Schema extends z.ZodType>(
  schema: Schema,
  keyForm: (key: string) => string = canonicalId,
): z.ZodType<Record<string, z.output<Schema>>> {
  const checkKeys = (written: unknown, context: z.RefinementCtx): unknown => {
    const value = fromJsonString(written)
    const seen = new Set<string>()
    for (const key of isRecord(value) ? Object.keys(value) : []) {
      if (context.issues.length >= MAX_LISTED_ERRORS) return value
      // Either would otherwise be dropped without a word.
      if (keyForm(key) === '__proto__')
        context.addIssue({ code: 'custom', path: [key], ...refusedAs('reserved_key', 'cannot be used as a name') })
      else if (seen.size === seen.add(keyForm(key)).size) {
        context.addIssue({
          code: 'custom',
          path: [key],
          ...refusedAs('repeated_key', 'is given twice, in different letter case'),
        })
      } else if (!z.validate(id, keyForm(key))) {
        const issues = id.safeParse(keyForm(key)).error?.issues ?? []
        context.addIssue({ code: 'invalid_key', origin: 'record', path: [key], issues })
      }
    }
    if (!isRecord(value)) return value
    const named = Object.fromEntries(Object.entries(value).map(([key, item]) => [keyForm(key), item]))
    screenItems(named, schema, context)
    return named
  }
  return withDefault(z.preprocess(checkKeys, z.record(id as z.ZodType<string, string>, schema)), {})
}

/** A padded key beside its clean form, which the first release let be stored, stays an account of its own. */
function withTrimmedKeys(written: unknown): unknown {
  const accounts = fromJsonString(written)
  if (!isRecord(accounts)) return accounts
  const taken = new Set(Object.keys(accounts).map(canonicalId))
  const trimmed = (key: string): string => {
    const clean = canonicalId(key.trim())
    return clean && clean !== '__proto__' && taken.size < taken.add(clean).size ? clean : key
  }
  return Object.fromEntries(Object.entries(accounts).map(([key, account]) => [trimmed(key), account]))
}

const duration = number({ above: 0, max: TEN_YEARS_SECONDS })
const seconds = (fallback: number | null): z.ZodType<number | null> => switchable(duration, fallback)
const count = (fallback: number): z.ZodType<number> =>
  withDefault(number({ integer: true, min: 0, max: 100 }), fallback)
const limit = (fallback: number | null): z.ZodType<number | null> =>
  switchable(number({ integer: true, min: 1 }), fallback)
const threshold = (min: number, fallback: number): z.ZodType<number | null> =>
  switchable(number({ min, max: 1 }), fallback)
const waitFor = switchable(oneOf(EXTERNAL_WAITS))
const NOTIFICATIONS = ['notify_operator', 'notify_operator_with_draft']
const forbiddenAction = openEnum.refine(
  (type) => !NOTIFICATIONS.includes(type),
  refusedAs('notification_forbidden', "an operator's notification cannot be forbidden"),
)

const actionKinds = named(oneOf(ACTION_KINDS), enumForm).superRefine((kinds: Record<string, ActionKind>, context) => {
  for (const type of NOTIFICATIONS.filter((name) => (kinds[name] ?? 'internal') !== 'internal'))
    context.addIssue({
      code: 'custom',
      path: [type],
      ...refusedAs('notification_not_internal', "an operator's notification must stay internal"),
    })
})

/** A list, or its items in one text, or one item alone. */
export function looseList<Item extends z.ZodType>(item: Item, max?: number): z.ZodType<z.output<Item>[]> {
  const read = (written: unknown): unknown => {
    const value = fromJsonString(written)
    if (typeof value === 'number') return [value]
    return typeof value === 'string' && !/^\s*[[{]/.test(value)
      ? value.split(/[,\n]/).filter((part) => !isBlank(part))
      : value
  }
  return withDefault(z.preprocess(read, list(item, { max })), [])
}

const goals = looseList(oneOf(GOAL_TYPES))
/** A blank one would match every text. */
const phrases = looseList(
  text.pipe(z.string().trim().min(1, 'must not be blank').max(200, 'must be at most 200 characters')),
)

/** A comma that may part thousands or decimals as well as items: `3,600` and `1,5`. */
const COMMA_IN_NUMBER = /(?<!\d)\d{1,3},\d{3}(?!\d)|\d,\d(?!\d)/

const durations = z.preprocess(
  (value, context) => {
    if (typeof value === 'string' && !value.includes('[') && COMMA_IN_NUMBER.test(value))
      context.addIssue({
        code: 'custom',
        message: 'could be one number or several: write 3600, or a list such as [60, 180]',
      })
    return value
  },
  looseList(duration, MAX_FOLLOW_UPS),
)

const followUps = z.strictObject({
  after_seconds: withDefault(durations, [])
    .transform((all) => [...new Set(all)].sort((a, b) => a - b))
    .pipe(z.array(z.number())),
  close_after_seconds: seconds(null),
})

const { approval, escalation, burst, payment, callback } = DEFAULT_POLICY

export const settingsSchema = z.strictObject({
  operator_mode: withDefault(oneOf(MODES), DEFAULT_POLICY.operator_mode),
  tone: withDefault(oneOf(TONES), DEFAULT_POLICY.tone),
  graph_enabled: withDefault(boolean, false),
  pricing_action: switchable(writtenAction),
  action_plan: switchable(id),
  action_kinds: actionKinds,
  channel_accounts: withDefault(
    z.preprocess(
      withTrimmedKeys,
      named(section({ operator_mode: switchable(oneOf(MODES)), action_plan: switchable(id) })),
    ),
    {},
  ),
  stages: named(
    section({
      behavior_type: switchable(text),
      fields: looseList(trimmedId),
      on_enter_actions: writtenActions,
      on_exit_actions: writtenActions,
      template_id: switchable(text),
      wait_for: waitFor,
      follow_ups: switchable(structured(followUps)),
    }),
  ),
  ctas: named(section({ goal: withDefault(oneOf([...GOAL_TYPES, 'none']), 'confirm'), wait_for: waitFor })),
  prompts: named(text),
  templates: named(prose),
  bot: section({
    instructions: switchable(prose),
    knowledge: switchable(
      text.pipe(z.string().max(MAX_KNOWLEDGE_LENGTH, `must be at most ${MAX_KNOWLEDGE_LENGTH} characters`)),
    ),
  }),
  approval: section({
    timeout_seconds: seconds(approval.timeout_seconds),
    on_timeout: withDefault(oneOf(['escalate', 'approve', 'drop']), approval.on_timeout),
    max_redrafts: count(approval.max_redrafts),
    required_for: section({ goals, stages: looseList(trimmedId), prices: withDefault(boolean, false), words: phrases }),
    waived_for: section({
      goals,
      spot_check_share: withDefault(number({ min: 0, max: 1 }), approval.waived_for.spot_check_share),
    }),
  }),
  escalation: section({
    remind_after_seconds: seconds(escalation.remind_after_seconds),
    max_reminders: count(escalation.max_reminders),
    release_after_idle_seconds: seconds(escalation.release_after_idle_seconds),
    on_phrases: phrases,
  }),
  burst: section({ window_seconds: seconds(null), max_wait_seconds: withDefault(duration, burst.max_wait_seconds) }),
  hours: switchable(hoursSchema),
  notices: section({ handover: switchable(prose), away: switchable(prose) }),
  follow_ups: withDefault(structured(followUps), {}),
  payment: section({ timeout_seconds: seconds(payment.timeout_seconds), remind_after_seconds: seconds(null) }),
  callback: section({ timeout_seconds: seconds(callback.timeout_seconds) }),
  governance: section({
    enabled: withDefault(boolean, false),
    emotion: section({
      min_valence: threshold(-1, -0.7),
      max_arousal_if_negative: threshold(0, 0.8),
      min_valence_to_sell: threshold(-1, -0.3),
    }),
    trust: section({ min_score: threshold(0, 0.5) }),
    invariants: section({
      max_field_attempts: limit(3),
      max_consecutive_auto_reply: limit(null),
      forbidden_actions: withDefault(structured(list(forbiddenAction)), []),
    }),
  }),
  fallback: section({ enabled: withDefault(boolean, false), max_attempts: count(1) }),
})

export type Settings = z.output<typeof settingsSchema>

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({})

/** Where the settings name an action plan, by dotted path. */
export function namedActionPlans(settings: Settings): { path: string; name: string }[] {
  const accounts = Object.entries(settings.channel_accounts)
  return [
    { path: 'action_plan', name: settings.action_plan },
    ...accounts.map(([key, account]) => ({ path: `channel_accounts.${key}.action_plan`, name: account.action_plan })),
  ].filter((use): use is { path: string; name: string } => use.name !== null)
}
