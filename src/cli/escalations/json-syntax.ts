// `JSON.parse` reads one value only, and does not always say where a text goes wrong. This scan does both.

const SPACE = /[ \t\r\n]*/y
/** Files that were joined keep a byte-order mark at each seam. */
const SPACE_BETWEEN_VALUES = /[ \t\r\n\uFEFF]*/y
const STRING_UP_TO_QUOTE = /"[ !#-[\]-\uFFFF]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[ !#-[\]-\uFFFF]*)*/y
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y

/** Its message starts with the line and column. */
export class JsonSyntaxError extends Error {
  constructor(text: string, offset: number, expected: string) {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/)
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`
    const codePoint = text.codePointAt(offset)
    const found = codePoint === undefined ? 'the end of the file' : JSON.stringify(String.fromCodePoint(codePoint))
    super(`${place}: not valid JSON: expected ${expected}, found ${found}`)
  }
}

/** Where a match of `pattern` at `offset` ends, or `offset` if there is none. */
function skip(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset
  return pattern.test(text) ? pattern.lastIndex : offset
}

function endOfScalar(text: string, offset: number): number {
  const isString = text[offset] === '"'
  const end = skip(isString ? STRING_UP_TO_QUOTE : LITERAL, text, offset)
  if (end === offset) throw new JsonSyntaxError(text, offset, 'a value')
  if (!isString) return end
  if (text[end] === '\\') throw new JsonSyntaxError(text, end + 1, 'an escape such as \\n or \\\\')
  if (text[end] !== '"') throw new JsonSyntaxError(text, end, 'a closing quote')
  return end + 1
}

function endOfKey(text: string, offset: number): number {
  if (text[offset] !== '"') throw new JsonSyntaxError(text, offset, 'a key in double quotes')
  const colon = skip(SPACE, text, endOfScalar(text, offset))
  if (text[colon] !== ':') throw new JsonSyntaxError(text, colon, '":"')
  return skip(SPACE, text, colon + 1)
}

function endOfValue(text: string, start: number): number {
  const closers: string[] = []
  let offset = start
  let wantsValue = true
  while (wantsValue || closers.length > 0) {
    offset = skip(SPACE, text, offset)
    const closer = closers.at(-1)
    if (wantsValue) {
      if (closer === '}') offset = endOfKey(text, offset)
      const opened: string | null = text[offset] === '{' ? '}' : text[offset] === '[' ? ']' : null
      offset = opened ? skip(SPACE, text, offset + 1) : endOfScalar(text, offset)
      if (opened) closers.push(opened)
      wantsValue = opened !== null && text[offset] !== opened
    } else {
      if (text[offset] === ',') wantsValue = true
      else if (text[offset] === closer) closers.pop()
      else throw new JsonSyntaxError(text, offset, `"," or "${closer}"`)
      offset++
    }
  }
  return offset
}

/** The text of each top-level JSON value: none in a blank text, one a line in JSON Lines. */
export function splitJsonValues(text: string): string[] {
  const values: string[] = []
  let start = skip(SPACE_BETWEEN_VALUES, text, 0)
  while (start < text.length) {
    const end = endOfValue(text, start)
    values.push(text.slice(start, end))
    start = skip(SPACE_BETWEEN_VALUES, text, end)
  }
  return values
}
