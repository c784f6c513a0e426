// A dialog as it is stored, and what can be read off it.
import { initialTransition, matchesState, type StateValue } from 'xstate'
import { dialogMachine } from '../../machines/dialog/chart.js'
import { EMPTY_MEMORY, type Memory } from '../../machines/dialog/context.js'
import { assertStateOf, type Timers, UnreadableStateError } from '../../machines/durable.js'
import type { Mode, Wait } from '../../machines/vocabulary.js'
import type { WaitingKind } from '../contract/answers.js'
import { isRecord, parseJson, stringifyJson } from '../contract/json.js'

export interface DialogKey {
  tenantId: string
  dialogId: string
}

type Upgrade = (stored: Record<string, unknown>) => Record<string, unknown>

/** `UPGRADES[n - 1]` turns format n into n + 1. A change to the chart's states, timers or memory adds one. */
const UPGRADES: readonly Upgrade[] = []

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
  value: initialTransition(dialogMachine)[0].value,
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

function awaitsApproval({ value }: DialogState): boolean {
  return matchesState({ open: { operator: 'operator_approval' } }, value)
}

export function readDialogState(text: string): DialogState {
  let stored = parseStored(text)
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
  assertStateOf(dialogMachine, stored.value as StateValue)
  stored.memory = { ...EMPTY_MEMORY, ...memory }
  const state = stored as unknown as DialogState
  if (awaitsApproval(state) !== isRecord(state.memory.draft))
    throw new UnreadableStateError('its draft and its state disagree')
  return state
}

/** Leaves out the parts of the memory that are empty, which is most of them. */
export function writeDialogState(state: DialogState): string {
  const memory: Record<string, unknown> = {}
  for (const key of MEMORY_KEYS) if (state.memory[key] !== EMPTY_MEMORY[key]) memory[key] = state.memory[key]
  return stringifyJson({ ...state, memory })
}

export function isEscalated({ memory }: DialogState): boolean {
  return memory.escalatedSinceMs !== null
}

export function isUnclaimed({ value }: DialogState): boolean {
  return matchesState({ open: { operator: { escalation: 'unclaimed' } } }, value)
}

export interface Waiting {
  kind: WaitingKind
  sinceMs: number
  /** The names of the timers that end or change this wait. */
  timers: string[]
}

/** The first thing that the dialog waits for. */
export function waitingOf({ memory }: DialogState): Waiting | null {
  const { escalatedSinceMs, draft, payment, callback, unansweredSinceMs } = memory
  if (escalatedSinceMs !== null) {
    const timers = ['reminder', 'unclaimed_release', 'reply_overdue', 'idle_release']
    return { kind: 'operator_response', sinceMs: escalatedSinceMs, timers }
  }
  if (draft) return { kind: 'operator_approval', sinceMs: draft.sinceMs, timers: ['approval'] }
  if (payment) return { kind: 'payment_confirmation', sinceMs: payment.sinceMs, timers: ['payment'] }
  if (callback) return { kind: 'external_callback', sinceMs: callback.sinceMs, timers: ['callback'] }
  return unansweredSinceMs === null ? null : { kind: 'unanswered', sinceMs: unansweredSinceMs, timers: [] }
}

export function waitForEvent(state: DialogState): Wait | null {
  const kind = waitingOf(state)?.kind
  return kind === undefined || kind === 'unanswered' ? null : kind
}

/** XState calls a timer's event `xstate.after.<delay>.<state id>`. */
export function timerName(eventType: string): string {
  return eventType.split('.')[2] as string
}
