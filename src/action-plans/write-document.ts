import { type ScalarTag, stringify } from 'yaml'
import { RawJson, stringifyJson } from '../contract/json.js'
import type { ActionPlan } from './schemas.js'

/** Writes a number that a double would round with its own digits. */
const rawNumber: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof RawJson,
  resolve: (digits) => new RawJson(digits),
  stringify: ({ value }) => (value as RawJson).text,
}

export function writeActionPlanText(plan: ActionPlan, format: 'json' | 'yaml'): string {
  if (format === 'json') return `${stringifyJson(plan, 2)}\n`
  return stringify(plan, { customTags: [rawNumber], aliasDuplicateObjects: false, lineWidth: 120 })
}
