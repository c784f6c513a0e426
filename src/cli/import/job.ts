import { z } from 'zod'
import { number } from '../../contract/lenient.js'
import { describeErrors, fieldErrors } from '../../contract/problem.js'
import type { ImportFlags } from '../import.js'
import { UsageError } from '../usage-error.js'
import { readDatabase } from './database.js'
import { Notes } from './notes.js'
import { type DialogMarks, type DialogTable, readDialogs } from './read-dialogs.js'
import { type Pipeline, readPipeline } from './read-settings.js'
import { key } from './tables.js'

// An empty value is refused: an unset variable in a script must not widen --tenant to every tenant.
const flagsSchema = z.object({
  from: z.string(),
  tenant: key.optional(),
  vertical: key.optional(),
  watch: number({ above: 0, max: 86_400 }).optional(),
})

export interface Job extends z.output<typeof flagsSchema> {
  notes: Notes
  signal: AbortSignal
}

export function jobOf(flags: ImportFlags, signal: AbortSignal): Job {
  const { data, error } = flagsSchema.safeParse(flags)
  if (error) {
    throw new UsageError(
      describeErrors(fieldErrors(error).map(({ path, message }) => ({ path: `--${path}`, message }))),
    )
  }
  if (data.watch && !flags.apply) throw new UsageError('--watch needs --apply')
  return { ...data, notes: new Notes(), signal }
}

/** The transaction has ended by the time this answers. */
export function readTables(
  { from, tenant, vertical, notes, signal }: Job,
  onDialog: (dialog: DialogMarks) => void,
): Promise<{ pipeline: Pipeline; dialogs: DialogTable }> {
  return readDatabase(from, signal, async (sql) => {
    const source = { sql, notes, tenant }
    const pipeline = await readPipeline(source, vertical)
    const dialogs = await readDialogs(source, !pipeline.listsTenants, onDialog)
    if (!pipeline.listsTenants) for (const id of dialogs.tenants) pipeline.tenants.add(id)
    return { pipeline, dialogs }
  })
}
