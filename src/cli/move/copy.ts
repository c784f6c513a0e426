// The target is written in one transaction, which commits only once it is verified: it ends up whole or empty.
import { isDeepStrictEqual } from 'node:util'
import { migrate } from '../../store/migrate.js'
import {
  copySequences,
  type Digest,
  digestOf,
  hasRows,
  listTables,
  lockTables,
  readRows,
  type Table,
  useExactText,
  writeRows,
} from '../../store/move/tables.js'
import { type Db, StoreError } from '../../store/store.js'
import { type MovedSecrets, SECRETS_COLUMN, SECRETS_TABLE } from './secrets.js'

const NOT_EMPTY = 'the target already holds other data in the schema planner. Give an empty database'

export interface Contents {
  tables: Record<string, Digest>
  secrets: Digest
}

async function contentsOf(tx: Db, tables: Table[], secrets: Digest): Promise<Contents> {
  const contents: Contents = { tables: {}, secrets }
  for (const { name, columns } of tables) {
    const compared = columns.filter((column) => name !== SECRETS_TABLE || column !== SECRETS_COLUMN)
    contents.tables[name] = await digestOf(tx, { name, columns: compared })
  }
  return contents
}

function exactly<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    await useExactText(tx)
    return work(tx)
  })
}

export async function copyStore(
  source: Db,
  target: Db,
  secrets: MovedSecrets,
): Promise<{ contents: Contents; wasThere: boolean }> {
  const tables = await listTables(source)
  const contents = await exactly(source, async (tx) => contentsOf(tx, tables, await secrets.digestSource(tx)))
  const readTarget = async (tx: Db): Promise<Contents> => contentsOf(tx, tables, await secrets.digestTarget(tx))

  // Before any migration, which would lock an older release out of a database that it is using.
  if (await hasRows(target)) {
    const hasSameTables = isDeepStrictEqual(new Set(await listTables(target)), new Set(tables))
    if (!hasSameTables || !isDeepStrictEqual(await exactly(target, readTarget), contents))
      throw new StoreError(NOT_EMPTY)
    return { contents, wasThere: true }
  }

  await migrate(target)
  await exactly(target, async (to) => {
    await lockTables(to, tables)
    if (await hasRows(to)) throw new StoreError(NOT_EMPTY)
    await exactly(source, async (from) => {
      for (const table of tables) {
        for await (const rows of readRows(from, table))
          await writeRows(to, table, table.name === SECRETS_TABLE ? rows.map((row) => secrets.reseal(row)) : rows)
      }
      await copySequences(from, to)
    })
    const copied = await readTarget(to)
    if (isDeepStrictEqual(copied, contents)) return
    const differing = tables.find(({ name }) => !isDeepStrictEqual(copied.tables[name], contents.tables[name]))
    throw new StoreError(
      `the copy of ${differing?.name ?? 'the secrets'} differs from the original, so nothing was kept`,
    )
  })
  return { contents, wasThere: false }
}
