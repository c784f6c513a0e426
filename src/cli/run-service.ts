import { withoutPadding, writtenId } from '../contract/lenient.js'
import { Problem } from '../contract/problem.js'
import { runUntilSignal, startService } from '../service/lifecycle.js'
import type { Runtime } from '../service/runtime.js'
import { storedIds } from '../store/tenants/padded-ids.js'
import { saveSettings } from '../tenants/settings.js'
import { tuneGarbageCollector } from './garbage-collector.js'
import { readOptions } from './read-options.js'
import type { ConfigFile } from './settings-file.js'
import { UsageError } from './usage-error.js'

const SAMPLE = '{"tenant_id":"shop","dialog_id":"chat-1","text":"Hello"}'

async function applyConfig(runtime: Runtime, { tenants, connections }: ConfigFile, path: string): Promise<void> {
  const { db } = runtime.store
  const apply = async (tenantId: string, where: string, save: (ownerId: string) => Promise<unknown>): Promise<void> => {
    const { ownerId } = await storedIds(db, writtenId(withoutPadding(tenantId), tenantId))
    await save(ownerId).catch((error) => {
      if (!(error instanceof Problem)) throw error
      const advice =
        error.code === 'connection_conflict' ? ' To delete one, start without --config and open the console.' : ''
      throw new UsageError(`${path}: ${where}${error.status === 422 ? '.' : ': '}${error.message}${advice}`)
    })
  }
  for (const [tenantId, settings] of tenants)
    await apply(tenantId, `tenants.${tenantId}`, (ownerId) => saveSettings(db, ownerId, settings))
  for (const { tenantId, name, value } of connections) {
    await apply(tenantId, `connections.${tenantId}.${name}`, (ownerId) =>
      runtime.connections.save({ tenantId: ownerId, name, isRestricted: false }, value),
    )
  }
}

export async function serve({ config, ...flags }: Record<string, string | undefined>): Promise<void> {
  tuneGarbageCollector()
  const options = readOptions(flags)
  const file = config === undefined ? null : (await import('./settings-file.js')).readConfigFile(config)
  const running = await startService(options, async ({ runtime }) => {
    if (file) await applyConfig(runtime, file, config as string)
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
