// An owner's rules for what needs approval in auto, and what needs none in semi_auto.
import { because, type Reason } from '../../reasons.js'
import { firstContained, hasPrice } from '../../text-match.js'
import { enumForm, type Goal, hashOf } from '../../vocabulary.js'
import { type DialogContext, routingOf } from '../context.js'
import type { Memory } from '../memory.js'
import { MODE_TESTS, modeFactsOf } from '../mode/rules.js'
import { MAX_PARTS } from '../parts.js'
import type { Policy } from '../policy.js'

function ruleForGoal({ message }: Memory, policy: Policy, goal: Goal | null): Reason | undefined {
  const { goals, stages, prices } = policy.approval.required_for
  if (prices && goal?.include_price) return because('price_needs_approval')
  if (goal && goals.includes(goal.type)) return because('goal_needs_approval', { goal: goal.type })
  const stage = stages.find((code) => enumForm(code) === enumForm(message?.stage ?? ''))
  return stage === undefined ? undefined : because('stage_needs_approval', { stage })
}

/** The rule that requires approval of the proposal being routed. */
export function requiredBy(context: DialogContext): Reason | undefined {
  const { required, proposal } = routingOf(context)
  return required ?? ruleForGoal(context.memory, context.facts.policy, proposal.goal)
}

export function checksText({ approval: { required_for: rules } }: Policy): boolean {
  return rules.prices || rules.words.length > 0
}

export function ruleForText({ approval: { required_for: rules } }: Policy, text: string): Reason | undefined {
  if (rules.prices && hasPrice(text)) return because('price_needs_approval')
  const word = firstContained(text, rules.words)
  return word === undefined ? undefined : because('word_needs_approval', { word })
}

/** The part of a waiver that a plan needs for as long as it is unsent. */
export function waives(memory: Memory, policy: Policy, goal: Goal | null): boolean {
  return (
    goal !== null &&
    policy.approval.waived_for.goals.includes(goal.type) &&
    !MODE_TESTS.isVipOrUrgent({ memory, policy, agent: null }) &&
    !ruleForGoal(memory, policy, goal)
  )
}

/** The proposal being routed has a reply, and nothing is connected to write it. */
export function lacksWriter(context: DialogContext): boolean {
  return !context.facts.wiring.hasWriter && routingOf(context).proposal.reply
}

/** Each message that it has gathered would have gone out by itself. */
function waivesParts(context: DialogContext): boolean {
  const { parts = [] } = routingOf(context)
  const { goals } = context.facts.policy.approval.waived_for
  return parts.length < MAX_PARTS && parts.every(({ goal }) => goal !== null && goals.includes(goal))
}

/** Spot checks aside. */
export function isWaivable(context: DialogContext): boolean {
  const { proposal, required, withdrawn, payment } = routingOf(context)
  return (
    waives(context.memory, context.facts.policy, proposal.goal) &&
    waivesParts(context) &&
    !lacksWriter(context) &&
    !(required || payment || withdrawn || context.memory.draft || proposal.replacedBy === 'fallback') &&
    !MODE_TESTS.agentNeedsApproval(modeFactsOf(context))
  )
}

/** By a hash and not by chance, so that a replay picks the same ones. */
export function isPickedForCheck({ facts: { dialogId, seq, policy } }: DialogContext): boolean {
  return hashOf(`${dialogId}:${seq}`) / 2 ** 32 < policy.approval.waived_for.spot_check_share
}
