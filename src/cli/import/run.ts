import { tuneGarbageCollector } from '../garbage-collector.js'
import type { ImportFlags } from '../import.js'
import { endWith, ServiceError } from '../service-call.js'
import { applyImport } from './apply.js'
import { jobOf } from './job.js'
import { printConfig } from './print.js'
import { Service } from './service.js'

export async function runImport(flags: ImportFlags): Promise<void> {
  tuneGarbageCollector()
  const stop = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort())
  try {
    const job = jobOf(flags, stop.signal)
    await (flags.apply ? applyImport(job, new Service(flags, stop.signal)) : printConfig(job))
  } catch (error) {
    if (!stop.signal.aborted) endWith(error)
    else if (!flags.watch) endWith(new ServiceError('the import was stopped before it finished'))
  }
}
