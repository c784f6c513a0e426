// The mode is that of the first rule that holds. The chart's region and `may_send` both read this one list.
import type { Agent } from '../../team.js'
import { isStricter, type Mode } from '../../vocabulary.js'
import { agentInTurn, type DialogContext } from '../context.js'
import type { Memory } from '../memory.js'
import { accountIn, type Policy } from '../policy.js'

interface ModeFacts {
  memory: Pick<Memory, 'modeOverride' | 'isVip' | 'message'>
  policy: Policy
  agent: Agent | null
}

function configuredMode({ memory: { message }, policy }: ModeFacts): Mode {
  const account = accountIn(policy.channel_accounts, message?.channelAccountId ?? null)
  const mode = account?.operator_mode ?? policy.operator_mode
  return message?.requestedMode && isStricter(message.requestedMode, mode) ? message.requestedMode : mode
}

export const MODE_TESTS = {
  isOverriddenTo: ({ memory }: ModeFacts, mode: Mode): boolean => memory.modeOverride === mode,
  isConfiguredAs: (facts: ModeFacts, mode: Mode): boolean =>
    facts.memory.modeOverride === null && configuredMode(facts) === mode,
  isVipOrUrgent: ({ memory }: ModeFacts): boolean => memory.isVip || memory.message?.isHighPriority === true,
  agentNeedsApproval: ({ agent }: ModeFacts): boolean =>
    agent?.human_interaction === 'approval' || agent?.human_interaction === 'feedback',
}

export const MODE_RULES: readonly { test: keyof typeof MODE_TESTS; mode: Mode; description: string; label?: string }[] =
  [
    { test: 'isOverriddenTo', mode: 'manual', description: 'An operator set this dialog to manual.' },
    { test: 'isOverriddenTo', mode: 'semi_auto', description: 'An operator set this dialog to semi_auto.' },
    {
      test: 'isConfiguredAs',
      mode: 'manual',
      description: 'With no override: the account, the tenant or the message says manual.',
      label: 'set to manual',
    },
    {
      test: 'isConfiguredAs',
      mode: 'semi_auto',
      description: 'With no override: the account, the tenant or the message says semi_auto.',
      label: 'set to semi_auto',
    },
    {
      test: 'isVipOrUrgent',
      mode: 'semi_auto',
      description: 'The client is a VIP, or the message has high priority.',
      label: 'a VIP, or urgent',
    },
    { test: 'agentNeedsApproval', mode: 'semi_auto', description: "The agent in turn needs a person's approval." },
  ]

export function modeFactsOf(context: DialogContext): ModeFacts {
  return { memory: context.memory, policy: context.facts.policy, agent: agentInTurn(context) }
}

function modeBy(facts: ModeFacts): Mode {
  return MODE_RULES.find(({ test, mode }) => MODE_TESTS[test](facts, mode))?.mode ?? 'auto'
}

/** The dialog's own mode, before any agent raises it. */
export function ownMode(memory: ModeFacts['memory'], policy: Policy): Mode {
  return modeBy({ memory, policy, agent: null })
}

/** For where there is no region to ask: in a closed dialog, and within a transition. */
export function effectiveMode(context: DialogContext): Mode {
  return modeBy(modeFactsOf(context))
}
