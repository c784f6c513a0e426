import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { openEmbedded } from '../../store/embedded.js'
import { describeError } from '../../store/errors.js'
import { openPostgres } from '../../store/postgres.js'
import { type Store, StoreError } from '../../store/store.js'
import { tuneGarbageCollector } from '../garbage-collector.js'
import type { MoveFlags } from '../move.js'
import { readOptions } from '../read-options.js'
import { UsageError } from '../usage-error.js'
import { type Contents, copyStore } from './copy.js'
import { MovedSecrets } from './secrets.js'

function report({ tables, secrets }: Contents): string[] {
  const counts = Object.entries(tables).filter(([, { rows }]) => rows > 0)
  return [
    ...counts.map(([name, { rows }]) => `${String(rows).padStart(10)}  ${name}`),
    `Verified: all ${Object.keys(tables).length} tables, and the secrets of ${secrets.rows} connection${secrets.rows === 1 ? '' : 's'}.`,
  ]
}

function keyAdvice(secretKey: string | undefined, keyFile: string): string {
  if (secretKey) return 'SECRET_KEY      the one that this command was given'
  if (existsSync(keyFile)) return `SECRET_KEY      the contents of ${keyFile}`
  return "SECRET_KEY      a new one, for connections' secrets, as from: openssl rand -hex 32"
}

export async function runMove({ to, ...flags }: MoveFlags): Promise<void> {
  tuneGarbageCollector()
  if (!/^\s*postgres(?:ql)?:\/\//i.test(to)) throw new UsageError('--to must start with postgres://')
  const { dataDir, secretKey } = readOptions(flags)
  const folder = resolve(dataDir)
  if (!existsSync(join(folder, 'pglite'))) throw new UsageError(`DATA_DIR ${folder} holds no embedded store`)
  const keyFile = join(folder, 'secret-key')
  let source: Store | undefined
  let target: Store | undefined
  try {
    target = await openPostgres(to, async () => {}).catch((error: Error) => {
      throw new StoreError(`--to: ${error.message}`)
    })
    source = await openEmbedded(folder)
    console.error(`Moving the ${source.description} to ${target.description}…`)
    const { contents, wasThere } = await copyStore(source.db, target.slowDb, new MovedSecrets(secretKey, keyFile))
    const lines = [
      wasThere ? 'Already moved: the database holds exactly this data.' : 'Moved, in rows:',
      ...report(contents),
      'Now start the service with these, and its other variables as they were:',
      '  DATABASE_URL    the URL given as --to',
      `  ${keyAdvice(secretKey, keyFile)}`,
      `${folder} still holds its data. Do not run a service on it as well: both would answer the same clients.`,
    ]
    console.log(lines.join('\n'))
  } catch (error) {
    if (error instanceof UsageError || error instanceof StoreError) throw new UsageError(error.message)
    const { error: cause, code } = describeError(error)
    console.error(`dialog-planner: the move stopped, and is safe to run again: ${cause}${code ? ` (${code})` : ''}`)
    process.exitCode = 1
  } finally {
    await Promise.all([source?.close(), target?.close()])
  }
}
