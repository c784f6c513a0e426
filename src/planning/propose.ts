import { kindOf } from '../../machines/action-kinds.js'
import { tidyActions } from '../../machines/action-list.js'
import { because } from '../../machines/reasons.js'
import { type Action, byCode, type ExternalWait, makeGoal, type Proposal } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { planActions, withoutPricing } from './action-planner.js'
import { planResponse, withPrompt } from './response-planner.js'

export interface Planned {
  proposal: Proposal
  forbidden: Action[]
  rules: string[]
}

/** Lets a caller time each part of planning, while the parts themselves read no clock. */
export type Stopwatch = <T>(step: 'response' | 'actions' | 'governance' | 'chart', run: () => T) => T

export const UNTIMED: Stopwatch = (_step, run) => run()

/** What takes the proposal's place if one of its actions hands the dialog to a person. */
export function escalatedByAction({ goal, actions }: Proposal, settings: Settings): Proposal | null {
  const calling = actions.filter((action) => kindOf(settings, action) === 'escalates')
  if (!calling[0] || goal?.type === 'escalate') return null
  return {
    reply: false,
    goal: withPrompt(makeGoal('escalate', settings.tone), settings),
    actions: tidyActions([...withoutPricing(actions, settings), ...calling], 'escalation'),
    why: because('action_calls_operator', { action: calling[0].action_type }),
  }
}

export function propose(message: Message, settings: Settings, time: Stopwatch): Planned {
  const { reply, goal, why, rules } = time('response', () => planResponse(message, settings))
  const planning = time('actions', () => planActions(message, goal, settings))
  const proposal = { reply, goal, actions: planning.actions, why }
  const escalated = escalatedByAction(proposal, settings)
  return {
    proposal: escalated ?? proposal,
    forbidden: planning.forbidden,
    rules: [...rules, ...planning.rules, ...(escalated ? ['actions.escalates'] : [])],
  }
}

/** The waits that the message starts by entering a stage or by its call to action. */
export function waitsStartedBy({ funnel }: Message, { stages, ctas }: Settings): ExternalWait[] {
  const stage = funnel?.changed ? byCode(stages, funnel.current_stage) : undefined
  const cta = funnel?.response?.type === 'cta_detected' ? byCode(ctas, funnel.response.action) : undefined
  return [stage?.wait_for, cta?.wait_for].filter((wait) => wait != null)
}
