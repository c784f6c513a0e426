// What the tests of connections in the console share.
import { onTestFinished } from 'vitest'
import { ok, startExecutor } from '../support/service.js'

export const ADMIN_KEY = 'an-admin-key-for-tests'

export async function started(start, ...options) {
  const standIn = await start(...options)
  onTestFinished(() => standIn.close())
  return standIn
}

/** Deleted after the test, so that nothing goes on calling a stand-in that has closed. */
export async function connect(rig, { tenantPath }, name, config) {
  const path = `${tenantPath}/connections/${name}`
  await ok(rig.call('PUT', path, config))
  onTestFinished(() => rig.call('DELETE', path))
}

/** An executor that takes every plan, so that the console offers what needs a writer. */
export async function connectExecutor(rig, dialog) {
  await connect(rig, dialog, 'executor', { type: 'executor', url: (await started(startExecutor)).url })
}

export const field = (page, name) => page.locator(`form [name="${name}"]`)
export const cardOf = (page, name) => page.getByRole('region', { name, exact: true })

export async function fillIn(page, values) {
  for (const [name, value] of Object.entries(values)) if (name !== 'type') await field(page, name).fill(String(value))
}
