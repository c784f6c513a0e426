import { hash } from 'node:crypto'
import { fingerprint } from '../../machines/action-list.js'
import { invalidInput, Problem } from '../contract/problem.js'
import { namedActionPlans, type Settings } from '../contract/settings.js'
import type { Db } from '../store/store.js'
import type { Tenant } from '../store/tenants/read-tenant.js'
import { writeSettings } from '../store/tenants/write-settings.js'

export function etagOf(settings: Settings): string {
  return `"${hash('sha256', fingerprint(settings)).slice(0, 32)}"`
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

/** A proxy that compresses marks the tag as weak, and people leave the quotes out. */
function matches(ifMatch: string, etag: string): boolean {
  return ifMatch.split(',').some((tag) => ['*', etag, etag.slice(1, -1)].includes(tag.trim().replace(/^W\//, '')))
}

export function saveSettings(db: Db, tenantId: string, settings: Settings, ifMatch?: string): Promise<void> {
  return writeSettings(db, tenantId, settings, (present) => {
    if (ifMatch !== undefined && !matches(ifMatch, etagOf(present.settings))) {
      throw new Problem(412, 'settings_changed', 'The settings have changed since they were read. Read them again.')
    }
    assertActionPlansApproved(settings, present)
  })
}
