import type { Kinds } from '../action-kinds.js'
import { type Action, byCode, canonicalId, enumForm, type GoalType, type Mode, type Tone } from '../vocabulary.js'

export interface FollowUps {
  /** In rising order, each counted from the reply. */
  after_seconds: readonly number[]
  close_after_seconds: number | null
}

export interface ApprovalRules {
  required_for: { goals: readonly GoalType[]; stages: readonly string[]; prices: boolean; words: readonly string[] }
  waived_for: { goals: readonly GoalType[]; spot_check_share: number }
}

/** The part of a tenant's settings that the chart reads. A null duration turns its timer off. */
export interface Policy extends Kinds {
  operator_mode: Mode
  tone: Tone
  channel_accounts: Readonly<Record<string, { operator_mode?: Mode | null }>>
  prompts: Readonly<Record<string, string>>
  stages: Readonly<Record<string, { follow_ups?: FollowUps | null }>>
  approval: ApprovalRules & {
    timeout_seconds: number | null
    on_timeout: 'escalate' | 'approve' | 'drop'
    max_redrafts: number
  }
  escalation: {
    remind_after_seconds: number | null
    max_reminders: number
    release_after_idle_seconds: number | null
    on_phrases: readonly string[]
  }
  burst: { window_seconds: number | null; max_wait_seconds: number }
  notices: { handover: string | null; away: string | null }
  follow_ups: FollowUps
  payment: { timeout_seconds: number | null; remind_after_seconds: number | null }
  callback: { timeout_seconds: number | null }
  governance: { enabled: boolean; invariants: { forbidden_actions: readonly string[] } }
}

export const DEFAULT_POLICY: Policy = {
  operator_mode: 'auto',
  tone: 'friendly',
  channel_accounts: {},
  prompts: {},
  action_kinds: {},
  stages: {},
  approval: {
    timeout_seconds: 300,
    on_timeout: 'escalate',
    max_redrafts: 2,
    required_for: { goals: [], stages: [], prices: false, words: [] },
    waived_for: { goals: [], spot_check_share: 0.1 },
  },
  escalation: { remind_after_seconds: 600, max_reminders: 8, release_after_idle_seconds: 86_400, on_phrases: [] },
  burst: { window_seconds: null, max_wait_seconds: 20 },
  notices: { handover: null, away: null },
  follow_ups: { after_seconds: [], close_after_seconds: null },
  payment: { timeout_seconds: 3600, remind_after_seconds: null },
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

/** A stage's own take the place of the tenant's. */
export function followUpsIn({ stages, follow_ups: general }: Policy, stage: string | undefined): FollowUps {
  return byCode(stages, stage)?.follow_ups ?? general
}
