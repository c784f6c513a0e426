import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { drizzle } from 'drizzle-orm/pglite'
import { type Engine, startEngine } from './embedded-engine.js'
import { prepareHotStatements } from './embedded-statements.js'
import { createEmptyCluster } from './empty-cluster.js'
import { describeError } from './errors.js'
import { lockFolder } from './folder-lock.js'
import { migrate } from './migrate.js'
import { type Db, INDEX_PLANS_ONLY, type Store, StoreError } from './store.js'

/** A kill during the first start leaves a folder that never opens, so it gets its name only when it is whole. */
async function createOnce(path: string): Promise<void> {
  if (existsSync(path)) return
  const unfinished = `${path}.new`
  rmSync(unfinished, { recursive: true, force: true })
  await createEmptyCluster(unfinished)
  renameSync(unfinished, path)
}

export async function openEmbedded(dataDir: string): Promise<Store> {
  const folder = resolve(dataDir)
  let unlock: (() => void) | undefined
  let engine: Engine | undefined
  const close = async (): Promise<void> => {
    // A dead engine must write nothing more. The next start recovers from its log.
    if (!engine?.death.aborted) await engine?.client.close()
    unlock?.()
  }
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    unlock = await lockFolder(folder)
    await createOnce(join(folder, 'pglite'))
    engine = await startEngine(join(folder, 'pglite'))
    const { client, death } = engine
    prepareHotStatements(client)
    const db = drizzle(client) as unknown as Db
    await migrate(db)
    for (const [name, value] of Object.entries(INDEX_PLANS_ONLY)) await client.exec(`set ${name} = ${value}`)
    // There is no other instance to listen to.
    return {
      kind: 'embedded',
      description: `embedded PGlite in ${folder}`,
      db,
      slowDb: db,
      death,
      listen: async () => {},
      close,
    }
  } catch (error) {
    await close()
    throw error instanceof StoreError
      ? error
      : new StoreError(`cannot use DATA_DIR ${folder}: ${describeError(error).error}`)
  }
}
