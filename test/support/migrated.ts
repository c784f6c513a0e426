// New stores for tests. Each worker migrates one of each kind, and copies it from then on.
import { cpSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { inject } from 'vitest'
import { openEmbedded } from '../../src/store/embedded.js'
import { openPostgres } from '../../src/store/postgres.js'
import { createDatabase } from './postgres.js'

let templateName
let templateFolder

async function migrateDatabase() {
  const url = await createDatabase(inject('postgresUrl'))
  await (await openPostgres(url)).close()
  return new URL(url).pathname.slice(1)
}

async function migrateFolder() {
  const folder = mkdtempSync(join(inject('runFolder'), 'migrated-'))
  await (await openEmbedded(folder)).close()
  return folder
}

/** Answers with its URL. */
export async function migratedDatabase() {
  templateName ??= migrateDatabase()
  return createDatabase(inject('postgresUrl'), await templateName)
}

export async function fillDataDir(dataDir) {
  templateFolder ??= migrateFolder()
  cpSync(join(await templateFolder, 'pglite'), join(dataDir, 'pglite'), { recursive: true })
}
