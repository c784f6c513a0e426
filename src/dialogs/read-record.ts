// A history entry's record as it is stored. Entries are never rewritten, so older ones are brought up to date here.
import type { Plan } from '../../machines/vocabulary.js'
import { parseJson } from '../contract/json.js'
import type { EntryRecord } from './entry.js'

/** What the first release held back with a reply. Its plans were routed by this list, not by today's settings. */
const FIRST_CLIENT_FACING = /^(?:send_|(?:notify_client|schedule_reminder|close_dialog)$)/
const DRAFTING_RULES = ['route.draft', 'approval.redraft']

function upToDate(plan: Plan, rules: string[]): Plan {
  return {
    ...plan,
    operator_mode: rules.some((rule) => DRAFTING_RULES.includes(rule)) ? 'semi_auto' : plan.operator_mode,
    actions_to_execute: plan.actions_to_execute.map((action) => ({
      ...action,
      client_facing: action.client_facing ?? FIRST_CLIENT_FACING.test(action.action_type),
    })),
  }
}

export function readRecord(text: string): EntryRecord {
  const record = parseJson(text) as EntryRecord
  record.plan &&= upToDate(record.plan, record.rules)
  return record
}
