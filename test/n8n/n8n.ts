// n8n as a real process on loopback, with the example workflows imported and published.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { freePort } from '../support/postgres.js'
import { clientOf, until } from '../support/process.js'

/** Left to its defaults, n8n listens on every interface and calls its makers. */
const OFFLINE = {
  N8N_LISTEN_ADDRESS: '127.0.0.1',
  N8N_RUNNERS_BROKER_LISTEN_ADDRESS: '127.0.0.1',
  N8N_DIAGNOSTICS_ENABLED: 'false',
  N8N_VERSION_NOTIFICATIONS_ENABLED: 'false',
  N8N_VERSION_NOTIFICATIONS_WHATS_NEW_ENABLED: 'false',
  N8N_TEMPLATES_ENABLED: 'false',
  N8N_COMMUNITY_PACKAGES_ENABLED: 'false',
  N8N_VERIFIED_PACKAGES_ENABLED: 'false',
  N8N_DYNAMIC_BANNERS_ENABLED: 'false',
  N8N_LICENSE_AUTO_RENEW_ENABLED: 'false',
  N8N_DISABLED_MODULES: 'mcp-registry,community-packages,agents,instance-ai,chat-hub,otel,external-secrets,insights',
}

export async function startN8n({ node, main, PATH }, { folder, port, databaseUrl, workflows, credentials }) {
  const database = new URL(databaseUrl)
  const env = {
    ...OFFLINE,
    PATH,
    HOME: folder,
    N8N_USER_FOLDER: folder,
    N8N_PORT: String(port),
    N8N_RUNNERS_BROKER_PORT: String(await freePort()),
    N8N_SECURE_COOKIE: 'false',
    DB_TYPE: 'postgresdb',
    DB_POSTGRESDB_HOST: database.hostname,
    DB_POSTGRESDB_PORT: database.port,
    DB_POSTGRESDB_USER: database.username,
    DB_POSTGRESDB_DATABASE: database.pathname.slice(1),
  }
  const run = (...args) => promisify(execFile)(node, [main, ...args], { env, cwd: folder })
  for (const [kind, items] of Object.entries({ credentials, workflow: workflows })) {
    writeFileSync(join(folder, `${kind}.json`), JSON.stringify(items))
    await run(`import:${kind}`, `--input=${kind}.json`)
  }

  const logFile = join(folder, 'n8n.log')
  const log = openSync(logFile, 'a')
  const child = spawn(node, [main, 'start'], { env, cwd: folder, stdio: ['ignore', log, log] })
  process.on('exit', () => child.kill('SIGKILL'))
  const ended = once(child, 'close')
  const url = `http://127.0.0.1:${port}`
  const call = clientOf(url)
  const isReady = async () => {
    if (child.exitCode !== null) throw new Error(`n8n did not start: see ${logFile}`)
    return (await call('GET', '/healthz/readiness').catch(() => null))?.status === 200
  }
  await until('n8n to start', isReady, 300_000, 250)

  const json = { 'content-type': 'application/json' }
  const owner = { email: 'owner@example.com', firstName: 'Shop', lastName: 'Owner', password: 'Throwaway-1' }
  const [cookie] = (await call('POST', '/rest/owner/setup', owner, json)).headers['set-cookie'][0].split(';')
  /** The calls that n8n's editor makes. */
  async function editor(method, path, body) {
    const answer = await call(method, `/rest${path}`, body, { ...json, cookie })
    if (answer.status !== 200) throw new Error(`n8n answered ${path} with ${answer.status}: ${answer.text}`)
    return answer.body.data
  }
  for (const { id } of workflows) {
    const { versionId } = await editor('GET', `/workflows/${id}`)
    await editor('POST', `/workflows/${id}/activate`, { versionId })
  }
  return { url, editor, version: (await run('--version')).stdout.trim(), stop: () => child.kill() && ended }
}
