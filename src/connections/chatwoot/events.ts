// What Chatwoot posts to an agent bot, and who wrote a message.
import { z } from 'zod'
import { number, text } from '../../contract/lenient.js'
import { jsonOf } from '../http.js'
import { ProviderError } from '../provider.js'

const STATUSES = ['pending', 'open', 'snoozed', 'resolved'] as const
export type Status = (typeof STATUSES)[number]

/** Versions and inboxes differ, and an odd detail must not cost a message. */
function detail<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined)
}

const id = number({ integer: true })
const words = detail(text)
const status = detail(z.enum(STATUSES))

/** We put it on all that we post, and the echo brings it back. */
const markSchema = z.object({
  kind: z.enum(['reply', 'note', 'draft']),
  plan_id: z.string().optional(),
  has_text: z.boolean().optional(),
})

const conversationSchema = z.object({ id, status, updated_at: detail(number()), channel: words })

const attachmentSchema = z.object({
  file_type: words,
  data_url: words,
  fallback_title: words,
  transcribed_text: words,
  coordinates_lat: words,
  coordinates_long: words,
})

const messageSchema = z.object({
  event: z.literal('message_created'),
  id,
  content: words,
  message_type: words,
  private: detail(z.boolean()),
  content_attributes: detail(
    z.object({
      dialog_planner: detail(markSchema),
      external_echo: z.unknown().optional(),
      automation_rule_id: z.unknown().optional(),
      email: detail(z.object({ subject: words })),
    }),
  ),
  additional_attributes: detail(z.object({ campaign_id: z.unknown().optional() })),
  sender: detail(z.object({ id: detail(id), type: words, name: words, email: words, phone_number: words })),
  attachments: detail(z.array(attachmentSchema)),
  conversation: conversationSchema,
})

const statusChangeSchema = conversationSchema.extend({
  event: z.literal('conversation_status_changed'),
  changed_attributes: detail(z.array(z.object({ status: detail(z.object({ previous_value: status })) }))),
})

const envelopeSchema = z.object({
  event: words,
  account: detail(z.object({ id })),
  // All that names the account in an older status event.
  messages: detail(z.array(z.object({ account_id: id }))),
})

const eventSchema = z.discriminatedUnion('event', [messageSchema, statusChangeSchema])

export type Mark = z.output<typeof markSchema>
export type Conversation = z.output<typeof conversationSchema>
export type Attachment = z.output<typeof attachmentSchema>
export type Message = z.output<typeof messageSchema>
export type StatusChange = z.output<typeof statusChangeSchema>

function jsonIn(bytes: Buffer): unknown {
  const json = jsonOf({ bytes })
  if (json === undefined) throw new ProviderError('Chatwoot posted a body that is not JSON')
  return json
}

/** Null for another account's event, and for every other kind: one change of status comes under three names. */
export function readEvent(bytes: Buffer, accountId: number): Message | StatusChange | null {
  const body = jsonIn(bytes)
  const { event, account, messages } = envelopeSchema.safeParse(body).data ?? {}
  if (event !== 'message_created' && event !== 'conversation_status_changed') return null
  if ((account?.id ?? messages?.[0]?.account_id ?? accountId) !== accountId) return null
  const read = eventSchema.safeParse(body)
  if (read.success) return read.data
  throw new ProviderError(`Chatwoot posted a ${event} with no readable ${read.error.issues[0]?.path.join('.')}`)
}

export type Author = 'us' | 'agent_in_private' | 'client' | 'staff' | 'automatic'

/** The order matters: a note is `outgoing` too, and an automation may send in an agent's name. */
export function authorOf(message: Message): Author {
  const { content_attributes: attributes, message_type: type, sender } = message
  const isIncoming = type === 'incoming' || type === '0'
  const isAgent = sender?.type?.toLowerCase() === 'user'
  const isAutomatic = Boolean(attributes?.automation_rule_id || message.additional_attributes?.campaign_id)
  // Under an agent's token, only the mark tells our messages from theirs.
  if (attributes?.dialog_planner && !isIncoming) return 'us'
  if (message.private) return isAgent && !isAutomatic ? 'agent_in_private' : 'automatic'
  if (isIncoming) return 'client'
  if (attributes?.external_echo) return 'staff'
  return (type === 'outgoing' || type === '1') && isAgent && !isAutomatic ? 'staff' : 'automatic'
}
