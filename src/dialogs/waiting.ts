// What is read off a dialog. Its states' tags say what it waits for, and its memory only since when.
import { dialogMachine } from '../../machines/dialog/chart.js'
import type { Memory } from '../../machines/dialog/memory.js'
import type { DialogTag } from '../../machines/dialog/setup.js'
import { tagsOf, timersOfTag } from '../../machines/durable.js'
import type { Wait } from '../../machines/vocabulary.js'
import { WAITING_KINDS, type WaitingKind } from '../contract/answers.js'
import type { DialogState } from './state.js'

export interface Waiting {
  kind: WaitingKind
  sinceMs: number
  /** When a timer ends or changes this wait. */
  deadlineMs: number | null
}

const SINCE: Record<WaitingKind, (memory: Memory) => number | null | undefined> = {
  operator_response: (memory) => memory.escalatedSinceMs,
  operator_approval: (memory) => memory.draft?.sinceMs,
  payment_confirmation: (memory) => memory.payment?.sinceMs,
  external_callback: (memory) => memory.callback?.sinceMs,
  unanswered: (memory) => memory.unansweredSinceMs,
}

const TIMERS = new Map(
  WAITING_KINDS.map((kind) => [kind, timersOfTag(dialogMachine, kind).filter((name) => name !== 'payment_reminder')]),
)

export function hasTag({ value }: Pick<DialogState, 'value'>, tag: DialogTag): boolean {
  return tagsOf(dialogMachine, value).has(tag)
}

export function statusOf(state: DialogState): 'open' | 'closed' {
  return hasTag(state, 'closed') ? 'closed' : 'open'
}

function firstWait({ value }: DialogState): WaitingKind | undefined {
  const tags = tagsOf(dialogMachine, value)
  return WAITING_KINDS.find((kind) => tags.has(kind))
}

/** The first thing that the dialog waits for. */
export function waitingOf(state: DialogState): Waiting | null {
  const kind = firstWait(state)
  if (!kind) return null
  const deadlineMs = TIMERS.get(kind)
    ?.map((name) => state.timers[name])
    .find((dueMs) => dueMs !== undefined)
  return { kind, sinceMs: SINCE[kind](state.memory) ?? state.atMs, deadlineMs: deadlineMs ?? null }
}

export function waitForEvent(state: DialogState): Wait | null {
  const kind = firstWait(state)
  return kind === undefined || kind === 'unanswered' ? null : kind
}
