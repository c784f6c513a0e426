// From the bytes of a request to the one JSON object that they hold.
import { isRecord, MAX_DEPTH, parseJson, rawMembers, TooDeepError } from './json.js'
import { invalidInput, Problem } from './problem.js'

export const MAX_BODY_BYTES = 1024 * 1024
/** Settings are answered with every default spelt out, and may be indented before they come back. */
export const MAX_SETTINGS_BODY_BYTES = 8 * MAX_BODY_BYTES
const MAX_PARTS = 400_000
/** What a parsed value counts for, beside its text. */
export const PART_BYTES = 16
const MAX_WRAPPERS = 6
const WEBHOOK_KEYS = ['headers', 'params', 'query', 'body', 'webhookUrl', 'executionMode']
const ITEM_KEYS = ['json', 'binary', 'pairedItem']
const utf8 = new TextDecoder('utf-8', { fatal: true })

export interface Body {
  value: Record<string, unknown>
  /** The object exactly as it was written. */
  text: string
}

/** About how many values it holds, by its `{`, `[` and `,`. They take far more memory than their text. A string may be parsed too. */
export function partsIn(bytes: Uint8Array): number {
  let parts = 0
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0x7b || bytes[at] === 0x5b || bytes[at] === 0x2c) parts++
  return parts
}

/** Why a text of this size may not be parsed, if it may not. */
export function excessOf(bytes: number, parts: number, maxBytes: number): string | null {
  if (bytes > maxBytes) return `is larger than ${maxBytes / 2 ** 20} MiB`
  const isTooDense = bytes > MAX_BODY_BYTES && parts > MAX_PARTS
  return isTooDense ? `is larger than 1 MiB and holds more than ${MAX_PARTS} values` : null
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes)
  } catch {
    throw new Problem(400, 'not_utf8', 'The body is not UTF-8 text.')
  }
}

function parse(text: string): unknown {
  try {
    return parseJson(text, MAX_DEPTH)
  } catch (error) {
    if (error instanceof TooDeepError)
      throw invalidInput([{ path: '', message: `the body nests deeper than ${MAX_DEPTH} levels` }], 'too_deep')
    const detail =
      text.trim() === '' ? 'The body is empty; send JSON.' : `The body is not JSON: ${(error as Error).message}`
    throw new Problem(400, 'not_json', detail)
  }
}

/** The member under which n8n's webhook or item wrapper holds the message. */
function wrapperKey(value: Record<string, unknown>): string | null {
  const hasOnly = (keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key))
  if ('body' in value) {
    const isMessage = 'tenant_id' in value || 'funnel' in value || 'type' in value
    return hasOnly(WEBHOOK_KEYS) || ('headers' in value && !isMessage) ? 'body' : null
  }
  return 'json' in value && hasOnly(ITEM_KEYS) ? 'json' : null
}

/** JSON that came inside a string may hold a bare lone surrogate, which UTF-8 cannot carry. */
function escapeLoneSurrogates(text: string): string {
  return text.replace(/\p{Cs}/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`)
}

export function readBody(bodyText: string): Body {
  let text = bodyText
  for (let depth = 0; depth <= MAX_WRAPPERS; depth++) {
    const value = parse(text)
    if (typeof value === 'string' && /^\s*["{[]/.test(value)) text = escapeLoneSurrogates(value.trim())
    else if (Array.isArray(value)) {
      if (value.length !== 1) {
        throw invalidInput([
          { path: '', message: `the body is an array of ${value.length}; send one object per request` },
        ])
      }
      text = text.trim().slice(1, -1)
    } else if (isRecord(value)) {
      const key = wrapperKey(value)
      if (key === null) return { value, text: text.trim() }
      text = rawMembers(text).get(key) as string
    } else break
  }
  throw invalidInput([{ path: '', message: 'the body must be a JSON object' }])
}
