// What the Deliveries page needs beyond a plan's place in the queue.
import { z } from 'zod'
import { deliverySchema, goalSchema } from './answers.js'
import { clientSchema } from './conversation.js'

const detailsSchema = z.object({
  client: clientSchema,
  reply: z
    .object({
      from: z.enum(['bot', 'operator', 'draft', 'notice']),
      text: z.string().nullable().meta({ description: 'Its start, once it has words' }),
      goal: goalSchema.pick({ type: true, field_to_ask: true }).nullable(),
    })
    .nullable(),
  actions: z.array(z.string()).meta({ description: "The types of this lane's actions" }),
  for_client: z.enum(['goes', 'muted', 'outdated', 'sent']).nullable().meta({
    description: "What an attempt now would do with the client's part, if it has one. `muted` needs a person",
  }),
})

export const detailedDeliverySchema = deliverySchema.extend({
  details: detailsSchema.nullish().meta({ description: 'With details=true. Null if the dialog cannot be read' }),
})

export const retriedSchema = z.object({
  retried: z.int().meta({ description: 'Counted as the list counts: once for each lane' }),
  muted: z.int().meta({ description: "Those whose client's part will not go out, so that a person must answer" }),
})

export type DeliveryDetails = z.output<typeof detailsSchema>
export type DetailedDelivery = z.output<typeof detailedDeliverySchema>
export type Retried = z.output<typeof retriedSchema>
