// The heart of the service. It reads no clock, makes no random ids and does no I/O.
import { type Kinds, marked } from '../../machines/action-kinds.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import type { DialogContext, InputFacts } from '../../machines/dialog/context.js'
import type { DialogEvent } from '../../machines/dialog/events.js'
import { dialogPaths } from '../../machines/dialog/known-paths.js'
import type { Memory } from '../../machines/dialog/memory.js'
import { effectiveMode } from '../../machines/dialog/mode/rules.js'
import { checksText } from '../../machines/dialog/operator/approval-rules.js'
import type { DialogOutput, Refusal } from '../../machines/dialog/outputs.js'
import { isUnprompted } from '../../machines/dialog/unsaid.js'
import { type ChartState, nextTimer, timerEvent } from '../../machines/durable.js'
import type { Goal, PlannedAction, Unanswered } from '../../machines/vocabulary.js'
import type { EscalationEntry } from '../contract/escalation-entry.js'
import { RawJson } from '../contract/json.js'
import { withoutForbidden } from '../planning/action-planner.js'
import { UNTIMED } from '../planning/propose.js'
import { editsLatest, withReleased } from './edits.js'
import type { Entry, EntryRecord } from './entry.js'
import { factsOf, type StepEnvironment } from './facts.js'
import { type Input, receiptKeyOf, type StoredReceipt } from './input.js'
import { measure } from './measure.js'
import { escalationEntry, gather, governanceRecord, toPlan } from './outputs.js'
import { olderEdit, prepareMessage } from './prepare-message.js'
import { type DialogState, STATE_FORMAT, upToDate } from './state.js'
import { refusalForSize } from './state-size.js'

/** The answer to a `reply.ready` whose plan may be sent. */
export interface Clearance {
  text: string | null
  /** The client-facing actions that may still run. */
  actions: PlannedAction[]
}

export interface Applied {
  status: 'applied'
  state: DialogState
  entry: Entry
  /** To be put on record under `receiptKey`. */
  receipt: StoredReceipt | null
  receiptKey: string | null
  escalation: EscalationEntry | null
  clearance?: Clearance | undefined
}

export type StepResult =
  Applied | { status: 'duplicate'; clearance?: Clearance | undefined } | { status: 'refused'; refusal: Refusal }

export function hasDueTimer({ timers, atMs }: DialogState, nowMs: number): boolean {
  return (nextTimer(timers)?.dueMs ?? Infinity) <= Math.max(nowMs, atMs)
}

const DEFAULT_KINDS: Kinds = { action_kinds: {} }

/** Otherwise it is left out, as it would double the text of every message that is stored. */
function isAskedAboutLater(
  source: Unanswered,
  goal: Goal | null,
  memory: Memory,
  { policy, wiring, seq }: InputFacts,
): boolean {
  const mayAskToPay = goal?.include_cta === true && (memory.payment ?? memory.lapsedPayment) !== null
  const mayBeCaught = checksText(policy) || wiring.isOnChannel || wiring.takesPayments
  const endsBurst = source.seq !== seq
  return isUnprompted(source) || source.type === 'payment.failed' || mayBeCaught || mayAskToPay || endsBurst
}

function runChart(before: DialogState, context: DialogContext, event: DialogEvent): [DialogState, DialogOutput[]] {
  const { nowMs, seq } = context.facts
  let chart: ChartState<DialogContext> = { value: before.value, context, timers: before.timers }
  // A dialog hears of new settings with its next input, and only if they change its mode.
  if (effectiveMode(context) !== before.mode)
    chart = dialogPaths.advance(chart, { type: 'settings.changed' }, nowMs).state
  const { state, outputs } = dialogPaths.advance(chart, event, nowMs)
  const { value, timers } = state
  const mode = effectiveMode(state.context)
  return [
    { format: before.format, version: seq, atMs: nowMs, mode, value, memory: state.context.memory, timers },
    outputs,
  ]
}

/**
 * Applies one input to a dialog. Step with `{kind: 'timer'}` while `hasDueTimer`, before any later input.
 * A timer fires at its own due time, so the outcome never depends on when it was noticed.
 */
