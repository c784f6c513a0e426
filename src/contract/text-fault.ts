// Where a text that a person wrote goes wrong, and why.
import { type JSONVisitor, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser'
import { LinesAndColumns } from 'lines-and-columns'

/** Why a text cannot be read, and the offset of the cause. */
export class TextFault extends Error {
  constructor(
    readonly kind: 'syntax' | 'limit',
    readonly offset: number,
    message: string,
  ) {
    super(message)
  }
}

/** Both count from 1. */
export interface Position {
  line: number
  column: number
}

export function positionsIn(text: string): (offset: number) => Position {
  let index: LinesAndColumns | undefined
  return (offset) => {
    index ??= new LinesAndColumns(text)
    const { line = 0, column = 0 } = index.locationForIndex(Math.min(offset, text.length)) ?? {}
    return { line: line + 1, column: column + 1 }
  }
}

const MAX_QUOTED_CHARS = 40
const EXPECTED: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'text in double quotes, a number or punctuation',
  InvalidNumberFormat: 'a number',
  UnexpectedEndOfNumber: 'a number',
  PropertyNameExpected: 'a key in double quotes',
  ValueExpected: 'a value',
  ColonExpected: '":"',
  CommaExpected: '"," or a closing bracket',
  CloseBraceExpected: '"," or "}"',
  CloseBracketExpected: '"," or "]"',
  EndOfFileExpected: 'the end of the file',
  InvalidCommentToken: 'no comments',
  UnexpectedEndOfComment: 'no comments',
  UnexpectedEndOfString: 'text with a closing quote',
  InvalidUnicode: 'four hexadecimal digits after \\u',
  InvalidEscapeCharacter: 'an escape such as \\n or \\\\',
  InvalidCharacter: 'an escape in place of a tab or other control character',
  '<unknown ParseErrorCode>': 'JSON',
}

function jsonFault(text: string, code: ParseErrorCode, offset: number, length: number): TextFault {
  const token = text.slice(offset, offset + Math.min(length, MAX_QUOTED_CHARS))
  const found = token === '' ? 'the end of the file' : token.startsWith('"') ? token : JSON.stringify(token)
  const expected = EXPECTED[printParseErrorCode(code)]
  return new TextFault('syntax', offset, `not valid JSON: expected ${expected}, found ${found}`)
}

/** Thrown to end a visit early, which the library has no other way to do. */
const VALUE_ENDED = Symbol('value ended')

function scanJson(text: string, start: number, visitor: JSONVisitor): void {
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    throw jsonFault(text, code, start + offset, length)
  }
  visit(text.slice(start), { ...visitor, onError }, { disallowComments: true })
}

/** Throws the first `TextFault` in a JSON text, as `JSON.parse` does not always give a place. */
export function checkJsonSyntax(text: string, maxDepth: number, tooDeep: string): void {
  let depth = 0
  const open = (offset: number): void => {
    if (++depth > maxDepth) throw new TextFault('limit', offset, tooDeep)
  }
  const close = (): void => void depth--
  scanJson(text, 0, { onObjectBegin: open, onArrayBegin: open, onObjectEnd: close, onArrayEnd: close })
}

/** Where the JSON value at `start` ends, whatever follows it. Throws a `TextFault` if it is not valid. */
export function endOfJsonValue(text: string, start: number): number {
  let depth = 0
  let end = start
  const open = (): void => void depth++
  const passed = (offset: number, length: number): void => {
    end = start + offset + length
    if (depth === 0) throw VALUE_ENDED
  }
  const close = (offset: number, length: number): void => {
    // The library also reports the end of a value that the text leaves open, and only then the fault.
    if (length === 0) return
    depth--
    passed(offset, length)
  }
  try {
    scanJson(text, start, {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onLiteralValue: (_value: unknown, offset: number, length: number) => passed(offset, length),
    })
  } catch (thrown) {
    if (thrown !== VALUE_ENDED) throw thrown
  }
  return end
}
