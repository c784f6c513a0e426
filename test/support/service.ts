// The whole service in this process, on a real database, with a clock that the test moves.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inject } from 'vitest'
import { Vault } from '../../src/connections/vault.js'
import { createAgents } from '../../src/delivery/agents.js'
import { serviceOptionsSchema } from '../../src/service/options.js'
import { openService } from '../../src/service/service.js'
import { fillDataDir, migratedDatabase } from './migrated.js'

export const START_MS = Date.UTC(2026, 0, 4, 10)
export const SECRET_KEY = 'k'.repeat(32)
export const SECRET = `whsec_${Buffer.alloc(32, 3).toString('base64')}`
const WAVE = 30

/** The databases that storage tests run on. */
export const DATABASES = inject('postgresUrl') ? ['PGlite', 'PostgreSQL'] : ['PGlite']
/** For tests that need any one. A new PostgreSQL database opens much sooner than a new PGlite folder. */
export const QUICKEST = DATABASES.at(-1)

/** For a `Runtime` that a test builds itself. */
export function noConnections() {
  const agents = createAgents({ isPublicOnly: false })
  return { vault: new Vault(undefined), agents: { trusted: agents, restricted: agents }, publicUrl: undefined }
}

export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'planner-test-'))
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) }
}

/** `respond` may answer a delivery itself; by default it gets a 200. */
export async function startExecutor() {
  const executor = { attempts: [], respond: (_attempt, response) => response.end() }
  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray()).toString()
    const attempt = { raw, body: JSON.parse(raw), headers: request.headers }
    executor.attempts.push(attempt)
    executor.respond(attempt, response)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return Object.assign(executor, {
    url: `http://127.0.0.1:${server.address().port}/plans`,
    attemptsFor: (dialog) => executor.attempts.filter(({ body }) => body.dialog_id === dialog.id),
    close: () => server.close().closeAllConnections(),
  })
}

export async function ok(request) {
  const response = await request
  expect(response.status, response.text).toBe(200)
  return response.body
}

/** Makes many requests, a few at a time: one that waits for 3 s, as in a crowd on a busy machine, is refused. */
export async function inWaves(count, request) {
  for (let first = 0; first < count; first += WAVE)
    await Promise.all(Array.from({ length: Math.min(WAVE, count - first) }, (_, n) => request(first + n)))
}

/** A client of one dialog, in a tenant of its own unless one is given. */
export function dialogOn(call, { tenant = randomUUID(), id = randomUUID() } = {}) {
  const tenantPath = `/v1/tenants/${encodeURIComponent(tenant)}`
  const path = `${tenantPath}/dialogs/${encodeURIComponent(id)}`
  const dialog = {
    tenant,
    id,
    tenantPath,
    path,
    message: (fields) => ({ tenant_id: tenant, dialog_id: id, text: 'Hello', trace_id: randomUUID(), ...fields }),
    post: (fields, headers) => call('POST', '/elo-block3-planner', dialog.message(fields), headers),
    say: async (fields) => (await ok(dialog.post(fields))).plan,
    attempt: (type, fields, headers) => call('POST', `${path}/events`, { type, ...fields }, headers),
    send: (type, fields) => ok(dialog.attempt(type, fields)),
    view: () => ok(call('GET', path)),
    history: async () => (await ok(call('GET', `${path}/events?limit=500`))).items,
    maySend: async (plan) => (await ok(call('GET', `${path}/plans/${plan.plan_id}`))).may_send,
    configure: (settings) => ok(call('PUT', `${tenantPath}/settings`, settings)),
    read: (suffix) => ok(call('GET', tenantPath + suffix)),
  }
  return dialog
}

/** `request` is `fetch`, or a Hono app's `request`. */
export function callerOf(request, baseUrl = '') {
  return async (method, path, body, headers = {}) => {
    const raw = typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body)
    const response = await request(baseUrl + path, { method, body: raw, headers })
    const text = await response.text()
    const isJson = /^application\/(problem\+)?json/.test(response.headers.get('content-type') ?? '')
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined }
  }
}

/** Nothing runs in the background: `pass` moves the clock and fires timers, and `deliver` empties the outbox. */
export async function openTestService(database = QUICKEST, overrides = {}, clock = { nowMs: START_MS }) {
  const folder = scratchFolder()
  const databaseUrl = database === 'PostgreSQL' && !overrides.databaseUrl ? await migratedDatabase() : undefined
  if (database === 'PGlite' && !overrides.dataDir) await fillDataDir(folder.path)
  const options = serviceOptionsSchema.parse({
    databaseUrl,
    dataDir: folder.path,
    logLevel: 'silent',
    secretKey: SECRET_KEY,
    ...overrides,
  })
  // Work takes no time unless a test says so, or a busy machine would make tenants rest.
  const thread = { nowMs: () => performance.now(), busyMs: () => 0 }
  const { app, runtime, close } = await openService(options, () => clock.nowMs, thread)
  const call = callerOf(app.request)
  return {
    app,
    runtime,
    options,
    clock,
    thread,
    call,
    async dialog(settings, ids) {
      const dialog = dialogOn(call, ids)
      if (settings) await dialog.configure(settings)
      return dialog
    },
    async pass(seconds) {
      clock.nowMs += seconds * 1000
      while (await runtime.fireTimers());
    },
    deliver: () => runtime.dispatcher.drain(),
    /** Delivers, sets connections up, lets them look at changed dialogs and models write plans, until nothing is due. */
    async settle() {
      while (
        (await runtime.dispatcher.drain()) |
        (await runtime.tasks.runOnce('set_up', 'watch')) |
        (await runtime.authoring.runOnce())
      );
    },
    /** One poll of each connection that polls. */
    async poll() {
      await runtime.tasks.runOnce('set_up')
      await runtime.tasks.runOnce('poll')
    },
    async close() {
      await close()
      folder.remove()
    },
  }
}
