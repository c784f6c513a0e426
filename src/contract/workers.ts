// The inputs of the three planners when each is called alone.
import { z } from 'zod'
import { GOAL_TYPES, type Goal, makeGoal, TONES, type Tone } from '../../machines/vocabulary.js'
import { writtenActions } from './action.js'
import { boolean, oneOf, optional, optionalStructured, text } from './lenient.js'
import { messageSchema } from './message.js'

const writtenGoal = z.object({
  type: oneOf(GOAL_TYPES),
  field_to_ask: optional(text),
  template_id: optional(text),
  prompt_override: optional(text),
  tone: optional(oneOf(TONES)),
  include_price: optional(boolean),
  include_cta: optional(boolean),
})

export const responsePlannerSchema = messageSchema.extend({})
export const actionPlannerSchema = messageSchema.extend({ response_goal: optionalStructured(writtenGoal) })
export const modeRouterSchema = actionPlannerSchema.extend({
  should_respond: optional(boolean),
  actions_to_execute: writtenActions,
})

export function readGoal(written: z.output<typeof writtenGoal> | undefined, tone: Tone): Goal | null {
  if (!written) return null
  return makeGoal(
    written.type,
    tone,
    Object.fromEntries(Object.entries(written).filter(([, value]) => value !== undefined)),
  )
}
