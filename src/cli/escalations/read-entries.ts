import type { z } from 'zod'
import { parseJson } from '../../contract/json.js'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import { endOfJsonValue, positionsIn, TextFault } from '../../contract/text-fault.js'
import { printable } from '../terminal-text.js'
import { readTextFile } from '../text-file.js'
import { UsageError } from '../usage-error.js'

/** The text of each top-level JSON value: none in a blank text, one a line in JSON Lines. */
export function splitJsonValues(text: string): string[] {
  const values: string[] = []
  // `trimStart` also passes the byte-order mark that joined files keep at each seam.
  for (let rest = text.trimStart(); rest !== ''; ) {
    const start = text.length - rest.length
    const end = endOfJsonValue(text, start)
    values.push(text.slice(start, end))
    rest = text.slice(end).trimStart()
  }
  return values
}

function parseValues(text: string): unknown[] {
  try {
    return [parseJson(text)]
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
    return splitJsonValues(text).map((value) => parseJson(value))
  }
}

/** The top-level JSON values in a file's text. */
export function jsonValuesOf(path: string, text: string): unknown[] {
  try {
    return parseValues(text)
  } catch (error) {
    if (error instanceof TextFault) {
      const { line, column } = positionsIn(text)(error.offset)
      throw new UsageError(printable(`${path}: line ${line}, column ${column}: ${error.message}`))
    }
    if (error instanceof RangeError) throw new UsageError(`${path}: a value is too long or nests too deeply`)
    throw error
  }
}

/** Parses the entry at `index` of a file, or names its place (counted from 1) and its bad fields. */
export function parseEntry<Schema extends z.ZodType>(
  schema: Schema,
  entry: unknown,
  path: string,
  index: number,
): z.output<Schema> {
  const result = schema.safeParse(entry)
  if (result.success) return result.data
  throw new UsageError(`${path}: entry ${index + 1}: ${describeErrors(fieldErrors(result.error))}`)
}

/** The entries of a file that holds a JSON array, one object, JSON Lines or nothing. */
export function readEntries<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema>[] {
  return jsonValuesOf(path, readTextFile(path))
    .flat()
    .map((entry, index) => parseEntry(schema, entry, path, index))
}
