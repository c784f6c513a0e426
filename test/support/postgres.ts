// A throwaway PostgreSQL cluster on loopback, for tests and benchmarks.
import { execFile, execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import postgres from 'postgres'

export function findPostgresBin() {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : []
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(debian, version, 'bin')),
  ]
  return folders.find((folder) => ['initdb', 'pg_ctl', 'postgres'].every((name) => existsSync(join(folder, name))))
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await new Promise((done) => server.close(done))
  return port
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return {}
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  return { uid: idOf('-u'), gid: idOf('-g') }
}

/** `settings` are server settings; the default is PostgreSQL's own, with fsync on. */
export async function startCluster(settings = {}) {
  const bin = findPostgresBin()
  if (!bin) throw new Error('PostgreSQL is not installed: initdb and pg_ctl were not found')
  const user = unprivileged()
  const folder = mkdtempSync(join(tmpdir(), 'planner-pg-'))
  if (user.uid) chownSync(folder, user.uid, user.gid)
  const data = join(folder, 'data')
  const initFlags = ['-D', data, '-U', 'planner', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync']
  await promisify(execFile)(join(bin, 'initdb'), initFlags, { ...user, cwd: folder })
  const port = await freePort()
  const run = (name, ...args) => spawnSync(join(bin, name), args, { ...user, cwd: folder, encoding: 'utf8' })
  const must = (name, ...args) => {
    const { status, stderr, error } = run(name, ...args)
    if (status !== 0) throw new Error(`${name} failed: ${error ?? stderr}`)
  }
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: folder, ...settings }
  const options = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`)
  const start = () => must('pg_ctl', 'start', '-w', '-D', data, '-l', join(folder, 'log'), '-o', options.join(' '))
  start()
  return {
    url: `postgres://planner@127.0.0.1:${port}/postgres`,
    dataDir: data,
    start,
    /** `immediate` is a crash: the next start recovers from the write-ahead log. */
    stop: (mode = 'fast') => must('pg_ctl', 'stop', '-w', '-D', data, '-m', mode),
    destroy() {
      run('pg_ctl', 'stop', '-w', '-D', data, '-m', 'immediate')
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

/** A new database in a cluster, empty unless it copies a `template`. Answers with its URL. */
export async function createDatabase(clusterUrl, template = 'template1') {
  const name = `test_${randomUUID().replaceAll('-', '')}`
  const sql = postgres(clusterUrl, { max: 1 })
  await sql.unsafe(`create database ${name} template ${template}`)
  await sql.end()
  return clusterUrl.replace(/[^/]*$/, name)
}
