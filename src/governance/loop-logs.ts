// The two logs that another agent keeps. Fields that are not named here are allowed, and ignored.
import { z } from 'zod'
import { isRecord } from '../contract/json.js'
import { fromJsonString, id, instant, number, optional, optionalStructured, text } from '../contract/lenient.js'

const AN_OBJECT = 'must be an object'
const weight = optional(number({ min: 0 }))

/** An array, or one object in its place: PowerShell and n8n both unwrap a list of one. */
function listOf<Item extends z.ZodType>(item: Item, what: string): z.ZodType<z.output<Item>[]> {
  const read = (value: unknown): unknown => {
    const parsed = fromJsonString(value)
    return isRecord(parsed) ? [parsed] : parsed
  }
  return z.preprocess(read, z.array(item, `must be an array of ${what}`))
}

/** An entry of `multi_plan_comparison.json`. Its `timestamp` is read as milliseconds. */
export const comparisonSchema = z.object(
  {
    comparison_set_id: id,
    loop_id: id,
    timestamp: optional(instant),
    candidate_plans: listOf(z.object({ plan_id: id }, 'must be an object with a plan_id'), 'plans'),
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
  { comparisons: listOf(comparisonSchema, 'comparison sets'), rejections: listOf(rejectionSchema, 'rejections') },
  AN_OBJECT,
)

export type Comparison = z.output<typeof comparisonSchema>
export type Rejection = z.output<typeof rejectionSchema>
