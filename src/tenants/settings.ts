import { hash } from 'node:crypto'
import { fingerprint } from '../../machines/action-list.js'
import { excessOf, partsIn } from '../contract/body.js'
import { namesTag } from '../contract/entity-tags.js'
import { stringifyJson } from '../contract/json.js'
import { invalidInput, Problem } from '../contract/problem.js'
import { namedActionPlans, type Settings } from '../contract/settings.js'
import type { Db } from '../store/store.js'
import type { Tenant } from '../store/tenants/read-tenant.js'
import { writeSettings } from '../store/tenants/write-settings.js'

const MAX_SETTINGS_BYTES = 4 * 1024 * 1024

export function etagOf(stored: object): string {
  return `"${hash('sha256', fingerprint(stored)).slice(0, 32)}"`
}

export function assertActionPlansApproved(settings: Settings, { approved }: Tenant): void {
  const missing = namedActionPlans(settings).filter(({ name }) => !approved.has(name))
  if (missing.length === 0) return
  throw invalidInput(
    missing.map(({ path, name }) => ({
      path,
      message: `no action plan named ${JSON.stringify(name)} has an approved version`,
      code: 'action_plan_not_approved',
      params: { name },
    })),
  )
}

/** So that whatever was saved can be sent back as it is answered. */
export function assertSavable(settings: Settings): void {
  const answered = Buffer.from(stringifyJson(settings))
  const excess = excessOf(answered.length, partsIn(answered), MAX_SETTINGS_BYTES)
  if (excess) throw new Problem(413, 'too_large', `With its defaults filled in, the settings document ${excess}.`)
}

export function saveSettings(db: Db, tenantId: string, settings: Settings, ifMatch?: string): Promise<void> {
  assertSavable(settings)
  return writeSettings(db, tenantId, settings, (present) => {
    if (ifMatch !== undefined && !namesTag(ifMatch, etagOf(present.settings))) {
      throw new Problem(412, 'settings_changed', 'The settings have changed since they were read. Read them again.')
    }
    assertActionPlansApproved(settings, present)
  })
}
