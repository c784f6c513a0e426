// What the driver saw, kept on disk in pages of dialogs, so that its memory does not grow with the run.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { groupBy } from '../audit.js'

const DIALOGS_PER_PAGE = 200
const BUFFERED_LINES = 5000

/** Every dialog's id ends in its number. */
const pageOf = (dialogId) => Math.floor(Number(/\d+$/.exec(dialogId)[0]) / DIALOGS_PER_PAGE)

export function openJournal(folder) {
  const buffered = []
  function flush() {
    for (const [page, notes] of groupBy(buffered.splice(0), 'page'))
      appendFileSync(join(folder, String(page)), notes.map((note) => `${JSON.stringify(note)}\n`).join(''))
  }
  return {
    /** `list` is `answers`, `attempts` or `texts`. */
    note(list, fields) {
      if (buffered.push({ list, page: pageOf(fields.dialogId), ...fields }) >= BUFFERED_LINES) flush()
    },
    /** Each is a map from a dialog's id to its notes, in the order in which they were made. */
    *pages() {
      flush()
      for (const page of readdirSync(folder)) {
        const lines = readFileSync(join(folder, page), 'utf8').trimEnd().split('\n')
        yield groupBy(
          lines.map((line) => JSON.parse(line)),
          'dialogId',
        )
      }
    },
  }
}
