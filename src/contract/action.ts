import { z } from 'zod'
import { closes, type Kinds } from '../../machines/action-kinds.js'
import { canonicalActionType, makeAction } from '../../machines/action-list.js'
import type { Action } from '../../machines/vocabulary.js'
import { isRecord } from './json.js'
import { fromJsonString, isBlank, list } from './lenient.js'
import { refusedAs } from './problem.js'

const FORMS = 'a name, {type, …config} or {action_type, action_config, priority}'

function integerOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value
  return Number.isSafeInteger(number) ? (number as number) : undefined
}

function tryReadAction(written: unknown, defaultRank?: number): Action | null {
  const value = fromJsonString(written)
  if (typeof value === 'string')
    return /^\s*(?:$|[{[])/.test(value) ? null : makeAction(canonicalActionType(value), {}, defaultRank)
  if (!isRecord(value)) return null
  const { action_type: nestedType, action_config: writtenConfig, priority, ...rest } = value
  const { type: flatType, ...withoutType } = rest
  const [type, flat] = isBlank(nestedType) ? [flatType, withoutType] : [nestedType, rest]
  const config = isBlank(writtenConfig) ? {} : (fromJsonString(writtenConfig) ?? {})
  if (typeof type !== 'string' || isBlank(type) || !isRecord(config)) return null
  // A plan's action may be sent back in, as the workers' are. Its kind is for the settings to say.
  if (typeof flat.client_facing === 'boolean' && !isBlank(nestedType) && !isBlank(writtenConfig))
    delete flat.client_facing
  const rank = integerOf(priority)
  if (rank === undefined && !isBlank(priority)) flat.priority = priority
  return makeAction(canonicalActionType(type), { ...flat, ...config }, rank ?? defaultRank)
}

/** An action in any of its written forms. Settings keep it as it was written. */
export const writtenAction = z
  .unknown()
  .refine((value) => tryReadAction(value) !== null, refusedAs('not_an_action', `must be an action: ${FORMS}`))
  .meta({ type: ['string', 'object'], description: `An action: ${FORMS}` })
  .brand<'WrittenAction'>()

export type WrittenAction = z.output<typeof writtenAction>

export function readAction(written: WrittenAction, kinds: Kinds): Action {
  const action = tryReadAction(written) as Action
  // Whatever closes the dialog goes last by default, as `close_dialog` does.
  return closes(kinds, action) ? (tryReadAction(written, makeAction('close_dialog').priority) as Action) : action
}

/** A list of actions. Absent is none, and one action alone is a list of one. */
export const writtenActions = z
  .preprocess((written) => {
    const value = fromJsonString(written)
    return isBlank(value) ? [] : Array.isArray(value) ? value : [value]
  }, list(writtenAction))
  .prefault([])
