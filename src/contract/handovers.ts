// Escalations as a person reads them: who, why, and by how much a limit was passed.
import { z } from 'zod'
import { clientSchema } from './conversation.js'
import { escalationEntrySchema } from './escalation-entry.js'
import { reason } from './plan-schema.js'

const details = z.object({
  client: clientSchema,
  breaches: z
    .array(z.object({ metric: z.string(), value: z.number(), threshold: z.number() }))
    .meta({ description: 'The checks and limits that rejected a plan. Empty once the history has been pruned' }),
})

export const handoverSchema = details.extend({
  dialog_id: z.string(),
  seq: z.int(),
  at: z.iso.datetime(),
  cause: z.string(),
  actor: z.string(),
  why: z.object(reason).nullable().meta({ description: "The plan's reason, if the entry has a plan" }),
})

export const detailedEntrySchema = escalationEntrySchema.extend(details.partial().shape)

export type Details = z.output<typeof details>
export type Handover = z.output<typeof handoverSchema>
export type DetailedEntry = z.output<typeof detailedEntrySchema>
