// Unsaved settings are a list of edits over the stored document, so whatever was not edited goes back as it came.
import { isRecord, own, parseJson } from '../../contract/json.js'
import type { ShownError } from '../words/field-errors.js'

export type Path = readonly string[]

export interface Edit {
  path: Path
  /** Undefined removes the key. */
  value: unknown
}

/** JSON as it is being typed, which may not parse yet. */
export class TypedJson {
  constructor(
    readonly text: string,
    readonly whenBlank: unknown,
  ) {}
}

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isRecord(value) ? own(value, key) : undefined), document)
}

function withValue(document: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value
  const members = new Map(Object.entries(isRecord(document) ? document : {}))
  const next = withValue(members.get(key), rest, value)
  if (next === undefined) members.delete(key)
  else members.set(key, next)
  return Object.fromEntries(members)
}

export function applyEdits(stored: unknown, edits: Edit[]): unknown {
  return edits.reduce((document, { path, value }) => withValue(document, path, value), stored)
}

/** An edit replaces the earlier ones at and under its path. */
export function addEdit(edits: Edit[], edit: Edit): Edit[] {
  return [...edits.filter(({ path }) => !edit.path.every((key, index) => path[index] === key)), edit]
}

export function parseEdits(edits: Edit[]): { parsed: Edit[]; errors: ShownError[] } {
  const errors: ShownError[] = []
  const parsed = edits.map(({ path, value }): Edit => {
    if (!(value instanceof TypedJson)) return { path, value }
    try {
      return { path, value: value.text.trim() === '' ? value.whenBlank : parseJson(value.text) }
    } catch {
      errors.push({ path: path.join('.'), message: 'must be valid JSON', code: 'not_json', params: {} })
      return { path, value: value.whenBlank }
    }
  })
  return { parsed, errors }
}
