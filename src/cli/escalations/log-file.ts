// plan_escalation_log.json as a file. Entries are added to its text, so those already there never change.
import { statSync } from 'node:fs'
import eol from 'eol'
import { z } from 'zod'
import { isRecord, stringifyJson } from '../../contract/json.js'
import { boolean, id, withDefault } from '../../contract/lenient.js'
import type { LoggedSet } from '../../governance/check-loop.js'
import { readTextFile } from '../text-file.js'
import { UsageError } from '../usage-error.js'
import { jsonValuesOf, parseEntry } from './read-entries.js'

export interface LogFile {
  text: string
  /** The entries of the loop that was asked for. */
  logged: LoggedSet[]
}

// Less than a full entry, because other programs may write to the log too.
// Asking for `rejected_plan_ids` keeps an input file from being taken for the log.
const loggedSetSchema = z.object({
  comparison_set_id: id,
  rejected_plan_ids: z.array(z.unknown(), 'must be an array, as in every escalation entry'),
  fallback_triggered: withDefault(boolean, false),
})

function loggedSets(path: string, text: string, loopId: string): LoggedSet[] {
  if (text.trim() === '') return []
  const [entries, ...rest] = jsonValuesOf(path, text)
  if (!Array.isArray(entries) || rest.length > 0 || !text.trimEnd().endsWith(']')) {
    throw new UsageError(`${path}: must be one JSON array of entries`)
  }
  return entries.flatMap((entry: unknown, index): LoggedSet[] => {
    if (!isRecord(entry)) throw new UsageError(`${path}: entry ${index + 1}: must be an object`)
    if (id.safeParse(entry.loop_id).data !== loopId) return []
    return [{ ...entry, ...parseEntry(loggedSetSchema, entry, path, index) }]
  })
}

/** A missing or blank file is an empty log. A damaged one is refused. */
export function readLogFile(path: string, loopId: string): LogFile {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (stats && !stats.isFile()) throw new UsageError(`${path}: the log must be a regular file`)
  const text = stats ? readTextFile(path) : ''
  try {
    return { text, logged: loggedSets(path, text, loopId) }
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${error.message}. The log was left as it is.`) : error
  }
}

/** The text of a log that `readLogFile` accepted, with one more entry. */
export function withEntry(logText: string, entry: unknown): string {
  const head = logText.trimEnd().slice(0, -1).trimEnd() || '['
  const added = `${head.endsWith('[') ? '' : ','}${stringifyJson([entry], 2).slice(1)}\n`
  return head + (logText.includes('\r\n') ? eol.crlf(added) : added)
}
