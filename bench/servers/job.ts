// The peers' job: the service's own validation and planners, then a plain mode router in place of the chart.
import { randomUUID } from 'node:crypto'
import { messageSchema } from '../../src/contract/message.js'
import { settingsSchema } from '../../src/contract/settings.js'
import { propose, UNTIMED } from '../../src/planning/propose.js'
import { SETTINGS } from '../harness/tenant.js'
import type { Sent } from './serve.js'

const settings = settingsSchema.parse(SETTINGS)

export interface Dialog {
  version: number
  mode: string
  lastText: string | null
  draft: { planId: string; goal: unknown; sinceMs: number } | null
}

export interface Planned {
  dialog: Dialog
  plan: object
}

export function planMessage(sent: Sent, before: Dialog | undefined): Planned {
  const message = messageSchema.parse(sent)
  const { reply, goal, actions, why } = propose(message, settings, UNTIMED).proposal
  const mode = settings.channel_accounts[message.channel_account_id ?? '']?.operator_mode ?? settings.operator_mode
  const planId = randomUUID()
  const shouldRespond = reply && mode !== 'manual'
  const isDraft = shouldRespond && mode === 'semi_auto'
  const notice = {
    action_type: isDraft ? 'notify_operator_with_draft' : 'notify_operator',
    action_config: {},
    priority: 1,
  }
  return {
    dialog: {
      version: (before?.version ?? 0) + 1,
      mode,
      lastText: message.text ?? null,
      draft: isDraft ? { planId, goal, sinceMs: before?.draft?.sinceMs ?? Date.now() } : null,
    },
    plan: {
      plan_id: planId,
      should_respond: shouldRespond,
      response_goal: goal,
      actions_to_execute: mode === 'auto' ? actions : [notice, ...actions],
      operator_mode: mode,
      wait_for_event: isDraft ? 'operator_approval' : null,
      skip_response: !shouldRespond,
      ...why,
    },
  }
}
