// The heart of the service. It reads no clock, makes no random ids and does no I/O.
import { marked } from '../../machines/action-kinds.js'
import { dialogMachine } from '../../machines/dialog/chart.js'
import type { DialogContext, Moment } from '../../machines/dialog/context.js'
import type { DialogEvent, DialogOutput, Refusal } from '../../machines/dialog/events.js'
import { effectiveMode } from '../../machines/dialog/mode.js'
import { advance, type ChartState, nextTimer } from '../../machines/durable.js'
import type { Team } from '../../machines/team.js'
import { RawJson } from '../contract/json.js'
import type { Settings } from '../contract/settings.js'
import type { EscalationEntry } from '../governance/escalation-entry.js'
import { withoutForbidden } from '../planning/action-planner.js'
import { type Stopwatch, UNTIMED } from '../planning/propose.js'
import type { Entry, EntryRecord } from './entry.js'
import type { Input, StoredReceipt } from './input.js'
import type { StoredPlan } from './may-send.js'
import { measure } from './measure.js'
import { escalationEntry, gather, governanceRecord, toPlan } from './outputs.js'
import { planIdAt } from './plan-id.js'
import { prepareMessage } from './prepare-message.js'
import { type DialogState, timerName } from './state.js'

export interface StepEnvironment {
  dialogId: string
  settings: Settings
  nowMs: number
  /** A random UUID, from which this step's ids are made. */
  nonce: string
  /** The action plan that the dialog is on, or that this input would start. */
  team?: Team | null
  /** What is on record under the input's `receiptKeyOf`. */
  receipt?: StoredReceipt | null
  /** The plan under the input's `namedPlanIdOf`. */
  namedPlan?: StoredPlan | null
  time?: Stopwatch
}

export interface Applied {
  status: 'applied'
  state: DialogState
  entry: Entry
  /** To be put on record under the input's `receiptKeyOf`. */
  receipt: StoredReceipt | null
  escalation: EscalationEntry | null
}

export type StepResult = Applied | { status: 'duplicate' } | { status: 'refused'; refusal: Refusal }

export function hasDueTimer({ timers, atMs }: DialogState, nowMs: number): boolean {
  return (nextTimer(timers)?.dueMs ?? Infinity) <= Math.max(nowMs, atMs)
}

function momentOf(before: DialogState, input: Input, env: StepEnvironment, nowMs: number): Moment {
  const seq = before.version + 1
  const given =
    input.kind === 'message' ? input.message.trace_id : input.kind === 'event' ? input.event.trace_id : undefined
  const inherited = input.kind === 'message' ? undefined : before.memory.message?.traceId
  return {
    // Instances' clocks differ a little, and a dialog's time must not run backwards.
    nowMs: Math.max(nowMs, before.atMs),
    seq,
    planId: planIdAt(env.nonce, seq),
    traceId: given ?? inherited ?? env.nonce,
    policy: env.settings,
    team: env.team ?? null,
    receipt: env.receipt ?? null,
    namedPlan: env.namedPlan ?? null,
  }
}

function runChart(before: DialogState, context: DialogContext, event: DialogEvent): [DialogState, DialogOutput[]] {
  const { nowMs, seq } = context.moment
  let chart: ChartState<DialogContext> = { value: before.value, context, timers: before.timers }
  if (effectiveMode(context) !== before.mode) chart = advance(dialogMachine, chart, { type: 'refresh' }, nowMs).state
  const { state, outputs } = advance(dialogMachine, chart, event, nowMs)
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
export function step(before: DialogState, input: Input, env: StepEnvironment): StepResult {
  const { settings, time = UNTIMED } = env
  const timer = input.kind === 'timer' ? nextTimer(before.timers) : null
  if (input.kind === 'timer' && !timer) throw new Error('The dialog has no running timer')
  const moment = momentOf(before, input, env, timer?.dueMs ?? env.nowMs)
  const context: DialogContext = { memory: before.memory, moment }
  const prepared = input.kind === 'message' ? prepareMessage(input, context, settings, time) : null
  const event = prepared?.event ?? (input.kind === 'event' ? input.event : ({ type: timer?.type } as DialogEvent))

  const [state, outputs] = time('chart', () => runChart(before, context, event))
  const { rules, withheld, decision, receipt, limit, refusal, isDuplicate } = gather(outputs, prepared?.rules ?? [])
  if (refusal) return { status: 'refused', refusal }
  if (isDuplicate) return { status: 'duplicate' }

  const { planId, traceId, nowMs } = moment
  const { actions, forbidden } = withoutForbidden(decision?.actions ?? [], settings)
  const removed = [...(prepared?.forbidden ?? []), ...forbidden]
  if (removed.length > 0) rules.push('invariants.forbidden_actions')
  const plan = decision ? toPlan(planId, decision, marked(settings, actions), state) : null
  const record: EntryRecord = { plan, rules, state_before: before.value, state_after: state.value }
  const governance = governanceRecord(prepared?.verdict ?? null, limit, removed)
  if (governance) record.governance = governance
  if (withheld.length > 0) record.withheld_actions = withheld
  // A message may start a team and close the dialog in one step.
  if (moment.team && !before.memory.team && (prepared || state.memory.team))
    record.action_plan = { name: moment.team.name, version: moment.team.version }
  if (receipt && env.receipt?.event) record.kept_event = new RawJson(env.receipt.event)

  const type = timer ? `timer.${timerName(timer.type)}` : event.type
  const json = input.kind === 'timer' ? null : input.json
  const loop = { loopId: limit?.loopId ?? traceId, dialogId: env.dialogId, planId, nowMs }
  return {
    status: 'applied',
    state,
    entry: {
      seq: moment.seq,
      type,
      atMs: nowMs,
      actor: input.kind === 'event' ? input.actor : timer ? 'timer' : 'client',
      traceId,
      input: json,
      record,
      author: decision?.author ?? null,
      replied: type === 'operator.reply' || (decision?.reply === true && decision.author !== 'draft'),
      messageSeq: state.memory.message?.seq ?? null,
      measures: measure(before, state, event, type, rules),
    },
    receipt: receipt ? { ...receipt, event: receipt.status === 'kept' ? json : null } : null,
    escalation: governance ? escalationEntry(governance, prepared?.verdict?.allRejected, loop) : null,
  }
}