export function step(given: DialogState, input: Input, env: StepEnvironment): StepResult {
  // A program that uses the library stores its own states, and may have them from an earlier release.
  const before = given.format === STATE_FORMAT ? given : upToDate(given)
  const { settings, time = UNTIMED } = env
  const timer = input.kind === 'timer' ? nextTimer(before.timers) : null
  if (input.kind === 'timer' && !timer) throw new Error('The dialog has no running timer')
  const facts = factsOf(before, input, env, timer)
  const editOf = input.kind === 'message' ? input.editOf : undefined
  const isOlderEdit = editOf !== undefined && !editsLatest(before.memory, editOf)
  const prepared =
    input.kind === 'message' && !isOlderEdit ? prepareMessage(input, before.memory, facts, settings, time) : null
  facts.govern = prepared?.govern ?? null
  const context: DialogContext = { memory: before.memory, facts, routing: null }
  const event =
    prepared?.event ??
    (input.kind === 'event' ? input.event : timer ? timerEvent(dialogMachine, timer.name) : olderEdit(input))

  const [state, outputs] = time('chart', () => runChart(before, context, event))
  const {
    rules,
    withheld,
    decision,
    receipt: recorded,
    clearance,
    limit,
    refusal,
    isDuplicate,
  } = gather(outputs, [...(prepared?.rules ?? []), ...(prepared?.verdict?.rules ?? [])])
  if (refusal) return { status: 'refused', refusal }
  if (isDuplicate) return { status: 'duplicate', clearance }
  const tooLarge = timer ? null : refusalForSize(before.memory, state.memory)
  if (tooLarge) return { status: 'refused', refusal: tooLarge }

  const { planId, traceId, nowMs } = facts
  const receipt = recorded?.receipt
  const { actions, forbidden } = withoutForbidden(decision?.actions ?? [], settings)
  const removed = [...(prepared?.forbidden ?? []), ...forbidden]
  if (removed.length > 0) rules.push('invariants.forbidden_actions')
  const plan = decision
    ? toPlan(planId, decision, marked(decision.hasOwnActions ? DEFAULT_KINDS : settings, actions), state)
    : null
  const record: EntryRecord = { plan, rules, state_before: before.value, state_after: state.value }
  const governance = governanceRecord(prepared?.verdict ?? null, limit, removed)
  if (governance) record.governance = governance
  if (withheld.length > 0) record.withheld_actions = withheld
  // A message may start a team and close the dialog in one step.
  if (facts.team && !before.memory.team && (prepared || state.memory.team))
    record.action_plan = { name: facts.team.name, version: facts.team.version }
  if (receipt && env.receipt?.event) record.kept_event = new RawJson(env.receipt.event)

  if (decision?.source && decision.reply && isAskedAboutLater(decision.source, decision.goal, state.memory, facts))
    record.answers = decision.source
  if (event.type === 'payment.requested' && event.link !== undefined) record.added_fields = { link: event.link }
  if (event.type === 'payment.cancelled' && event.notifies) record.added_fields = { notifies: true }
  if (editOf !== undefined) record.edit_of = editOf
  if (facts.noticedMs > nowMs) record.late_ms = facts.noticedMs - nowMs
  // A message with no id cannot be edited.
  if (input.kind !== 'message' || input.message.message_id !== undefined)
    state.memory = withReleased(state.memory, actions, prepared?.event.waits ?? [])

  const type = timer ? `timer.${timer.name}` : input.kind === 'message' ? 'message' : event.type
  const json = input.kind === 'timer' ? null : input.json
  const loop = { loopId: limit?.loopId ?? traceId, dialogId: env.dialogId, planId, nowMs }
  return {
    status: 'applied',
    state,
    entry: {
      seq: facts.seq,
      type,
      atMs: nowMs,
      actor: input.kind === 'event' ? input.actor : timer ? 'timer' : 'client',
      traceId,
      input: json,
      record,
      author: decision?.author ?? null,
      replied: type === 'operator.reply' || (decision?.reply === true && decision.author !== 'draft'),
      messageSeq: state.memory.message?.seq ?? null,
      measures: measure(before, state, event, type, { rules, decision }),
    },
    receipt: receipt ? { ...receipt, event: receipt.status === 'kept' ? json : null } : null,
    receiptKey: recorded ? (recorded.key ?? receiptKeyOf(input)) : null,
    clearance,
    escalation: governance ? escalationEntry(governance, prepared?.verdict?.allRejected, loop) : null,
  }
}
