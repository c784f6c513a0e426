import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import postgres from 'postgres'
import { atExit } from './cleanup.js'

export const CLUSTER_SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  shared_buffers: '1GB',
  max_wal_size: '8GB',
  max_connections: '200',
}

export type Query = <Row>(text: string) => Promise<Row[]>

export interface Database {
  url: string
  query: Query
  close(): Promise<void>
}

export interface Cluster {
  pid: number
  logFile: string
  version: string
  createDatabase(): Promise<Database>
  destroy(): void
}

interface Support {
  startCluster(settings: object): Promise<{ url: string; dataDir: string; destroy(): void }>
  createDatabase(clusterUrl: string): Promise<string>
}

function connect(url: string): Database {
  const sql = postgres(url, { max: 4, onnotice: () => {} })
  return { url, query: (text) => sql.unsafe(text) as never, close: () => sql.end({ timeout: 1 }) }
}

export async function openCluster(): Promise<Cluster> {
  // By address, since test code has no types to check.
  const support: Support = await import(new URL('../../test/support/postgres.ts', import.meta.url).href)
  const { url, dataDir, destroy } = await support.startCluster(CLUSTER_SETTINGS)
  return {
    destroy: atExit(destroy),
    pid: Number.parseInt(readFileSync(join(dataDir, 'postmaster.pid'), 'utf8'), 10),
    logFile: join(dataDir, '..', 'log'),
    version: await versionAt(url),
    createDatabase: async () => connect(await support.createDatabase(url)),
  }
}

async function versionAt(url: string): Promise<string> {
  const { query, close } = connect(url)
  const [row] = await query<{ server_version: string }>('show server_version')
  await close()
  return row?.server_version ?? 'unknown'
}

/** The one number that a query answers with. */
export async function numberFrom(query: Query, text: string): Promise<number> {
  const [row] = await query<object>(text)
  return Number(Object.values(row ?? {})[0])
}
