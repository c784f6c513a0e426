// What the fault tests share.
import { get } from 'node:http'
import { describe, expect, inject } from 'vitest'
import { migratedDatabase } from '../support/migrated.js'
import { createDatabase } from '../support/postgres.js'
import { QUICK_START } from '../support/quick-start.js'
import { audit } from './audit.js'
import { openFleet } from './fleet.js'
import { TENANT_PATH } from './load.js'

export const SEED = 1

/** Its tests run side by side, since they mostly wait. Without PostgreSQL they count as skipped, never as passed. */
export function describeFaults(name, defineTests) {
  describe.runIf(inject('postgresUrl'))(name, { concurrent: true, timeout: 240_000 }, defineTests)
}

export function newDatabase() {
  return createDatabase(inject('postgresUrl'))
}

/** Takes a test's context. The fleet ends with the test. */
export async function startFleet({ onTestFinished }, { size = 2, databaseUrl, env } = {}) {
  const fleet = await openFleet(databaseUrl ?? (await migratedDatabase()), {
    seed: SEED,
    env,
    launchOptions: QUICK_START,
  })
  onTestFinished(fleet.close)
  await fleet.add(size)
  return fleet
}

/** Nothing was lost, doubled or reordered, no instance died, and every refusal was a 503 that says when to retry. */
export async function expectSound(fleet) {
  const result = audit(await fleet.records())
  expect(result.faults).toEqual([])
  expect(fleet.instances.filter(({ hasEnded }) => hasEnded).map(({ stderr }) => stderr)).toEqual([])
  const refusals = (fleet.load?.failures ?? []).filter(({ status }) => typeof status === 'number')
  expect(refusals.filter(({ status, retryAfter }) => status !== 503 || !(Number(retryAfter) > 0))).toEqual([])
  return result
}

/** Reads /stream, and connects again when it ends, as a browser does. */
export function followStream({ onTestFinished }, { url }) {
  let text = ''
  let request
  let isClosed = false
  const open = () => {
    if (isClosed) return
    request = get(`${url}${TENANT_PATH}/stream`, { agent: false }, (response) => {
      response.setEncoding('utf8').on('error', () => {})
      response.on('data', (chunk) => {
        text += chunk
      })
    })
    request.on('error', () => {}).on('close', () => setTimeout(open, 200))
  }
  open()
  onTestFinished(() => {
    isClosed = true
    request.destroy()
  })
  return {
    isConnected: () => text.includes(': connected'),
    events: (name) =>
      [...text.matchAll(new RegExp(`^event: ${name}\ndata: (.*)\n`, 'gm'))].map(([, data]) => JSON.parse(data)),
  }
}
