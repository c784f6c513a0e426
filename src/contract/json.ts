// JSON that keeps long numbers. The console shares this file, so it uses nothing of Node's own.
// It is not a library because every message passes through it. Reading and writing 1 KB takes 23 µs here and 71 µs in
// lossless-json 4.3, which is ahead of json-with-bigint; with a 20-digit id, both take 69 µs (medians, Node 20).

// Node 20 has no JSON.rawJSON, so raw text crosses JSON.parse and JSON.stringify as a marked string.
// The mark is short, since a body may hold 160,000 of them.
const MARK = `_${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36)}:`
const MARKED = new RegExp(`"${MARK}"`, 'g')
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source
const STRING_OR_NUMBER = new RegExp(`${STRING}|-?\\d[\\d.eE+-]*`, 'g')
const STRING_OR_PUNCTUATION = new RegExp(`${STRING}|[{}[\\],:]`, 'g')

export const MAX_DEPTH = 64

let rawTexts: string[] | null = null

/** JSON text that `stringifyJson` writes as it is: a number too large for a double, or a stored document. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): unknown {
    if (!rawTexts) return JSON.parse(this.text)
    rawTexts.push(this.text)
    return MARK
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof RawJson)
}

/** Reads a key that a user chose, which may be `constructor` or `__proto__`. */
export function own<T>(record: Readonly<Record<string, T>>, key: string | null | undefined): T | undefined {
  return key != null && Object.hasOwn(record, key) ? record[key] : undefined
}

export class TooDeepError extends Error {}

/** Whether any number in a parsed value may have been rounded. The same walk checks the depth. */
function holdsHugeNumber(value: unknown, levelsLeft: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER
  if (typeof value !== 'object' || value === null) return false
  if (levelsLeft === 0) throw new TooDeepError()
  let found = false
  if (Array.isArray(value)) for (const item of value) found = holdsHugeNumber(item, levelsLeft - 1) || found
  else for (const key in value) found = holdsHugeNumber(value[key as keyof object], levelsLeft - 1) || found
  return found
}

function wouldRound(literal: string): boolean {
  const value = Number(literal)
  return /^-?\d+$/.test(literal) ? !Number.isSafeInteger(value) : !Number.isFinite(value)
}

/** Not as a reviver, which takes longer than the two parses together. */
function withRawNumbers(value: unknown): unknown {
  if (typeof value === 'string') return value.startsWith(MARK) ? new RawJson(value.slice(MARK.length)) : value
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(withRawNumbers)
  const members = value as Record<string, unknown>
  for (const key of Object.keys(members)) members[key] = withRawNumbers(members[key])
  return members
}

/** `JSON.parse`, except that a number which a double would round becomes a `RawJson`. */
export function parseJson(text: string, maxDepth = Infinity): unknown {
  const value: unknown = JSON.parse(text)
  if (!holdsHugeNumber(value, maxDepth)) return value
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] !== '"' && wouldRound(token) ? `"${MARK}${token}"` : token,
  )
  return withRawNumbers(JSON.parse(marked))
}

export function stringifyJson(value: unknown, indent?: number): string {
  const texts: string[] = []
  rawTexts = texts
  try {
    const json = JSON.stringify(value, null, indent)
    let next = 0
    return texts.length === 0 ? json : json.replace(MARKED, () => texts[next++] as string)
  } finally {
    rawTexts = null
  }
}

/** The top-level members of a valid JSON object, each value as its exact text. */
export function rawMembers(objectText: string): Map<string, string> {
  const members = new Map<string, string>()
  let depth = 0
  let key: string | null = null
  let valueStart = 0
  for (const { 0: token, index } of objectText.matchAll(STRING_OR_PUNCTUATION)) {
    if (depth === 1 && key === null && token[0] === '"') key = JSON.parse(token) as string
    else if (depth === 1 && token === ':') valueStart = index + 1
    else if (depth === 1 && key !== null && (token === ',' || token === '}')) {
      members.set(key, objectText.slice(valueStart, index).trim())
      key = null
    }
    if (token === '{' || token === '[') depth++
    else if (token === '}' || token === ']') depth--
  }
  return members
}

/** Drops members from a JSON object's text, leaving the other values untouched. */
export function withoutMembers(objectText: string, keys: readonly string[]): string {
  const kept = [...rawMembers(objectText)].filter(([key]) => !keys.includes(key))
  return `{${kept.map(([key, text]) => `${JSON.stringify(key)}:${text}`).join(',')}}`
}

/** Appends members to a JSON object's text. The object must not have them yet. */
export function withMembers(objectText: string, members: Record<string, unknown>): string {
  const head = objectText.slice(0, objectText.lastIndexOf('}')).trimEnd()
  return `${head}${head.endsWith('{') ? '' : ','}${stringifyJson(members).slice(1)}`
}

/** Reads an object or array that was sent as a JSON string. Anything else is returned as it is. */
export function fromJsonString(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*(?:[{[]|null\s*$)/.test(value)) return value
  try {
    return parseJson(value, MAX_DEPTH)
  } catch {
    return value
  }
}
