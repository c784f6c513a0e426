import { runDemo } from '../demo/demo.js'
import { isLoopback } from '../http/access.js'
import { readOptions } from './read-options.js'
import { UsageError } from './usage-error.js'

export function demo({ host, port }: { host: string; port: string }): Promise<void> {
  if (!isLoopback(host)) throw new UsageError('--host must be a loopback address, as the demo has no keys')
  return runDemo(readOptions({ host, port, logLevel: 'error' }))
}
