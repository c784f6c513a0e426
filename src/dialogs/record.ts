// A history entry's record as it is stored. Entries are never rewritten, so older ones are brought up to date here.
import { REASONS, type Reason, type ReasonCode } from '../../machines/reasons.js'
import type { Plan } from '../../machines/vocabulary.js'
import { parseJson, stringifyJson } from '../contract/json.js'
import type { EntryRecord } from './entry.js'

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

export function readRecord(text: string): EntryRecord {
  const record = parseJson(text) as EntryRecord
  record.state_before ??= record.state_after
  if (record.plan && record.plan.reason_code === undefined) record.plan = upToDate(record.plan, record.rules)
  return record
}

/** Most steps move no state, and then it is stored once. */
export function writeRecord(record: EntryRecord): string {
  return stringifyJson(record.state_before === record.state_after ? { ...record, state_before: undefined } : record)
}
