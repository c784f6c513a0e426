// How a stored dialog gets from each format to the next. A released upgrade is never edited.
import { because } from '../../machines/reasons.js'
import { isRecord } from '../contract/json.js'

type Stored = Record<string, unknown>

function recordIn(value: unknown): Stored {
  return isRecord(value) ? value : {}
}

/** Format 1 stored a timer as XState's `xstate.after.<delay>.<state id>`, and had no `answer` region. */
function toFormat2(stored: Stored): Stored {
  const { open } = recordIn(stored.value)
  const { unansweredSinceMs: inManualMs, escalatedSinceMs: escalatedMs } = recordIn(stored.memory)
  const isAnswered = recordIn(recordIn(recordIn(open).operator).escalation).claimed === 'answered'
  const sinceMs = inManualMs ?? (isAnswered ? null : escalatedMs)
  const owed = sinceMs == null ? null : { sinceMs, why: because(inManualMs == null ? 'needs_operator' : 'manual') }
  const answer = inManualMs != null ? 'unanswered' : owed ? 'owed' : 'idle'
  const timers = Object.entries(recordIn(stored.timers)).map(([type, dueMs]) => [type.split('.')[2], dueMs])
  return {
    ...stored,
    value: isRecord(open) ? { open: { ...open, answer } } : stored.value,
    memory: isRecord(stored.memory) ? { ...stored.memory, owed } : stored.memory,
    timers: isRecord(stored.timers) ? Object.fromEntries(timers) : stored.timers,
  }
}

/** `UPGRADES[n - 1]` turns format n into n + 1. A change to the chart's states, timers or memory needs one. */
export const UPGRADES: readonly ((stored: Stored) => Stored)[] = [toFormat2]
