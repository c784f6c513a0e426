// The answers' schemas as the library exports them. A program may hold answers from any release, or from a service
// that is a release ahead of it, so whatever came after the first is optional and open-ended here.
import { z } from 'zod'
import * as answers from './answers.js'

export const planSchema = answers.planSchema.extend({
  actions_to_execute: z.array(answers.plannedActionSchema.partial({ client_facing: true })),
  reason_code: z.string().optional(),
  reason_params: answers.planSchema.shape.reason_params.optional(),
})

export const { dialogViewSchema } = answers
