// Ways for a database to go away.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { until } from '../support/process.js'

const STOP_SIGNALS = { fast: 'SIGINT', immediate: 'SIGQUIT' }

/** Sends the signal that pg_ctl would. The cluster's own `stop` blocks this process, and so would pause the load. */
export async function stopUnderLoad({ dataDir }, mode) {
  const readPid = () => {
    try {
      return Number.parseInt(readFileSync(join(dataDir, 'postmaster.pid'), 'utf8'), 10)
    } catch {
      return null
    }
  }
  process.kill(readPid(), STOP_SIGNALS[mode])
  await until('PostgreSQL to stop', () => readPid() === null)
}

/** A loopback proxy that can swallow all traffic without closing anything, as a broken network does. */
export async function startProxy(databaseUrl) {
  const target = new URL(databaseUrl)
  const links = new Set()
  let isSilent = false
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const database = connect({ host: '127.0.0.1', port: Number(target.port), noDelay: true })
    const link = { client, database, isCut: isSilent }
    links.add(link)
    for (const [from, to] of [
      [client, database],
      [database, client],
    ]) {
      from.on('data', (bytes) => link.isCut || to.write(bytes))
      from.on('end', () => link.isCut || to.end())
      from.on('error', () => link.isCut || to.destroy())
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: databaseUrl.replace(`:${target.port}/`, `:${server.address().port}/`),
    silence() {
      isSilent = true
      for (const link of links) link.isCut = true
    },
    /** As after a failover: new connections work, and the old ones stay silent for ever. */
    restore() {
      isSilent = false
      for (const link of links) if (link.isCut) link.database.destroy()
    },
    close() {
      server.close()
      for (const { client, database } of links) for (const socket of [client, database]) socket.destroy()
    },
  }
}
