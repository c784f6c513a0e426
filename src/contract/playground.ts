// A chat that is only tried. The service keeps none of it, so each request brings every step so far.
import { z } from 'zod'
import { dialogViewSchema, historyEntrySchema } from './answers.js'
import { transcriptItemSchema } from './conversation.js'
import { boolean, instant, list, number, optional, optionalStructured, prose, text, withDefault } from './lenient.js'
import { paymentRequestSchema } from './payment-request.js'

const MAX_PLAYGROUND_STEPS = 100
const MAX_WAIT_SECONDS = 366 * 86_400

const object = z.looseObject({})
const modelAnswerSchema = z.object({
  reply: optional(prose),
  handover: optional(text),
  payment: optional(paymentRequestSchema),
  handoff_to: optional(text),
  done: optional(boolean),
  error: optional(text),
})

const stepSchema = z
  .strictObject({
    message: optionalStructured(object),
    event: optionalStructured(object),
    wait_seconds: optional(number({ above: 0, max: MAX_WAIT_SECONDS })),
    written: withDefault(list(modelAnswerSchema, { max: 100 }), []),
  })
  .refine(
    ({ message, event, wait_seconds: wait }) => [message, event, wait].filter(Boolean).length === 1,
    'must have exactly one of message, event and wait_seconds',
  )
  .meta({ description: 'An event with no plan_id names the waiting draft. Send written back as it was answered.' })

export const playgroundRequestSchema = z
  .strictObject({
    steps: list(stepSchema, { max: MAX_PLAYGROUND_STEPS }),
    started_at: optional(instant),
    channel: optional(text),
    asks_model: withDefault(boolean, true),
  })
  .meta({ examples: [{ steps: [{ message: { text: 'Do you fix phones?' } }, { wait_seconds: 3600 }] }] })

export const playgroundAnswerSchema = z.object({
  started_at: z.iso.datetime(),
  now: z.iso.datetime().meta({ description: 'The time in the chat, which only a wait moves' }),
  revision: z.string().meta({ description: 'Changes with the settings and the connections' }),
  setup: z.object({
    channel: z.string().nullable().meta({ description: 'The connection that the chat is taken to be on' }),
    channels: z.array(z.string()),
    stages: z.array(z.string()),
    has_model: z.boolean(),
    has_executor: z.boolean(),
    has_payments: z.boolean(),
    has_checks: z.boolean(),
  }),
  steps: z.array(
    z.object({
      status: z.enum(['applied', 'duplicate', 'refused']),
      detail: z.string().nullable().meta({ description: 'Why it was refused' }),
      after_seq: z.int().meta({ description: 'The last entry before it' }),
      written: z.array(object).meta({ description: 'What the model answered during it' }),
    }),
  ),
  is_writing: z.boolean().meta({ description: 'It stopped where the model must be asked. Post it again to go on.' }),
  entries: z.array(historyEntrySchema),
  transcript: z.array(transcriptItemSchema),
  also_sent: z
    .array(z.object({ seq: z.int(), text: z.string() }))
    .meta({ description: "Templates and other words that a plan's actions would send" }),
  next_timer: z.object({ name: z.string(), at: z.iso.datetime() }).nullable(),
  dialog: dialogViewSchema.nullable(),
})

export type ModelAnswer = Partial<z.output<typeof modelAnswerSchema>>
export type PlaygroundStep = z.output<typeof stepSchema>
export type PlaygroundRequest = z.output<typeof playgroundRequestSchema>
export type PlaygroundAnswer = z.output<typeof playgroundAnswerSchema>
