// Every action of the chart is a pure function from the context and the event to an Effect.
import { type ActionFunction, enqueueActions } from 'xstate'
import type { Action } from '../vocabulary.js'
import { agentInTurn, type DialogContext, type Memory } from './context.js'
import type { Decision, DialogEvent, DialogOutput } from './events.js'
import { effectiveMode } from './mode.js'

export interface Effect {
  remember?: Partial<Memory>
  output?: DialogOutput[]
  raise?: DialogEvent[]
}

export type DialogAction = ActionFunction<
  DialogContext,
  DialogEvent,
  DialogEvent,
  undefined,
  never,
  never,
  never,
  never,
  DialogOutput
>

export function action(decide: (context: DialogContext, event: DialogEvent) => Effect): DialogAction {
  return enqueueActions<DialogContext, DialogEvent, undefined, DialogEvent, never, never, never, never, DialogOutput>(
    ({ context, event, enqueue }) => {
      const { remember, output = [], raise = [] } = decide(context, event)
      if (remember) enqueue.assign({ memory: { ...context.memory, ...remember } })
      for (const item of output) enqueue.emit(item)
      for (const item of raise) enqueue.raise(item)
    },
  )
}

/** An action for transitions on one type of event. */
export function actionOn<Type extends DialogEvent['type']>(
  type: Type,
  decide: (context: DialogContext, event: Extract<DialogEvent, { type: Type }>) => Effect,
): DialogAction {
  return action((context, event) => {
    if (event.type !== type) throw new Error(`An action for ${type} is on a transition for ${event.type}`)
    return decide(context, event as Extract<DialogEvent, { type: Type }>)
  })
}

export function rule(id: string): DialogOutput {
  return { type: 'rule', id }
}

export function withheld(actions: Action[]): DialogOutput[] {
  return actions.length > 0 ? [{ type: 'withheld', actions }] : []
}

/** A plan with no reply, unless the fields say otherwise. */
export function plan(context: DialogContext, fields: Partial<Decision> & Pick<Decision, 'reason'>): DialogOutput {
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
