import { findPostgresBin, startCluster } from './postgres.js'

export default async function setUp({ provide }) {
  if (!findPostgresBin()) {
    if (process.env.REQUIRE_POSTGRES) throw new Error('REQUIRE_POSTGRES is set, but PostgreSQL is not installed')
    console.warn(
      'PostgreSQL is not installed, so the storage tests run on PGlite alone and the fault tests do not run.',
    )
    return provide('postgresUrl', null)
  }
  const cluster = await startCluster({ fsync: 'off', max_connections: 200 })
  provide('postgresUrl', cluster.url)
  return cluster.destroy
}
