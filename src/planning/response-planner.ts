import { promptFor } from '../../machines/dialog/policy.js'
import { enumForm, type Goal, type GoalType, makeGoal } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { byCode } from './lookup.js'

export interface ResponsePlan {
  reply: boolean
  goal: Goal | null
  reason: string
  rules: string[]
}

interface Facts {
  escalationAsked: boolean
  behavior: string
  response: string
  stage: string
  isComplete: boolean
  field: string | null
  template: string | null
  cta: string
  ctaGoal: GoalType | 'none' | null
}

interface Rule {
  id: string
  applies(facts: Facts): boolean
  /** A null type means no reply. */
  decide(facts: Facts): { type: GoalType | null; reason: string; fields?: Partial<Goal> }
}

/** The first rule that applies gives the goal. */
const RULES: Rule[] = [
  {
    id: 'response.escalate',
    applies: (facts) =>
      facts.escalationAsked ||
      /escalate|operator/.test(facts.behavior) ||
      facts.response === 'escalate' ||
      facts.ctaGoal === 'escalate',
    decide: () => ({ type: 'escalate', reason: 'The dialog needs an operator' }),
  },
  {
    id: 'response.closing',
    applies: ({ stage, isComplete, response }) =>
      (stage === 'confirmation' && isComplete) || response === 'terminal_success' || response === 'terminal_cancelled',
    decide: () => ({ type: 'closing', reason: 'The funnel has reached its end' }),
  },
  {
    id: 'response.promo',
    applies: ({ behavior, response }) => behavior === 'send_promo' || response === 'send_promo',
    decide: ({ template }) => ({
      type: 'inform',
      reason: 'Stage sends an offer',
      fields: { include_price: true, template_id: template },
    }),
  },
  {
    id: 'response.cta_detected',
    applies: ({ ctaGoal }) => ctaGoal !== null,
    decide: ({ cta, ctaGoal }) => ({ type: ctaGoal === 'none' ? null : ctaGoal, reason: `The client chose ${cta}` }),
  },
  {
    id: 'response.waiting',
    applies: ({ behavior, response }) => behavior === 'cta_wait' || response === 'waiting',
    decide: () => ({ type: 'waiting', reason: 'Stage waits for the client to choose', fields: { include_cta: true } }),
  },
  {
    id: 'response.ask_field',
    applies: ({ response }) => response === 'ask_field',
    decide: ({ field }) => ({
      type: 'ask_field',
      reason: `Stage requires ${field ?? 'a'} field`,
      fields: { field_to_ask: field },
    }),
  },
  {
    id: 'response.ask_optional',
    applies: ({ response }) => response === 'ask_optional',
    decide: ({ field }) => ({
      type: 'ask_field',
      reason: `Stage asks for optional ${field ?? 'extra'} field`,
      fields: { field_to_ask: field, tone: 'casual' },
    }),
  },
  {
    id: 'response.skip',
    applies: ({ response }) => response === 'skip',
    decide: () => ({ type: null, reason: 'Stage needs no reply' }),
  },
  {
    id: 'response.present_and_confirm',
    applies: ({ response }) => response === 'present_and_confirm',
    decide: ({ template }) => ({
      type: 'confirm',
      reason: 'Stage presents the offer for confirmation',
      fields: { include_price: true, template_id: template },
    }),
  },
  {
    id: 'response.complete',
    applies: ({ isComplete }) => isComplete,
    decide: () => ({ type: 'confirm', reason: 'Every required field is collected' }),
  },
  {
    id: 'response.default',
    applies: () => true,
    decide: () => ({ type: 'inform', reason: 'No stage rule applies, so the bot just answers' }),
  },
]

function factsOf({ funnel, context }: Message, settings: Settings): Facts {
  const response = funnel?.response
  return {
    escalationAsked: context?.requires_escalation ?? false,
    behavior: funnel?.behavior_type ?? '',
    response: response?.type ?? '',
    stage: enumForm(funnel?.current_stage ?? ''),
    isComplete: funnel?.masks?.complete ?? false,
    field: response?.field ?? null,
    template:
      response?.template_id ??
      funnel?.behavior_config?.template_id ??
      byCode(settings.stages, funnel?.current_stage)?.template_id ??
      null,
    cta: response?.action ?? 'a call to action',
    ctaGoal: response?.type === 'cta_detected' ? (byCode(settings.ctas, response.action)?.goal ?? 'confirm') : null,
  }
}

export function withPrompt(goal: Goal, settings: Settings): Goal {
  return { ...goal, prompt_override: promptFor(settings, goal.template_id, goal.field_to_ask, goal.type) }
}

export function planResponse(message: Message, settings: Settings): ResponsePlan {
  const facts = factsOf(message, settings)
  const rule = RULES.find((candidate) => candidate.applies(facts)) as Rule
  const { type: ruleType, reason, fields } = rule.decide(facts)
  const greets = message.is_new_client && message.is_new_dialog && RULES.indexOf(rule) > 1
  const type = greets ? 'greeting' : ruleType
  return {
    reply: type !== null && type !== 'escalate',
    goal: type && withPrompt(makeGoal(type, settings.tone, fields), settings),
    reason: greets && ruleType === null ? 'A new client is greeted' : reason,
    rules: greets ? [rule.id, 'response.greeting'] : [rule.id],
  }
}
