import { promptFor } from '../../machines/dialog/policy.js'
import { because, type Reason } from '../../machines/reasons.js'
import { byCode, enumForm, type Goal, type GoalType, makeGoal } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { isKnown } from './known-fields.js'

export interface ResponsePlan {
  reply: boolean
  goal: Goal | null
  why: Reason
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
  cta: string | null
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
  why: Reason
  fields?: Partial<Goal>
}

const needsOperator = (): Choice => ({ type: 'escalate', why: because('needs_operator') })
const awaitsChoice = (): Choice => ({
  type: 'waiting',
  why: because('stage_awaits_choice'),
  fields: { include_cta: true },
})

function offers({ template }: { template: string | null }): Choice {
  return { type: 'inform', why: because('stage_offers'), fields: { include_price: true, template_id: template } }
}

function asksFor(field: string | null): Choice {
  return {
    type: 'ask_field',
    why: field === null ? because('stage_requires_something') : because('stage_requires', { field }),
    fields: { field_to_ask: field },
  }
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
    decide: () => ({ type: 'closing', why: because('funnel_ended') }),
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
    decide: ({ cta: choice, ctaGoal }) => ({
      type: ctaGoal === 'none' ? null : ctaGoal,
      why: choice === null ? because('client_chose_something') : because('client_chose', { choice }),
    }),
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
      why: field === null ? because('stage_asks_something') : because('stage_asks', { field }),
      fields: { field_to_ask: field, tone: 'casual' },
    }),
  },
  {
    id: 'response.skip',
    applies: ({ response }) => response === 'skip',
    decide: () => ({ type: null, why: because('stage_needs_no_reply') }),
  },
  {
    id: 'response.present_and_confirm',
    applies: ({ response }) => response === 'present_and_confirm',
    decide: ({ template }) => ({
      type: 'confirm',
      why: because('stage_presents_offer'),
      fields: { include_price: true, template_id: template },
    }),
  },
  {
    id: 'response.complete',
    applies: ({ isComplete }) => isComplete,
    decide: () => ({ type: 'confirm', why: because('fields_collected') }),
  },
  {
    id: 'response.default',
    applies: () => true,
    decide: () => ({ type: 'inform', why: because('no_stage_rule') }),
  },
]

const ENTERING_RULES: Rule<Entered>[] = [
  { id: 'stage.escalate', applies: callsOperator, decide: needsOperator, beatsGreeting: true },
  { id: 'stage.promo', applies: ({ behavior }) => behavior === 'send_promo', decide: offers },
  {
    id: 'stage.confirmation',
    applies: ({ stage }) => stage === 'confirmation',
    decide: () => ({ type: 'confirm', why: because('stage_asks_confirmation'), fields: { include_cta: true } }),
  },
  { id: 'stage.waiting', applies: ({ behavior }) => behavior === 'cta_wait', decide: awaitsChoice },
  {
    id: 'stage.ask_field',
    applies: ({ missingField }) => missingField !== null,
    decide: ({ missingField }) => asksFor(missingField),
  },
  { id: 'stage.default', applies: () => true, decide: () => ({ type: 'inform', why: because('stage_begins') }) },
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
    cta: response?.action ?? null,
    ctaGoal: response?.type === 'cta_detected' ? (byCode(settings.ctas, response.action)?.goal ?? 'confirm') : null,
  }
}

export function withPrompt(goal: Goal, settings: Settings): Goal {
  return { ...goal, prompt_override: promptFor(settings, goal.template_id, goal.field_to_ask, goal.type) }
}

function byFirstRule<Known>(rules: Rule<Known>[], facts: Known, message: Message, settings: Settings): ResponsePlan {
  const rule = rules.find((candidate) => candidate.applies(facts)) as Rule<Known>
  const { type: ruleType, why, fields } = rule.decide(facts)
  const greets = message.is_new_client && message.is_new_dialog && !rule.beatsGreeting
  const type = greets ? 'greeting' : ruleType
  return {
    reply: type !== null && type !== 'escalate',
    goal: type && withPrompt(makeGoal(type, settings.tone, fields), settings),
    why: greets && ruleType === null ? because('new_client') : why,
    rules: greets ? [rule.id, 'response.greeting'] : [rule.id],
  }
}

export function planResponse(message: Message, settings: Settings): ResponsePlan {
  const { funnel } = message
  return funnel?.changed && funnel.response?.type === 'stage_complete'
    ? byFirstRule(ENTERING_RULES, enteredBy(message, settings), message, settings)
    : byFirstRule(RULES, factsOf(message, settings), message, settings)
}
