import { isStricter, type Mode } from '../vocabulary.js'
import { agentInTurn, type DialogContext, type Memory } from './context.js'
import { accountIn, type Policy } from './policy.js'

type ModeFacts = Pick<Memory, 'modeOverride' | 'isVip' | 'message'>

function configuredMode({ message }: ModeFacts, policy: Policy): Mode {
  const account = accountIn(policy.channel_accounts, message?.channelAccountId ?? null)
  const mode = account?.operator_mode ?? policy.operator_mode
  return message?.requestedMode && isStricter(message.requestedMode, mode) ? message.requestedMode : mode
}

/** The dialog's own mode, before any agent raises it. */
export function ownMode(facts: ModeFacts, policy: Policy): Mode {
  const mode = facts.modeOverride ?? configuredMode(facts, policy)
  return mode === 'auto' && (facts.isVip || facts.message?.isHighPriority) ? 'semi_auto' : mode
}

export function effectiveMode(context: DialogContext): Mode {
  const mode = ownMode(context.memory, context.moment.policy)
  if (mode !== 'auto') return mode
  const interaction = agentInTurn(context)?.human_interaction
  return interaction === 'approval' || interaction === 'feedback' ? 'semi_auto' : mode
}
