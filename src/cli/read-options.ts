import { type ServiceOptions, serviceOptionsSchema } from '../service/options.js'
import { variableOf } from './serve.js'
import { UsageError } from './usage-error.js'

export function readOptions(flags: Record<string, unknown>): ServiceOptions {
  const result = serviceOptionsSchema.safeParse(flags)
  if (result.success) return result.data
  throw new UsageError(
    result.error.issues.map(({ path, message }) => `${variableOf(String(path[0]))} ${message}`).join('; '),
  )
}
