// Short ways to write what recurs in the chart. Each gives plain data, so the chart stays JSON.
import { fillIn, type PlainReasonCode } from '../reasons.js'
import type { RaisedType } from './events.js'
import { REFUSALS, type RefusalName } from './refusals.js'

/** A named guard or effect, with its parameters. */
export function use<const Type extends string, const Params extends object>(
  type: Type,
  params: Params,
): { type: Type; params: Params } {
  return { type, params }
}

export function raise(type: RaisedType): { type: 'raise'; params: { type: RaisedType } } {
  return use('raise', { type })
}

export function noteRule(id: string): { type: 'noteRule'; params: { id: string } } {
  return use('noteRule', { id })
}

export function notifyOperator(reason: PlainReasonCode): {
  type: 'notifyOperator'
  params: { reason: PlainReasonCode }
} {
  return use('notifyOperator', { reason })
}

export function oweAnswer(reason: PlainReasonCode): { type: 'oweAnswer'; params: { reason: PlainReasonCode } } {
  return use('oweAnswer', { reason })
}

export function refuse(as: RefusalName): {
  description: string
  actions: { type: 'refuse'; params: { as: RefusalName } }
} {
  const why = fillIn(REFUSALS[as][1], { assignee: 'Another operator', type: 'this event' })
  return { description: `Refused. ${why}`, actions: use('refuse', { as }) }
}

export const ROUTE = raise('proposal')
export const HANDED_OVER = raise('client.handed_over')
export const STEPPED_IN = raise('person.stepped_in')

export const IF_REPEATED = {
  guard: 'isOnRecord',
  description: 'A repeat changes nothing.',
  actions: 'markDuplicate',
} as const

export const IF_UNSEEN = { guard: 'hasUnseen', ...refuse('unseen') } as const

export const IF_ASSIGNED = { guard: 'isAssignedToAnother', ...refuse('assigned') } as const

export const IF_UNKNOWN_PLAN = { guard: 'isUnknownPlan', ...refuse('unknown_plan') } as const

/** What comes first wherever an operator's reply is taken. */
export const REPLY_CHECKS = [
  { guard: 'isOwnEcho', description: 'A messenger has echoed our own reply.', actions: 'markDuplicate' },
  IF_UNSEEN,
] as const

export const SKIP_UNPROMPTED = {
  guard: 'isUnprompted',
  description: 'A follow-up or a payment reminder is skipped.',
  actions: 'skipUnprompted',
} as const
