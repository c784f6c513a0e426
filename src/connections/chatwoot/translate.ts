// A Chatwoot message in the chart's words.
import { cut } from '../../../machines/vocabulary.js'
import type { Attachment, Message } from './events.js'

/** The operator of whatever names nobody. */
export const NOBODY = 'Chatwoot'

const CHANNELS = new Map([
  ['WebWidget', 'web'],
  ['FacebookPage', 'facebook'],
  ['TwilioSms', 'twilio'],
])

/** Always a valid id, since a refused report would let the bot talk over staff. */
export function operatorOf({ sender }: Message): string {
  const name = sender?.type?.toLowerCase() === 'user' ? sender.name : undefined
  return cut((name ?? '').replace(/[\p{Cc}\p{Cs}]/gu, ' ').trim(), 100) || NOBODY
}

function mediaOf(attachment: Attachment): Record<string, unknown> {
  const { file_type: type, fallback_title: title, coordinates_lat: lat, coordinates_long: long } = attachment
  const place = type === 'location' && lat && long ? `${lat}, ${long}` : undefined
  return {
    type: type ?? 'file',
    url: attachment.data_url || undefined,
    caption: [title, place].filter(Boolean).join(': ') || undefined,
    transcription: attachment.transcribed_text || undefined,
  }
}

function mediaIn({ attachments }: Message): { media?: unknown[] } {
  return attachments?.length ? { media: attachments.map(mediaOf) } : {}
}

function channelOf({ conversation }: Message): string {
  const name = conversation.channel?.replace(/^Channel::/, '') || 'chatwoot'
  return CHANNELS.get(name) ?? name.toLowerCase()
}

export function clientMessage(message: Message): Record<string, unknown> {
  const { id, content, content_attributes: attributes, sender } = message
  return {
    message_id: String(id),
    text: content || attributes?.email?.subject || '',
    ...mediaIn(message),
    channel: channelOf(message),
    client_id: sender?.id?.toString(),
    client: { name: sender?.name, phone: sender?.phone_number, email: sender?.email },
  }
}

export function staffReply(message: Message): { type: string } & Record<string, unknown> {
  return {
    type: 'operator.reply',
    already_sent: true,
    external_id: String(message.id),
    operator_id: operatorOf(message),
    text: message.content,
    ...mediaIn(message),
  }
}
