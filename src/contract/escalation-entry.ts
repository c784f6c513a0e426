import { z } from 'zod'

export const escalationEntrySchema = z
  .object({
    log_entry_id: z.guid().describe('A UUID.'),
    loop_id: z.string().min(1).describe("The round of planning. In a dialog, the message's trace_id."),
    comparison_set_id: z.string().min(1).describe('The set of candidate plans that was rejected.'),
    dialog_id: z.string().min(1).nullable().describe('Null outside a dialog.'),
    escalation_reason: z.string().min(1).describe('Names the checks that failed.'),
    rejected_plan_ids: z.array(z.string().min(1)).min(1).describe('In candidate order.'),
    governance_summary: z.object({
      total_plans_considered: z.int().min(1),
      total_plans_rejected: z.int().min(1),
    }),
    recommended_action: z.enum(['operator_review_required', 'trigger_fallback_procedure']),
    operator_alert_flag: z.boolean().describe('True when a person must take over.'),
    fallback_triggered: z.boolean().describe('True when the loop is to be planned again.'),
    fallback_details: z.string().nullable().describe('A sentence about the fallback, or null.'),
    timestamp: z.iso.datetime().describe('When the entry was written, in UTC.'),
  })
  .describe('One set of candidate plans, all of them rejected.')

export type EscalationEntry = z.output<typeof escalationEntrySchema>

/** The JSON Schema of `plan_escalation_log.json`. */
export function escalationLogJsonSchema(): object {
  const log = z.array(escalationEntrySchema).meta({
    title: 'Plan escalation log',
    description: 'The loops in which every candidate plan was rejected, oldest first.',
  })
  // The input form allows unknown fields, which other writers of a shared log may add.
  // Draft 7 is the one that validators read with no extra set-up.
  return z.toJSONSchema(log, { io: 'input', target: 'draft-7' })
}
