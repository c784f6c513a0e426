// Why a person must act in a dialog.
import type { Need } from '../../machines/dialog/memory.js'
import { because } from '../../machines/reasons.js'
import type { ExternalWait, NeedKind } from '../../machines/vocabulary.js'
import type { DialogState } from './state.js'
import { hasTag } from './waiting.js'

/** How long a dialog's next plan may fail before a person is told. */
export const DELIVERY_GRACE_MS = 60_000

export function overGrace(failingSinceMs: number | null, nowMs: number): number | null {
  return failingSinceMs !== null && failingSinceMs <= nowMs - DELIVERY_GRACE_MS ? failingSinceMs : null
}

/** What a dialog is listed under, and since when. `any` is its oldest need. */
export type MarkKind = Exclude<NeedKind, 'delivery'> | 'any' | ExternalWait
export type Marks = Partial<Record<MarkKind, number>>

/** The oldest first. `failingSinceMs` is the outbox's word, once the grace is over. */
export function needsOf(state: DialogState, failingSinceMs: number | null = null): (Need & { kind: NeedKind })[] {
  const { draft, owed, notice } = state.memory
  const needs: (Need & { kind: NeedKind })[] = []
  if (draft && hasTag(state, 'operator_approval'))
    needs.push({ kind: 'approval', sinceMs: draft.sinceMs, why: because('draft_waits') })
  if (owed && hasTag(state, 'needs_answer')) needs.push({ kind: 'answer', ...owed })
  if (notice) needs.push({ kind: 'notice', ...notice })
  if (failingSinceMs !== null)
    needs.push({ kind: 'delivery', sinceMs: failingSinceMs, why: because('delivery_failing') })
  return needs.sort((a, b) => a.sinceMs - b.sinceMs)
}

export function marksOf(state: DialogState): Marks {
  const { payment, callback } = state.memory
  const marks: Marks = {}
  for (const { kind, sinceMs } of needsOf(state)) {
    marks[kind as MarkKind] = sinceMs
    marks.any ??= sinceMs
  }
  if (payment) marks.payment_confirmation = payment.sinceMs
  if (callback) marks.external_callback = callback.sinceMs
  return marks
}

/** A null time takes the mark away. */
export function changedMarks(before: Marks, after: Marks): { kind: string; since_ms: number | null }[] {
  const kinds = Object.keys({ ...before, ...after }) as MarkKind[]
  return kinds.filter((kind) => before[kind] !== after[kind]).map((kind) => ({ kind, since_ms: after[kind] ?? null }))
}
