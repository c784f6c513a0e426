import type { Action, ExternalWait, Proposal } from '../../machines/vocabulary.js'
import type { Message } from '../contract/message.js'
import type { Settings } from '../contract/settings.js'
import { planActions } from './action-planner.js'
import { byCode } from './lookup.js'
import { planResponse } from './response-planner.js'

export interface Planned {
  proposal: Proposal
  forbidden: Action[]
  rules: string[]
}

/** Lets a caller time each part of planning, while the parts themselves read no clock. */
export type Stopwatch = <T>(step: 'response' | 'actions' | 'governance' | 'chart', run: () => T) => T

export const UNTIMED: Stopwatch = (_step, run) => run()

export function propose(message: Message, settings: Settings, time: Stopwatch): Planned {
  const { reply, goal, reason, rules } = time('response', () => planResponse(message, settings))
  const planning = time('actions', () => planActions(message, goal, settings))
  return {
    proposal: { reply, goal, actions: planning.actions, reason },
    forbidden: planning.forbidden,
    rules: [...rules, ...planning.rules],
  }
}

/** The waits that the message starts by entering a stage or by its call to action. */
export function waitsStartedBy({ funnel }: Message, { stages, ctas }: Settings): ExternalWait[] {
  const stage = funnel?.changed ? byCode(stages, funnel.current_stage) : undefined
  const cta = funnel?.response?.type === 'cta_detected' ? byCode(ctas, funnel.response.action) : undefined
  return [stage?.wait_for, cta?.wait_for].filter((wait) => wait != null)
}
