import { withoutPadding, writtenId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import { type Listening, listen } from '../http/server.js'
import { type ServiceOptions, serviceOptionsSchema } from '../service/options.js'
import { openService, type Service } from '../service/service.js'
import { saveSettings } from '../service/settings.js'
import { StoreError } from '../store/store.js'
import { storedIds } from '../store/tenants/padded-ids.js'
import { tuneGarbageCollector } from './garbage-collector.js'
import { UsageError } from './input-files.js'
import { variableOf } from './serve.js'

const SAMPLE = '{"tenant_id":"shop","dialog_id":"chat-1","text":"Hello"}'
const LONGEST_STOP_MS = 20_000

export function readOptions(flags: Record<string, unknown>): ServiceOptions {
  const result = serviceOptionsSchema.safeParse(flags)
  if (result.success) return result.data
  throw new UsageError(
    result.error.issues.map(({ path, message }) => `${variableOf(String(path[0]))} ${message}`).join('; '),
  )
}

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
      throw new UsageError(`cannot listen on HOST ${options.host}, PORT ${options.port}: ${cause}`)
    })
    await service.planner.start()
    return { service, server }
  } catch (error) {
    await server?.close()
    await service?.close()
    throw error instanceof StoreError
      ? new UsageError(`${options.databaseUrl ? 'DATABASE_URL: ' : ''}${error.message}`)
      : error
  }
}

/** Resolves after SIGTERM or SIGINT, once all that was accepted is finished. */
export async function runUntilSignal({ service, server }: { service: Service; server: Listening }): Promise<void> {
  // The listeners stay: npm passes on a signal that the terminal has already sent, and that must not cut the stop short.
  await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve))
  const { planner } = service
  planner.log.info('stopping')
  setTimeout(() => process.exit(1), LONGEST_STOP_MS).unref()
  planner.beginStop()
  await server.close()
  await service.close()
}

export async function serve({ config, ...flags }: Record<string, string | undefined>): Promise<void> {
  tuneGarbageCollector()
  const options = readOptions(flags)
  const tenants = config === undefined ? [] : (await import('./settings-file.js')).readConfigFile(config)
  const running = await startService(options, async ({ planner }) => {
    for (const [tenantId, settings] of tenants) {
      const { ownerId } = await storedIds(planner.store.db, writtenId(withoutPadding(tenantId), tenantId))
      await saveSettings(planner.store.db, ownerId, settings).catch((error) => {
        throw error instanceof Problem ? new UsageError(`${config}: tenants.${tenantId}.${error.message}`) : error
      })
    }
  })
  const stopped = runUntilSignal(running)
  const { log, store } = running.service.planner
  const { url } = running.server
  const localUrl = url.replace(/\/\/(?:0\.0\.0\.0|\[::\]):/, '//127.0.0.1:')
  const key = options.adminKey ? ' -H "Authorization: Bearer $ADMIN_KEY"' : ''
  log.info({ url, storage: store.description, delivers: options.executorUrl !== undefined }, 'listening')
  // Not on standard output, which holds only log lines.
  console.error(
    `dialog-planner is at ${url}\nStorage: ${store.description}\nGet a plan:\n  curl ${localUrl}/elo-block3-planner${key} -d '${SAMPLE}'`,
  )
  await stopped
}
