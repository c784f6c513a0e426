// The answers' schemas as the library exports them. A program may hold answers from any release, or from a service
// that is a release ahead of it, so whatever came after the first is optional and open-ended here.
import { z } from 'zod'
import * as answers from './answers.js'

export const planSchema = answers.planSchema.extend({
  actions_to_execute: z.array(answers.plannedActionSchema.partial({ client_facing: true })),
  reason_code: z.string().optional(),
  reason_params: answers.planSchema.shape.reason_params.optional(),
})

const { last_message: lastMessage, needs, pending, scheduled } = answers.dialogViewSchema.shape

export const dialogViewSchema = answers.dialogViewSchema
  .partial({ client: true, channel: true, updated_at: true })
  .extend({
    needs: z.array(needs.element.extend({ kind: z.string(), reason_code: z.string() })).optional(),
    scheduled: z.array(scheduled.element.extend({ kind: z.string() })).optional(),
    pending: pending
      .unwrap()
      .extend({ reason_code: z.string() })
      .partial({ answers: true, reason: true, reason_code: true, reason_params: true })
      .nullable(),
    last_message: lastMessage.unwrap().partial({ media: true }).nullable(),
  })
