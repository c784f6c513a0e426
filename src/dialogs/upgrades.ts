// How a stored dialog gets from each format to the next. A released upgrade is never edited.
import { DEFAULT_POLICY } from '../../machines/dialog/policy.js'
import { asksAmong } from '../../machines/dialog/waits/ask-effects.js'
import { because } from '../../machines/reasons.js'
import { isRecord } from '../contract/json.js'

type Stored = Record<string, unknown>

function recordIn(value: unknown): Stored {
  return isRecord(value) ? value : {}
}

/** Format 1 did not note which proposal started a payment's wait, so what the draft holds is taken to ask for it. */
function withAsks({ payment, draft }: Stored): Stored {
  const held = recordIn(draft).heldActions
  if (!isRecord(payment) || payment.id !== null || !Array.isArray(held)) return {}
  return { payment: { ...payment, asks: asksAmong(DEFAULT_POLICY, held) } }
}

/** Format 1 stored a timer as XState's `xstate.after.<delay>.<state id>`, and had no `answer` or `schedule` region. */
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
    value: isRecord(open) ? { open: { ...open, answer, schedule: 'idle' } } : stored.value,
    memory: isRecord(stored.memory) ? { ...stored.memory, owed, ...withAsks(stored.memory) } : stored.memory,
    timers: isRecord(stored.timers) ? Object.fromEntries(timers) : stored.timers,
  }
}

/** `UPGRADES[n - 1]` turns format n into n + 1. A change to the chart's states, timers or memory needs one. */
export const UPGRADES: readonly ((stored: Stored) => Stored)[] = [toFormat2]
