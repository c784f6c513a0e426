// The two logs that another agent keeps. Fields that are not named here are allowed, and ignored.
import { z } from 'zod'
import { isRecord } from '../contract/json.js'
import { fromJsonString, id, instant, list, number, optional, optionalStructured, text } from '../contract/lenient.js'

const AN_OBJECT = 'must be an object'
/** For a request. The command reads its files entry by entry, and has no limit. */
const MAX_POSTED = 20_000
const weight = optional(number({ min: 0 }))

/** An array, or one object in its place: PowerShell and n8n both unwrap a list of one. */
function listOf<Item extends z.ZodType>(item: Item, what: string, max: number): z.ZodType<z.output<Item>[]> {
  const read = (value: unknown): unknown => {
    const parsed = fromJsonString(value)
    return isRecord(parsed) ? [parsed] : parsed
  }
  return z.preprocess(read, list(item, { max, error: `must be an array of ${what}` }))
}

/** An entry of `multi_plan_comparison.json`. Its `timestamp` is read as milliseconds. */
export const comparisonSchema = z.object(
  {
    comparison_set_id: id,
    loop_id: id,
    timestamp: optional(instant),
    candidate_plans: listOf(z.object({ plan_id: id }, 'must be an object with a plan_id'), 'plans', Infinity),
    evaluation_parameters: optionalStructured(
      z.object(
        { emotion_weight: weight, trust_weight: weight, complexity_weight: weight, invariant_weight: weight },
        AN_OBJECT,
      ),
    ),
  },
  AN_OBJECT,
)

/** An entry of `plan_rejection_log.json`. */
export const rejectionSchema = z.object(
  {
    loop_id: id,
    comparison_set_id: optional(id),
    plan_id: id,
    rejection_reason: optional(text),
    triggering_metric: optional(text),
  },
  AN_OBJECT,
)

export const loopCheckSchema = z.object(
  {
    comparisons: listOf(comparisonSchema, 'comparison sets', MAX_POSTED),
    rejections: listOf(rejectionSchema, 'rejections', MAX_POSTED),
  },
  AN_OBJECT,
)

export type Comparison = z.output<typeof comparisonSchema>
export type Rejection = z.output<typeof rejectionSchema>
