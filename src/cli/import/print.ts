import { pipeline as pipe } from 'node:stream/promises'
import { stringifyJson } from '../../contract/json.js'
import { counted, printable } from '../terminal-text.js'
import { UsageError } from '../usage-error.js'
import { type Job, readTables } from './job.js'
import { mergeSettings } from './merge-settings.js'
import { say } from './notes.js'
import { isMarked } from './read-dialogs.js'
import type { Pipeline } from './read-settings.js'
import { DIALOGS } from './tables.js'

/** JSON, in which no id or prompt can be taken for anything else. It is written a tenant at a time. */
function* configFile(pipeline: Pipeline): Generator<string> {
  yield '{\n  "tenants": {'
  for (const [index, tenant] of [...pipeline.tenants].sort().entries()) {
    const member = `${JSON.stringify(tenant)}: ${stringifyJson(mergeSettings({}, pipeline.of(tenant)), 2)}`
    yield `${index > 0 ? ',' : ''}\n    ${member.split('\n').map(printable).join('\n    ')}`
  }
  yield '\n  }\n}\n'
}

export async function printConfig(job: Job): Promise<void> {
  let marked = 0
  const { pipeline } = await readTables(job, ([, , marks]) => {
    if (isMarked(marks)) marked++
  })
  job.notes.endRound()
  if (marked > 0)
    say(`${DIALOGS.name}: skipped ${counted(marked, 'dialog')} with a mode or VIP mark: only --apply sets those`)
  const modeless = [...pipeline.tenants].filter((tenant) => !pipeline.of(tenant).mode).length
  if (modeless > 0) say(`The file gives ${counted(modeless, 'tenant')} no operator_mode, which --config takes as auto.`)
  try {
    await pipe(configFile(pipeline), process.stdout, { end: false, signal: job.signal })
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException
    if (code !== 'EPIPE') throw syscall ? new UsageError(`cannot write the file: ${code}`) : error
  }
}
