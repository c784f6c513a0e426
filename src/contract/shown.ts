// The parts of a message that people are shown. A collector may send them in any shape, so an odd one is ignored or cut.
import { cut, MAX_PROSE_LENGTH } from '../../machines/vocabulary.js'
import type { Media } from './conversation.js'
import { isRecord, RawJson } from './json.js'
import { fromJsonString } from './lenient.js'
import type { Message } from './message.js'

const MAX_NAME_LENGTH = 200
const MAX_URL_LENGTH = 4096
const MAX_ATTACHMENTS = 30

/** Who a dialog is with, and where. */
export type Contact = Partial<Record<'id' | 'name' | 'phone' | 'email' | 'username' | 'channel', string>>

/** A number counts as its digits, and an extractor may have wrapped the value. */
export function shownText(written: unknown, maxLength = MAX_PROSE_LENGTH): string | null {
  if (typeof written === 'string') return cut(written, maxLength)
  if (typeof written === 'number') return String(written)
  if (written instanceof RawJson) return cut(written.text, maxLength)
  return isRecord(written) && !isRecord(written.value) ? shownText(written.value, maxLength) : null
}

function label(written: unknown, maxLength = MAX_NAME_LENGTH): string | undefined {
  return shownText(typeof written === 'string' ? written.trim() : written, maxLength)?.trim() || undefined
}

function partsOf(written: unknown): Record<string, unknown> {
  const value = fromJsonString(written)
  return isRecord(value) ? (isRecord(value.value) ? value.value : value) : {}
}

/** Keeps the latest known value of each part. Answers with the same object if the message says nothing new. */
export function contactAfter(known: Contact, message: Message): Contact {
  const client = partsOf(message.client)
  const inContext = partsOf(message.context?.client)
  const owner = partsOf(message.context?.owner)
  const part = (name: string, flat?: unknown): string | undefined =>
    label(client[name]) ?? label(flat) ?? label(inContext[name]) ?? label(owner[name])
  const latest: Contact = {
    id: message.client_id ?? known.id,
    name: part('name', message.client_name) ?? label(inContext.label) ?? label(owner.label) ?? known.name,
    phone: part('phone', message.client_phone) ?? known.phone,
    email: part('email') ?? known.email,
    username: part('username') ?? known.username,
    channel: label(message.channel) ?? known.channel,
  }
  return (Object.keys(latest) as (keyof Contact)[]).every((name) => latest[name] === known[name]) ? known : latest
}

function attachment(written: unknown): Media | null {
  const parts = typeof written === 'string' && /^\s*https?:\/\//i.test(written) ? { url: written } : partsOf(written)
  const url = label(parts.url, MAX_URL_LENGTH + 1)
  const media = {
    type: label(parts.type) ?? null,
    // Half of an address would lead somewhere else.
    url: url !== undefined && url.length <= MAX_URL_LENGTH ? url : null,
    caption: label(parts.caption, MAX_PROSE_LENGTH) ?? null,
    transcription: label(parts.transcription, MAX_PROSE_LENGTH) ?? null,
    file_name: label(parts.file_name) ?? null,
  }
  return Object.values(media).some((value) => value !== null) ? media : null
}

export function mediaIn(written: unknown): Media[] {
  if (written == null) return []
  const value = fromJsonString(written)
  return (Array.isArray(value) ? value.slice(0, MAX_ATTACHMENTS) : [value]).flatMap((item) => attachment(item) ?? [])
}
