// The answers about who said what. Like those in answers.ts, they document the API and type its client.
import { z } from 'zod'

const text = z.string().nullable()

export const clientSchema = z.object({ id: text, name: text, phone: text, email: text, username: text })

const mediaSchema = z.object({
  type: text,
  url: text.meta({ description: 'As the collector sent it. Check its scheme before you open it.' }),
  caption: text,
  transcription: text,
  file_name: text,
})

export const transcriptItemSchema = z.object({
  seq: z.int().meta({ description: 'Of its history entry. A message and the reply to it share one.' }),
  at: z.iso.datetime(),
  from: z.enum(['client', 'bot', 'operator', 'note']),
  author: text.meta({ description: 'The operator who wrote or approved it' }),
  text: text.meta({ description: "Null for a bot's reply whose words the executor has not reported" }),
  media: z.array(mediaSchema),
  status: z
    .enum(['queued', 'unconfirmed', 'sent', 'failed', 'not_sent'])
    .nullable()
    .meta({ description: 'Of a reply' }),
  edited: z.boolean().meta({ description: "A later version of a client's message" }),
  notice: z
    .enum(['handover', 'away'])
    .nullable()
    .meta({ description: "The owner's fixed words, which answer nothing" }),
  plan_id: text.meta({ description: 'Of a reply that went through the planner' }),
})

export const templatesSchema = z.object({ templates: z.record(z.string(), z.string()) })

export type Client = z.output<typeof clientSchema>
export type Media = z.output<typeof mediaSchema>
export type TranscriptItem = z.output<typeof transcriptItemSchema>
export type ReplyStatus = NonNullable<TranscriptItem['status']>
export type Templates = z.output<typeof templatesSchema>
