import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundleCommand } from './bundle.js'
import { findPostgresBin, startCluster } from './postgres.js'

/** Nothing in it has to outlive a crash. Tests that crash a cluster start their own. */
const THROWAWAY = { fsync: 'off', full_page_writes: 'off', max_connections: 200 }

function startSharedCluster() {
  if (findPostgresBin()) return startCluster(THROWAWAY)
  if (process.env.REQUIRE_POSTGRES) throw new Error('REQUIRE_POSTGRES is set, but PostgreSQL is not installed')
  console.warn('PostgreSQL is not installed, so the storage tests run on PGlite alone and the fault tests do not run.')
}

export default async function setUp({ provide }) {
  const runFolder = mkdtempSync(join(tmpdir(), 'planner-run-'))
  provide('runFolder', runFolder)
  provide('bundledMain', await bundleCommand(runFolder))
  const cluster = await startSharedCluster()
  provide('postgresUrl', cluster?.url ?? null)
  return () => {
    cluster?.destroy()
    rmSync(runFolder, { recursive: true, force: true })
  }
}
