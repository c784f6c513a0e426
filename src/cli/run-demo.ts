import { runDemo } from '../demo/demo.js'
import { isLoopback } from '../http/access.js'
import { UsageError } from './input-files.js'
import { readOptions } from './run-service.js'

export function demo({ host, port }: { host: string; port: string }): Promise<void> {
  if (!isLoopback(host)) throw new UsageError('--host must be a loopback address, as the demo has no keys')
  return runDemo(readOptions({ host, port, logLevel: 'error' }))
}
