import type { Kinds } from '../action-kinds.js'
import { type Action, canonicalId, enumForm, type Mode, type Tone } from '../vocabulary.js'

/** The part of a tenant's settings that the chart reads. A null duration turns its timer off. */
export interface Policy extends Kinds {
  operator_mode: Mode
  tone: Tone
  channel_accounts: Readonly<Record<string, { operator_mode?: Mode | null }>>
  prompts: Readonly<Record<string, string>>
  approval: { timeout_seconds: number | null; on_timeout: 'escalate' | 'approve' | 'drop'; max_redrafts: number }
  escalation: { remind_after_seconds: number | null; max_reminders: number; release_after_idle_seconds: number | null }
  payment: { timeout_seconds: number | null }
  callback: { timeout_seconds: number | null }
  governance: { enabled: boolean; invariants: { forbidden_actions: readonly string[] } }
}

export const DEFAULT_POLICY: Policy = {
  operator_mode: 'auto',
  tone: 'friendly',
  channel_accounts: {},
  prompts: {},
  action_kinds: {},
  approval: { timeout_seconds: 300, on_timeout: 'escalate', max_redrafts: 2 },
  escalation: { remind_after_seconds: 600, max_reminders: 8, release_after_idle_seconds: 86_400 },
  payment: { timeout_seconds: 3600 },
  callback: { timeout_seconds: 3600 },
  governance: { enabled: false, invariants: { forbidden_actions: [] } },
}

/** Space around the id is dropped, unless the settings hold it both ways, as the first release let them. */
export function accountIn<Account>(
  accounts: Readonly<Record<string, Account>>,
  id: string | null,
): Account | undefined {
  if (id === null) return undefined
  const key = Object.hasOwn(accounts, id) ? id : canonicalId(id.trim())
  return Object.hasOwn(accounts, key) ? accounts[key] : undefined
}

/** The tenant's prompt for the first of these keys that has one. Settings keep a UUID in lower case. */
export function promptFor({ prompts }: Policy, ...keys: (string | null)[]): string | null {
  for (const key of keys) {
    const name = key === null ? null : canonicalId(key)
    if (name !== null && Object.hasOwn(prompts, name)) return prompts[name] ?? null
  }
  return null
}

export function isForbidden({ governance }: Policy, action: Action): boolean {
  return governance.enabled && governance.invariants.forbidden_actions.includes(enumForm(action.action_type))
}
