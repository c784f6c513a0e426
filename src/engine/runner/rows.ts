// The rows that a step's result is stored as.
import { fieldOf } from '../../../machines/dialog/events.js'
import { nextTimer } from '../../../machines/durable.js'
import type { Input } from '../../dialogs/input.js'
import { writeRecord } from '../../dialogs/record.js'
import { searchedWords } from '../../dialogs/search-terms.js'
import type { DialogKey, DialogState } from '../../dialogs/state.js'
import type { Applied } from '../../dialogs/step.js'
import { statusOf, waitingOf } from '../../dialogs/waiting.js'
import type { DialogRow, EventRow } from '../../store/dialogs/dialog-write.js'
import type { Job } from './job.js'

export function dialogRow(key: DialogKey, expected: number, state: DialogState, queued: number): DialogRow {
  const waiting = waitingOf(state)
  return {
    tenant_id: key.tenantId,
    dialog_id: key.dialogId,
    expected,
    version: state.version,
    status: statusOf(state),
    operator_mode: state.mode,
    assignee: state.memory.assignee,
    waiting_for: waiting?.kind,
    waiting_ms: waiting?.sinceMs,
    due_ms: nextTimer(state.timers)?.dueMs,
    at_ms: state.atMs,
    message_seq: state.memory.message?.seq,
    queued,
  }
}

function wordsOf(input: Input): string | undefined {
  if (input.kind === 'message') return searchedWords(input.message.text, input.message.media)
  return input.kind === 'event' ? searchedWords(fieldOf(input.event, 'text'), fieldOf(input.event, 'media')) : undefined
}

/** `job` is null for a timer. */
export function eventRow({ entry, escalation }: Applied, job: Job | null, queuesWhole: boolean): EventRow {
  const { draft, escalationCause, waitedMs } = entry.measures
  const columns = {
    seq: entry.seq,
    type: entry.type,
    at_ms: entry.atMs,
    actor: entry.actor,
    trace_id: entry.traceId,
    author: entry.author,
    replied: entry.replied,
    message_key: job?.lookup.message_key,
    request_key: job?.lookup.request_key,
    request_hash: job?.requestHash,
    draft_goal: draft?.goal ?? undefined,
    draft_outcome: draft?.outcome,
    was_spot_check: draft?.isSpotCheck || undefined,
    answered_earlier: entry.measures.answeredEarlier || undefined,
    escalation_cause: escalationCause ?? undefined,
    waited_ms: waitedMs ?? undefined,
    words: job ? wordsOf(job.input) : undefined,
    plan_id: queuesWhole ? entry.record.plan?.plan_id : undefined,
    message_seq: entry.messageSeq,
    duration_ms: job ? Math.round(performance.now() - job.receivedMs) : 0,
    loop_id: escalation?.loop_id,
    escalation: escalation ? JSON.stringify(escalation) : undefined,
  }
  return { columns, input: entry.input, record: writeRecord(entry.record) }
}
