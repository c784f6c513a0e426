import { withoutPadding, writtenId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import { runUntilSignal, startService } from '../service/lifecycle.js'
import { type ServiceOptions, serviceOptionsSchema } from '../service/options.js'
import { storedIds } from '../store/tenants/padded-ids.js'
import { saveSettings } from '../tenants/settings.js'
import { tuneGarbageCollector } from './garbage-collector.js'
import { UsageError } from './input-files.js'
import { variableOf } from './serve.js'

const SAMPLE = '{"tenant_id":"shop","dialog_id":"chat-1","text":"Hello"}'

export function readOptions(flags: Record<string, unknown>): ServiceOptions {
  const result = serviceOptionsSchema.safeParse(flags)
  if (result.success) return result.data
  throw new UsageError(
    result.error.issues.map(({ path, message }) => `${variableOf(String(path[0]))} ${message}`).join('; '),
  )
}

export async function serve({ config, ...flags }: Record<string, string | undefined>): Promise<void> {
  tuneGarbageCollector()
  const options = readOptions(flags)
  const tenants = config === undefined ? [] : (await import('./settings-file.js')).readConfigFile(config)
  const running = await startService(options, async ({ runtime }) => {
    for (const [tenantId, settings] of tenants) {
      const { ownerId } = await storedIds(runtime.store.db, writtenId(withoutPadding(tenantId), tenantId))
      await saveSettings(runtime.store.db, ownerId, settings).catch((error) => {
        throw error instanceof Problem ? new UsageError(`${config}: tenants.${tenantId}.${error.message}`) : error
      })
    }
  })
  const stopped = runUntilSignal(running)
  const { log, store } = running.service.runtime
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
