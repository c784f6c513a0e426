// Unsaved settings are a list of edits over the stored document, so whatever was not edited goes back as it came.

import { fingerprint } from '../../../machines/action-list.js'
import { isRecord, own } from '../../contract/json.js'

export type Path = readonly string[]

export interface Edit {
  path: Path
  /** Undefined removes the key. */
  value: unknown
}

export function valueAt(document: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isRecord(value) ? own(value, key) : undefined), document)
}

export function at(document: unknown, dotted: string): unknown {
  return valueAt(document, dotted.split('.'))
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

/** The smallest edits, so that they can go on top of a colleague's. */
export function editsBetween(before: unknown, after: unknown, path: Path = []): Edit[] {
  if (!isRecord(before) || !isRecord(after))
    return fingerprint(before) === fingerprint(after) && typeof before === typeof after ? [] : [{ path, value: after }]
  const keys = new Set([...Object.keys(before), ...Object.keys(after)])
  return [...keys].flatMap((key) => editsBetween(own(before, key), own(after, key), [...path, key]))
}
