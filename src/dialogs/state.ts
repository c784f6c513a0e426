// A dialog as it is stored.
import { initialTransition, type StateValue } from 'xstate'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { EMPTY_MEMORY, type Memory } from '../../machines/dialog/memory.js'
import { sharedValue, type Timers, UnreadableStateError } from '../../machines/durable.js'
import type { Mode } from '../../machines/vocabulary.js'
import { isRecord, parseJson, stringifyJson } from '../contract/json.js'
import { UPGRADES } from './upgrades.js'
import { hasTag } from './waiting.js'

export interface DialogKey {
  tenantId: string
  dialogId: string
}

export const STATE_FORMAT: number = UPGRADES.length + 1

export interface DialogState {
  format: number
  /** The last seq. */
  version: number
  /** The time of the last input. */
  atMs: number
  /** As of the last input. A closed dialog has no mode region to read it from. */
  mode: Mode
  value: StateValue
  memory: Memory
  timers: Timers
}

export const NEW_DIALOG: DialogState = {
  format: STATE_FORMAT,
  version: 0,
  atMs: 0,
  mode: 'auto',
  value: sharedValue(dialogMachine, initialTransition(dialogMachine)[0].value),
  memory: EMPTY_MEMORY,
  timers: {},
}

const MEMORY_KEYS = Object.keys(EMPTY_MEMORY) as (keyof Memory)[]

/** Ids hold no control characters, so a newline cannot be part of either. */
export function keyOf({ tenantId, dialogId }: DialogKey): string {
  return `${tenantId}\n${dialogId}`
}

function parseStored(text: string): Record<string, unknown> {
  try {
    const stored = parseJson(text)
    if (isRecord(stored)) return stored
  } catch {}
  throw new UnreadableStateError('it is not a JSON object')
}

export function readDialogState(text: string): DialogState {
  return upToDate(parseStored(text))
}

/** Takes a state of any format that has been released. */
export function upToDate(given: object): DialogState {
  let stored = given as Record<string, unknown>
  const { format } = stored
  if (typeof format !== 'number' || !Number.isInteger(format) || format < 1 || format > STATE_FORMAT) {
    throw new UnreadableStateError(
      `its format is ${Number(format)}, and this release reads formats up to ${STATE_FORMAT}`,
    )
  }
  for (const upgrade of UPGRADES.slice(format - 1)) stored = { ...upgrade(stored), format: STATE_FORMAT }
  const { memory, timers, version, atMs } = stored
  if (!isRecord(memory) || !isRecord(timers) || typeof version !== 'number' || typeof atMs !== 'number') {
    throw new UnreadableStateError('a part of it is missing')
  }
  const value = sharedValue(dialogMachine, stored.value as StateValue)
  const state = { ...stored, value, memory: { ...EMPTY_MEMORY, ...memory } } as DialogState
  if (hasTag(state, 'operator_approval') !== isRecord(state.memory.draft))
    throw new UnreadableStateError('its draft and its state disagree')
  return state
}

/** Leaves out the parts of the memory that are empty, which is most of them. */
export function writeDialogState(state: DialogState): string {
  const memory: Record<string, unknown> = {}
  for (const key of MEMORY_KEYS) if (state.memory[key] !== EMPTY_MEMORY[key]) memory[key] = state.memory[key]
  return stringifyJson({ ...state, memory })
}
