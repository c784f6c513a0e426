import { promptFor } from '../../machines/dialog/policy.js'
import { enumForm, type Goal, type GoalType, makeGoal } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { isKnown } from './known-fields.js'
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

/** What is known when a message completes a stage. The funnel's own facts are then about the stage that was left. */
interface Entered {
  escalationAsked: boolean
  stage: string
  behavior: string
  template: string | null
  missingField: string | null
}

interface Rule<Known> {
  id: string
  applies(facts: Known): boolean
  decide(facts: Known): Choice
  /** A new client gets this goal as it is, not as a greeting. */
  beatsGreeting?: true
}

interface Choice {
  /** Null means no reply. */
  type: GoalType | null
  reason: string
  fields?: Partial<Goal>
}

const needsOperator = (): Choice => ({ type: 'escalate', reason: 'The dialog needs an operator' })
const awaitsChoice = (): Choice => ({
  type: 'waiting',
  reason: 'Stage waits for the client to choose',
  fields: { include_cta: true },
})

function offers({ template }: { template: string | null }): Choice {
  return { type: 'inform', reason: 'Stage sends an offer', fields: { include_price: true, template_id: template } }
}

function asksFor(field: string | null): Choice {
  return { type: 'ask_field', reason: `Stage requires ${field ?? 'a'} field`, fields: { field_to_ask: field } }
}

function callsOperator({ escalationAsked, behavior }: Facts | Entered): boolean {
  return escalationAsked || /escalate|operator/.test(behavior)
}

/** The first rule that applies gives the goal. */
const RULES: Rule<Facts>[] = [
  {
    id: 'response.escalate',
    applies: (facts) => callsOperator(facts) || facts.response === 'escalate' || facts.ctaGoal === 'escalate',
    decide: needsOperator,
    beatsGreeting: true,
  },
  {
    id: 'response.closing',
    applies: ({ stage, isComplete, response }) =>
      (stage === 'confirmation' && isComplete) || response === 'terminal_success' || response === 'terminal_cancelled',
    decide: () => ({ type: 'closing', reason: 'The funnel has reached its end' }),
    beatsGreeting: true,
  },
  {
    id: 'response.promo',
    applies: ({ behavior, response }) => behavior === 'send_promo' || response === 'send_promo',
    decide: offers,
  },
  {
    id: 'response.cta_detected',
    applies: ({ ctaGoal }) => ctaGoal !== null,
    decide: ({ cta, ctaGoal }) => ({ type: ctaGoal === 'none' ? null : ctaGoal, reason: `The client chose ${cta}` }),
  },
  {
    id: 'response.waiting',
    applies: ({ behavior, response }) => behavior === 'cta_wait' || response === 'waiting',
    decide: awaitsChoice,
  },
  {
    id: 'response.ask_field',
    applies: ({ response }) => response === 'ask_field',
    decide: ({ field }) => asksFor(field),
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

const ENTERING_RULES: Rule<Entered>[] = [
  { id: 'stage.escalate', applies: callsOperator, decide: needsOperator, beatsGreeting: true },
  { id: 'stage.promo', applies: ({ behavior }) => behavior === 'send_promo', decide: offers },
  {
    id: 'stage.confirmation',
    applies: ({ stage }) => stage === 'confirmation',
    decide: () => ({ type: 'confirm', reason: 'Stage asks the client to confirm', fields: { include_cta: true } }),
  },
  { id: 'stage.waiting', applies: ({ behavior }) => behavior === 'cta_wait', decide: awaitsChoice },
  {
    id: 'stage.ask_field',
    applies: ({ missingField }) => missingField !== null,
    decide: ({ missingField }) => asksFor(missingField),
  },
  { id: 'stage.default', applies: () => true, decide: () => ({ type: 'inform', reason: 'A new stage begins' }) },
]

function enteredBy(message: Message, settings: Settings): Entered {
  const code = message.funnel?.current_stage
  const stage = byCode(settings.stages, code)
  return {
    escalationAsked: message.context?.requires_escalation ?? false,
    stage: enumForm(code ?? ''),
    behavior: enumForm(stage?.behavior_type ?? ''),
    template: stage?.template_id ?? null,
    missingField: stage?.fields.find((field) => !isKnown(message, field)) ?? null,
  }
}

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

function byFirstRule<Known>(rules: Rule<Known>[], facts: Known, message: Message, settings: Settings): ResponsePlan {
  const rule = rules.find((candidate) => candidate.applies(facts)) as Rule<Known>
  const { type: ruleType, reason, fields } = rule.decide(facts)
  const greets = message.is_new_client && message.is_new_dialog && !rule.beatsGreeting
  const type = greets ? 'greeting' : ruleType
  return {
    reply: type !== null && type !== 'escalate',
    goal: type && withPrompt(makeGoal(type, settings.tone, fields), settings),
    reason: greets && ruleType === null ? 'A new client is greeted' : reason,
    rules: greets ? [rule.id, 'response.greeting'] : [rule.id],
  }
}

export function planResponse(message: Message, settings: Settings): ResponsePlan {
  const { funnel } = message
  return funnel?.changed && funnel.response?.type === 'stage_complete'
    ? byFirstRule(ENTERING_RULES, enteredBy(message, settings), message, settings)
    : byFirstRule(RULES, factsOf(message, settings), message, settings)
}
