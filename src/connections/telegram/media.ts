// A message's attachments. What is stored names a file by its id, since its address at Telegram holds the token.
import type { Message } from '@grammyjs/types'
import type { Media } from '../../contract/conversation.js'
import { mediaPath, ProviderError } from '../provider.js'
import { callTelegram } from './api.js'
import { type Bot, originOf } from './config.js'

/** Telegram hands a bot no larger file. */
const MAX_FILE_BYTES = 20 * 1024 * 1024
const DOWNLOAD_TIMEOUT_MS = 60_000

/** An animation also comes as a document, so it stands first. */
const FILE_KINDS = ['voice', 'audio', 'video', 'video_note', 'animation', 'document'] as const
const UNREAD_KINDS = ['poll', 'dice', 'story', 'game', 'checklist', 'paid_media', 'live_photo', 'rich_message'] as const

/** Files are served as plain bytes. A browser may play or show only these. */
const TYPES = new Map([
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['png', 'image/png'],
  ['webp', 'image/webp'],
  ['oga', 'audio/ogg'],
  ['ogg', 'audio/ogg'],
  ['mp3', 'audio/mpeg'],
  ['m4a', 'audio/mp4'],
  ['mp4', 'video/mp4'],
  ['webm', 'video/webm'],
])

export type Attachment = Partial<Media>

function file(bot: Bot, type: string, sent: { file_id: string; file_size?: number; file_name?: string }): Attachment {
  return {
    type,
    ...((sent.file_size ?? 0) <= MAX_FILE_BYTES && { url: mediaPath(bot, sent.file_id) }),
    ...(sent.file_name && { file_name: sent.file_name }),
  }
}

export function joined(parts: (string | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator)
}

export function attachmentOf(bot: Bot, message: Message): Attachment | null {
  const { photo, sticker, location, venue, contact } = message
  const largest = photo?.toSorted((a, b) => a.width - b.width).at(-1)
  if (largest) return file(bot, 'photo', largest)
  for (const kind of FILE_KINDS) {
    const sent = message[kind]
    if (sent) return file(bot, kind === 'animation' ? 'video' : kind, sent)
  }
  if (sticker) {
    const picture = sticker.is_animated || sticker.is_video ? sticker.thumbnail : sticker
    return { type: 'sticker', ...(picture && file(bot, 'sticker', picture)), caption: sticker.emoji ?? null }
  }
  if (location) {
    const { latitude, longitude } = location
    return {
      type: 'location',
      url: `https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}`,
      caption: joined([venue?.title, venue?.address, `${latitude}, ${longitude}`], ', '),
    }
  }
  if (contact)
    return { type: 'contact', caption: joined([contact.first_name, contact.last_name, contact.phone_number], ' ') }
  const unread = UNREAD_KINDS.find((kind) => message[kind])
  return unread ? { type: unread, caption: message.poll?.question ?? message.dice?.emoji ?? null } : null
}

export async function fetchMedia(bot: Bot, fileId: string): Promise<{ bytes: Buffer; type: string | null }> {
  const { file_path: path } = await callTelegram(bot, 'getFile', { file_id: fileId })
  if (!path) throw new ProviderError('Telegram no longer has this file', { isFinal: true, isAboutDialog: true })
  const escaped = path.split('/').map(encodeURIComponent).join('/')
  const { status, bytes } = await bot.http(`${originOf(bot.config)}/file/bot${bot.config.token}/${escaped}`, {
    maxBytes: MAX_FILE_BYTES,
    timeoutMs: DOWNLOAD_TIMEOUT_MS,
  })
  if (status !== 200) {
    const isGone = status === 404
    throw new ProviderError(`Telegram answered ${status} for a file`, { isFinal: isGone, isAboutDialog: isGone })
  }
  return { bytes, type: TYPES.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase()) ?? null }
}
