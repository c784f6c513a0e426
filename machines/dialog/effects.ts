// The chart's own actions are called effects here, to keep them apart from a plan's actions.
// Each is a pure function. None can raise an event: those stand in the chart, where a reader sees them.
import { type ActionFunction, enqueueActions } from 'xstate'
import { tidyActions } from '../action-list.js'
import { because, type PlainReasonCode, type Reason } from '../reasons.js'
import { type Action, cut, type Proposal } from '../vocabulary.js'
import { agentInTurn, type DialogContext, type InputFacts, type Routing } from './context.js'
import type { DialogEvent } from './events.js'
import type { Memory, Need } from './memory.js'
import { effectiveMode } from './mode/rules.js'
import type { Decision, DialogOutput, LimitReached } from './outputs.js'

export interface Outcome {
  remember?: Partial<Memory>
  /** What the `proposal` or `plan.released` that is raised next is about. */
  route?: Routing
  facts?: InputFacts
  output?: DialogOutput[]
}

export interface GuardArgs {
  context: DialogContext
  event: DialogEvent
}

export type Params = Record<string, unknown> | undefined

type Decide<Given extends Params> = (context: DialogContext, event: DialogEvent, params: Given) => Outcome

export interface Effect<Given extends Params = undefined>
  extends ActionFunction<DialogContext, DialogEvent, DialogEvent, Given, never, never, never, never, DialogOutput> {
  decide: Decide<Given>
}

/** The same object if the outcome changes nothing. */
export function contextAfter(context: DialogContext, { remember, route, facts }: Outcome): DialogContext {
  if (!remember && !route && !facts) return context
  return {
    memory: remember ? { ...context.memory, ...remember } : context.memory,
    facts: facts ?? context.facts,
    routing: route ?? context.routing,
  }
}

export function effect<Given extends Params = undefined>(decide: Decide<Given>): Effect<Given> {
  const action = enqueueActions<
    DialogContext,
    DialogEvent,
    Given,
    DialogEvent,
    never,
    never,
    never,
    never,
    DialogOutput
  >(({ context, event, enqueue }, params) => {
    const outcome = decide(context, event, params)
    const after = contextAfter(context, outcome)
    if (after !== context) enqueue.assign(after)
    for (const item of outcome.output ?? []) enqueue.emit(item)
  })
  return Object.assign(action, { decide })
}

export function rule(id: string): DialogOutput {
  return { type: 'rule', id }
}

export function withheld(actions: Action[]): DialogOutput[] {
  return actions.length > 0 ? [{ type: 'withheld', actions }] : []
}

export function limitReached(limit: LimitReached): DialogOutput[] {
  return [rule(limit.metric), { type: 'limit', limit }]
}

/** A plan with no reply, unless the fields say otherwise. */
export function plan(context: DialogContext, fields: Partial<Decision> & Pick<Decision, 'why'>): DialogOutput {
  return {
    type: 'plan',
    decision: {
      author: 'bot',
      reply: false,
      goal: null,
      actions: [],
      mode: effectiveMode(context),
      agent: agentInTurn(context),
      approvedText: null,
      alsoAnswers: [],
      feedback: null,
      ...fields,
    },
  }
}

/** A plan that only asks an operator to look. */
export function notice(context: DialogContext, why: Reason, goal: Decision['goal'] = null): DialogOutput {
  return plan(context, { goal, actions: tidyActions([], 'action_required'), why })
}

/** A proposal that an event of this type makes. */
export function proposing({ facts }: DialogContext, type: string, proposal: Proposal): Routing {
  return { proposal, source: { seq: facts.seq, type, text: proposal.goal?.prompt_override ?? null }, unchecked: null }
}

/** As much of a reason as the memory keeps. */
const KEPT_LENGTH = 300

/** A need keeps its place in the inbox when it is raised again. */
export function need(earlier: Need | null, sinceMs: number, why: Reason): Need {
  const params = Object.entries(why.reason_params).map(([name, value]) => [
    name,
    typeof value === 'string' ? cut(value, KEPT_LENGTH) : value,
  ])
  const kept = { ...why, reason: cut(why.reason, 2 * KEPT_LENGTH), reason_params: Object.fromEntries(params) }
  return { sinceMs: earlier?.sinceMs ?? sinceMs, why: kept }
}

/** Tells operators, and keeps the dialog in their inbox until one of them has dealt with it. */
export function alerting(context: DialogContext, why: Reason, ...before: DialogOutput[]): Outcome {
  const { memory, facts } = context
  return { remember: { notice: need(memory.notice, facts.nowMs, why) }, output: [...before, notice(context, why)] }
}

export const commonEffects = {
  noteRule: effect<{ id: string }>((_context, _event, { id }) => ({ output: [rule(id)] })),
  notifyOperator: effect<{ reason: PlainReasonCode }>((context, _event, { reason }) =>
    alerting(context, because(reason)),
  ),
}
