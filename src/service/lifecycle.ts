import { writeSync } from 'node:fs'
import { type Listening, listen } from '../http/server.js'
import { type Store, StoreError } from '../store/store.js'
import type { ServiceOptions } from './options.js'
import { openService, type Service } from './service.js'
import { StartError } from './start-error.js'

const LONGEST_STOP_MS = 20_000

/** Opens the service, lets `prepare` fill it, and listens. On a failure nothing is left open. */
export async function startService(
  options: ServiceOptions,
  prepare: (service: Service) => Promise<void>,
  now?: () => number,
): Promise<{ service: Service; server: Listening }> {
  let service: Service | undefined
  let server: Listening | undefined
  try {
    service = await openService(options, now)
    await prepare(service)
    server = await listen(service.app, options.host, options.port).catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is already in use' : (error.code ?? error.message)
      throw new StartError(`cannot listen on HOST ${options.host}, PORT ${options.port}: ${cause}`)
    })
    await service.runtime.start()
    return { service, server }
  } catch (error) {
    await server?.close()
    await service?.close()
    throw error instanceof StoreError
      ? new StartError(`${options.databaseUrl ? 'DATABASE_URL: ' : ''}${error.message}`)
      : error
  }
}

/** Only a new process can open the store again. All that was answered is in its log. */
function exitIfStoreDies({ death, description }: Store): void {
  const exit = (): void => {
    writeSync(process.stderr.fd, `dialog-planner: stopping, as the ${description} failed: ${death?.reason.message}\n`)
    process.exit(1)
  }
  if (death?.aborted) exit()
  death?.addEventListener('abort', exit)
}

/** Resolves after SIGTERM or SIGINT, once all that was accepted is finished. */
export async function runUntilSignal({ service, server }: { service: Service; server: Listening }): Promise<void> {
  exitIfStoreDies(service.runtime.store)
  // The listeners stay: npm passes on a signal that the terminal has already sent, and that must not cut the stop short.
  await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve))
  const { runtime } = service
  runtime.log.info('stopping')
  setTimeout(() => process.exit(1), LONGEST_STOP_MS).unref()
  runtime.beginStop()
  await server.close()
  await service.close()
}
