// A history entry's record as it is stored. Entries are never rewritten, so older ones are brought up to date here.
import type { StateValue } from 'xstate'
import { REASONS, type Reason, type ReasonCode } from '../../machines/reasons.js'
import type { Plan } from '../../machines/vocabulary.js'
import { parseJson, stringifyJson } from '../contract/json.js'
import type { EntryRecord } from './entry.js'
import { type LeanPlan, leanPlan, leanState, wholePlan, wholeState } from './lean.js'

/** What the first release held back with a reply. Its plans were routed by this list, not by today's settings. */
const FIRST_CLIENT_FACING = /^(?:send_|(?:notify_client|schedule_reminder|close_dialog)$)/
const DRAFTING_RULES = ['route.draft', 'approval.redraft']

/** The first release stored only the sentence. Those with no varying part come first, as the others could match them too. */
const SENTENCES = (Object.entries(REASONS) as [ReasonCode, string][])
  .sort(([, a], [, b]) => Number(a.includes('{')) - Number(b.includes('{')))
  .map(([code, sentence]) => ({ code, pattern: new RegExp(`^${sentence.replace(/\{(\w+)\}/g, '(?<$1>.*?)')}$`, 's') }))

function reasonOf(reason: string): Reason {
  const { code, pattern } = SENTENCES.find((known) => known.pattern.test(reason)) as (typeof SENTENCES)[number]
  return { reason, reason_code: code, reason_params: { ...pattern.exec(reason)?.groups } }
}

function upToDate(plan: Plan, rules: string[]): Plan {
  return {
    ...plan,
    ...reasonOf(plan.reason),
    operator_mode: rules.some((rule) => DRAFTING_RULES.includes(rule)) ? 'semi_auto' : plan.operator_mode,
    actions_to_execute: plan.actions_to_execute.map((action) => ({
      ...action,
      client_facing: FIRST_CLIENT_FACING.test(action.action_type),
    })),
  }
}

/** Format 2 has its states as `from` and `to`, and `from` only if the step moved. Format 1 has them whole. */
type StoredRecord = Omit<EntryRecord, 'plan'> & { plan: LeanPlan | null; from?: StateValue; to?: StateValue }

export function readRecord(text: string): EntryRecord {
  const { plan: stored, rules, from, to, ...rest } = parseJson(text) as StoredRecord
  const plan = stored && wholePlan(stored)
  const states = to === undefined ? {} : { state_before: wholeState(from ?? to), state_after: wholeState(to) }
  const record = { plan, rules, ...states, ...rest }
  record.state_before ??= record.state_after
  if (plan && plan.reason_code === undefined) record.plan = upToDate(plan, rules)
  return record
}

export function writeRecord({ plan, rules, state_before: before, state_after: after, ...rest }: EntryRecord): string {
  const from = before === after ? undefined : leanState(before)
  return stringifyJson({ plan: plan && leanPlan(plan), rules, from, to: leanState(after), ...rest })
}
